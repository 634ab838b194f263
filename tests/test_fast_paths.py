"""The quick ways in which compiled code gets an answer, each held to the plain way."""

import itertools
import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.sim.engine import rng, vectors
from game.sim.maze.policies import greedy
from tests.compiling import machine_code
from tests.grid_oracles import SplitMix

STREAMS = st.integers(0, 2**64 - 1)


@given(STREAMS)
def test_dice_in_whole_numbers_fall_as_those_in_fractions_do(stream):
    roll = SplitMix(stream)()
    with np.errstate(over="ignore"):
        for chance in (0, roll, math.nextafter(roll, 1), math.nextafter(roll, 0), 0.1, 1):
            assert rng.happens(chance, np.array([stream], np.uint64)) == (roll < chance)


def test_greedy_for_every_order_of_four_values_with_ties():
    compiled_greedy, streams, oracle = machine_code(greedy), np.array([7], np.uint64), SplitMix(7)
    for values in list(itertools.product([-1.5, -0.0, 0.0, 2.0, 3.0], repeat=4)) * 3:
        best = [action for action, value in enumerate(values) if value == max(values)]
        assert compiled_greedy(np.array(values), streams) == best[int(oracle() * len(best)) if len(best) > 1 else 0]


@given(STREAMS, st.integers(0, 70))
def test_peeking_gives_the_number_to_come_and_leaves_the_stream(stream, skipped):
    streams, oracle = np.array([0, stream], np.uint64), SplitMix(stream)
    with np.errstate(over="ignore"):
        assert rng.peek(streams, 1, skipped) == [oracle() for _ in range(skipped + 1)][-1]
    assert streams.tolist() == [0, stream]


@machine_code
def rectify_the_sum(row, other):
    vectors.add_row(row, other)
    for first in range(0, len(row), vectors.BLOCK):
        total = vectors.block(row, first)
        vectors.put_block(row, first, vectors.larger(total, 0.5 * total))


def test_blocks_cover_a_row_of_any_length_and_nothing_beyond_it():
    for length in range(1, 50):
        ours, other = np.random.default_rng(length).normal(size=(2, 70))
        expected = [max(a + b, (a + b) / 2) for a, b in zip(ours[:length], other, strict=False)] + list(ours[length:])
        rectify_the_sum(ours[:length], other[:length])
        assert ours.tolist() == expected


@machine_code
def both_maxima(row):
    return vectors.vector(row).max(), vectors.highest(vectors.vector(row))


def test_the_highest_of_seven_is_that_of_one_pass_even_among_nans():
    for values in itertools.product([math.nan, -math.inf, 1.0, 2.0], repeat=7):
        assert repr(both_maxima(np.array(values))) == repr((max(values),) * 2)


@machine_code
def compiled_take(row, source, places):
    vectors.take(row, source, places)


def test_taking_bytes_fills_the_row_and_nothing_beyond_it():
    oracle = np.random.default_rng(1)
    for length in [*range(1, 19), *[6] * 20]:
        row, source = np.full(20, 99, np.uint8), oracle.integers(50, size=length, dtype=np.uint8)
        places = oracle.integers(length, size=18, dtype=np.uint8)
        compiled_take(row[:length], source, places)
        assert row.tolist() == [source[place] for place in places[:length]] + [99] * (20 - length)
