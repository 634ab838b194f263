"""Batches are sized by the clock, which here is the test's own."""

import pytest

from game.lab import runs as pacing

FRAME, CALL, STEP = 0.01, 2e-5, 1e-8  # seconds


class Machine:
    def __init__(self):
        self.now = self.hold_up = 0.0
        self.steps = 0

    def advance(self, steps):
        self.now += CALL + steps * STEP + self.hold_up
        self.steps, self.hold_up = self.steps + steps, 0.0
        return True


@pytest.mark.parametrize("hold_up", [0.003, 0.05, 5.0])
def test_a_hold_up_does_not_slow_the_frames_after_it(monkeypatch, hold_up):
    machine, pacer = Machine(), pacing.Pacer()
    monkeypatch.setattr(pacing, "perf_counter", lambda: machine.now)
    for frame in range(10):
        machine.hold_up = hold_up if frame == 5 else 0
        began, machine.steps = machine.now, 0
        pacer.spend(FRAME, machine.advance)
    assert machine.now - began <= FRAME
    assert machine.steps * STEP > 0.9 * FRAME
