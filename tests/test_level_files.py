import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.errors import InputError
from game.levels.loading import bundled, open_level
from game.levels.opened import Choices
from game.levels.validation import with_settings
from game.levels.writing import level_text
from game.sim.limits import MAX_LEVEL_BYTES
from game.sim.settings import WorldSettings
from game.sim.start import start
from tests.helpers import CS200, read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_world_from_notepad(encoding):
    opened = read('Title = "Forêt d\'été"\r\n\r\nLEARNER = "Replay"\r\n[Predators]\r\nCount = 2\r\n'.encode(encoding))
    found = opened.level.settings
    assert (found.title, found.learner, found.predators.count) == ("Forêt d'été", "replay", 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("seed = 1\nplnats = 3", "line 2: unknown setting 'plnats': did you mean 'plants'"),
        ("seed = 1\n\ntextures = 7", "line 3: textures must be a whole number from 2 to 6, not 7"),
        ("plants = 2.5", "plants must be a whole number"),
        ("plants = true", "plants must be a whole number"),
        ("eat_good = nan", "eat_good must be a number"),
        ("start_energy = inf", "start_energy must be a number"),
        ("rows = 7", "rows must be even"),
        ("plants = 441", "481 critters, plants and rocks do not fit in 480 cells"),
        ("k = 5", "a maze's setting"),
        ('learner = "td"', "use linear, replay"),
        ('learner = "evil.py"', "no learner"),
        ("[predators]\ncuont = 1", "line 2: .* did you mean 'count'"),
        ("[predators]\nplants = 1", "belongs at the top"),
        ("[[groups]]\ncritters = 1\n[[groups]]\ncritters = -1", "line 4: groups.1.critters must"),
        ("plants = 1\nPlants = 2", "set twice"),
        ("seed = 1\nlearning_rate = 0,5", "line 2: cannot read"),
        ("terrain = '''\n..\n.x\n'''", "terrain row 1 has 'x'"),
        ("[challenge]\nsteps = 5\nat_least = { fame = 1 }", "cannot measure 'fame'"),
        ("[challenge]\nat_least = { alive = 1 }", "one deadline"),
        pytest.param("a = 1\n" * 20_000, "100,000 characters", id="many keys"),
        pytest.param("a" + ".a" * 20_000 + " = 1", "50 dots", id="many dots"),
        pytest.param("a = " + "[" * 20_000, "not valid TOML", id="deep nesting"),
        ("rows = 2050", "from 2 to 2,048"),
        ("rows = 2048\ncolumns = 2048\ncritters = 250001", "from 0 to 250,000"),
        ("rows = 2048\ncolumns = 2048\ncritters = 250000\nlearner = 'replay'", "limit is 2 GiB"),
        ("title = 'x'\nmaze = '''\n+-+\n|?|\n+-+\n'''", "line 4"),
    ],
)
def test_a_bad_level_names_the_place_and_the_fix(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text)


def test_a_file_over_the_limit_is_refused_and_one_at_it_is_read(tmp_path):
    path = tmp_path / "padded.maze"
    path.write_bytes(CS200.ljust(MAX_LEVEL_BYTES))
    assert open_level(path).level.maze.shortest == 8
    path.write_bytes(CS200.ljust(MAX_LEVEL_BYTES + 1))
    with pytest.raises(InputError, match="32 MB"):
        open_level(path)


def test_set_beats_the_file_which_beats_the_learner():
    def rate(text, **overrides):
        return read(text, settings=overrides).level.settings.value("learning_rate")

    assert (rate("seed = 1"), rate("seed = 1", learner="deep")) == (0.05, 0.03)
    assert (rate("learning_rate = 0.2", learner="deep"), rate("learning_rate = 0.2", learning_rate="0.3")) == (0.2, 0.3)
    assert rate("learning_rate = 0.2", learning_rate="default") == 0.05


def test_terrain_sets_the_size_and_is_not_scattered_again():
    run = start(read("critters = 0\nterrain = '''\n# * .\n ! , +\n'''").level)
    assert (run.world.grid.tolist(), run.world.soil.tolist()) == ([[2, 1, 0], [4, 0, 1]], [4, 5])


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_level_is_written_back_whole(name):
    opened = open_level(name)
    level = with_settings(opened.level, {"seed": 77, "title": 'A "new" one'})
    text = level_text(level, opened.toml)
    assert read(text).level == read(level_text(level)).level == level
    assert all(
        line[line.index(" # ") :] in text for line in opened.toml.splitlines() if " = " in line and " # " in line
    )


def test_the_introductory_world_has_the_exercises_values():
    safe = open_level("safe").level.settings
    expected = {"columns": 24, "rows": 20, "critters": 16, "plants": 60, "rocks": 24, "start_energy": 70}
    expected |= {"max_energy": 200, "step_cost": -0.1, "move_cost": -0.1, "turn_cost": -0.1, "bump_cost": -1}
    expected |= {"eat_good": 5, "learning_rate": 0.05, "discount_rate": 0.8, "exploitation_rate": 0.01}
    assert {key: safe.value(key) for key in expected} == expected


ODD_VALUES = st.sampled_from(["0", "1", "2", "-1", "1e12", "1e-320", "nan", "x", "", "true", "9" * 30, [], {}, [{}]])


@settings(max_examples=400)
@given(
    st.dictionaries(
        st.sampled_from([*WorldSettings.model_fields, "predators.count", "groups.0", "a.b"]), ODD_VALUES, max_size=3
    )
)
@pytest.mark.slow
def test_any_settings_run_or_are_refused(overrides):
    try:
        level = open_level("safe", Choices(overrides)).level
    except InputError:
        return
    run = start(level)
    run.advance(30)
    assert run.is_consistent()
