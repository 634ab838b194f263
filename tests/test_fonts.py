import subprocess
import sys

import pygame
import pytest

from game.api import load
from game.render.toolkit import art, fonts
from tests.helpers import ROOT

WHITE = (255, 255, 255)
NO_FONT_HAS = "\U0003fffd"


def needs(name):
    if name not in pygame.font.get_fonts():
        pytest.skip(f"needs the font {name}")


def ink(text, face="regular"):
    image = fonts.render(text, face, 40, WHITE)
    return pygame.surfarray.array_alpha(image.subsurface(image.get_bounding_rect())).tolist()


def test_a_picture_can_be_drawn_after_pygame_quits():
    run = load("cs200")
    run.advance(100)
    before = run.picture()
    for _ in range(2):
        pygame.quit()
        art.lettering.cache_clear()
        assert (run.picture() == before).all()


@pytest.mark.parametrize("face", ["regular", "bold", "mono"])
@pytest.mark.parametrize(
    ("font", "text"), [("notosanscjkjp", "迷路のテ미로"), ("notosansarabic", "متاه"), ("dejavusans", "→≤")]
)
def test_installed_fonts_draw_what_ours_lack(font, text, face):
    needs(font)
    shapes = [ink(character, face) for character in text + NO_FONT_HAS]
    assert all(shapes.count(shape) == 1 for shape in shapes)
    assert fonts.width(f"a {text} b", face, 40) == fonts.render(f"a {text} b", face, 40, WHITE).width


def test_arabic_is_joined_and_runs_from_the_right():
    needs("notosansarabic")
    word = fonts.render("سلا", "regular", 40, WHITE)
    assert len(pygame.mask.from_surface(word).connected_components()) == 1
    # The tall letter is read last, so it stands on the left.
    top_row = [column[0] for column in ink("سسسا")]
    assert top_row.index(max(top_row)) < len(top_row) / 4


@pytest.mark.parametrize(
    ("read", "seen"),
    [
        ("maze 12", "maze 12"),
        ("אבג דה", "הד גבא"),
        ("maze: אבג דה!", "maze: הד גבא!"),
        ("אב 12.5 גד", "דג 12.5 בא"),
        ("אב my maze 2 גד.", ".דג my maze 2 בא"),
        ("a אב 12 b", "a 12 בא b"),
        ("a אב (גד)", "a )דג( בא"),  # the font mirrors the brackets
    ],
)
def test_reading_order(read, seen):
    pairs = list(zip(fonts.bidi_levels(read), read, strict=True))
    assert "".join(fonts.left_to_right(pairs)) == seen


def test_japanese_wraps_without_spaces():
    needs("notosanscjkjp")
    lines = art.wrapped("迷路" * 30, "regular", 20, 200)
    assert "".join(lines) == "迷路" * 30
    assert all(fonts.width(line, "regular", 20) <= 200 for line in lines)


@pytest.mark.slow
def test_installed_fonts_are_not_listed_until_needed():
    program = """
import pygame
from game.render.toolkit import fonts
pygame.font.get_fonts = None
fonts.render("α × γ − Привет…", "regular", 14, (0, 0, 0))
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
