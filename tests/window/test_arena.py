import json
import shutil

import pygame
import pytest
from PIL import Image

from game.folders import WORLDS
from game.levels.catalogue import campaign
from game.play.campaign.own_critter import name_own_critter, own_critter_name
from game.play.shell import workspace
from game.sim.critters.match import STEPS

pytestmark = pytest.mark.slow  # the rivals' three learners take seconds to compile
WELL_RAISED = {"learner": "replay", "plants": 150, "rocks": 24}


def finish(player):
    player.press("j")
    while player.scene.is_working:
        player.frame(0.1)
    player.frame(0.1)


def test_the_first_level_asks_for_a_name_once(play, monkeypatch):
    monkeypatch.setattr(workspace, "own_critter_name", own_critter_name)
    player = play(campaign()[0].levels[0])
    assert "Name your critter" in player.texts
    player.post(pygame.TEXTINPUT, text=" Zoë\n")
    player.press("return")
    assert own_critter_name() == "Zoë" and not player.app.popups.dialog
    assert not play("raise_one").app.popups.dialog


def test_the_best_critter_goes_to_the_tournament_and_to_a_file(play, cli, data_folder):
    name_own_critter("A/B")
    finish(play("raise_one", **WELL_RAISED))
    finish(player := play("raise_one", plants=2))  # a worse try does not replace it
    assert player.scene.card.result.stars == 0
    player.press("ctrl+s")
    (saved,) = (data_folder / "critters").iterdir()

    finish(player := play("tournament"))
    assert player.scene.card.result.stars == 3
    rows = [json.loads(line) for line in cli("arena", saved, WORLDS / "arena", "--json").out.splitlines()]
    assert rows[0]["name"] == "A/B"
    for row in rows:
        assert f"{row['rank']}. {row['name']}: {row['score']:.0f}" in " ".join(player.screen.split())
    judged = [json.loads(line) for line in cli("solutions", data_folder / "solutions", "--json").out.splitlines()]
    assert {row["level"]: row["stars"] for row in judged} == {"raise_one": 3, "tournament": 3}


def test_a_critter_that_was_never_raised_loses_and_enter_leads_to_its_meadow(play):
    finish(player := play("tournament"))
    assert player.scene.card.result.stars == 0
    player.press("return")
    assert player.session.opened.name == "raise_one"


def test_dropped_files_join_a_match_that_earns_no_stars(play, tmp_path, data_folder):
    player = play("cs200")
    for number, learner in enumerate(["table", "table", "deep", "linear", "deep"]):
        shutil.copy(WORLDS / "arena" / f"{learner}.critter", tmp_path / f"{number}.CRITTER")
        player.post(pygame.DROPFILE, file=str(tmp_path / f"{number}.CRITTER"))
        assert len(player.scene.entrants) == min(4, max(2, number + 1)) and player.session.is_running
    match = player.scene
    (tmp_path / "bad.critter").write_text("{")
    player.post(pygame.DROPFILE, file=str(tmp_path / "bad.critter"))
    assert player.scene is match and "damaged" in player.app.popups.notice.text
    player.press("escape")
    finish(player)
    assert "Too close to call" in player.texts and not player.app.profile.tries  # the two best are copies

    player.press("g")
    with Image.open(data_folder / "screenshots" / "match-1.gif") as film:
        assert film.n_frames > STEPS
    player.press("r")
    assert player.run.steps == 0 and player.scene.card.message is None
