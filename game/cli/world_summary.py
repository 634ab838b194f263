"""A world's summary, in sentences."""

from ..sim.critters.run import WorldRun
from ..sim.simulation import Summary


def describe_world(run: WorldRun, summary: Summary) -> list[str]:
    settings, reward = run.level.settings, summary["mean_reward"]
    lines = [
        f"a world of {settings.rows} × {settings.columns} cells, whose critters have {summary['inputs']} inputs.",
        f"After {summary['steps']:,} steps, {summary['alive']:,} of {summary['started']:,} critters are alive.",
        *(f"  {team['name']}: {team['alive']:,} of {team['started']:,}" for team in summary.get("teams", ())),
    ]
    if reward is not None:
        lines.append(f"They earned {reward:+.3f} a step while alive, over {summary['critter_steps']:,} critter steps.")
    if reward is not None and summary["alive"] < summary["started"]:
        lines.append(f"Counting the dead as earning nothing, that is {summary['reward_per_starter']:+.3f}.")
    return lines
