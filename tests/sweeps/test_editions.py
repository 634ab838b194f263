import json

import pytest

from game.lab.sweeps.editions import earlier_edition
from game.lab.sweeps.plan import Sweep
from game.levels.loading import open_level
from game.levels.opened import Choices
from tests.helpers import ROOT

# The `setup` that version 0.2 wrote for a plain sweep of each of its levels.
RELEASED = json.loads((ROOT / "tests/fixtures/v2-sweep-setups.json").read_text())


@pytest.mark.parametrize(("name", "setup"), RELEASED.items())
def test_a_released_levels_csv_is_still_known(name, setup, tmp_path):
    """To rewrite a bundled level, first copy its file to game/lab/sweeps/earlier_levels."""
    (csv := tmp_path / "old.csv").write_text(f"seed,status,setup\n0,ok,{setup}\n")
    opened = open_level(name)
    sweep = Sweep(opened.level, {})
    earlier = earlier_edition(sweep, opened.path, Choices(), csv)
    assert (earlier[0] if earlier else sweep).setup() == setup


def test_a_users_own_file_is_never_swapped_for_an_earlier_level(tmp_path):
    (csv := tmp_path / "old.csv").write_text(RELEASED["hasty"])
    (own := tmp_path / "hasty.toml").write_bytes((ROOT / "worlds/hasty.toml").read_bytes())
    assert earlier_edition(Sweep(open_level(own).level, {}), own, Choices(), csv) is None
