"""A world's summary, in sentences."""

from ..sim.critters.run import WorldRun
from ..sim.simulation import Summary


def describe_world(run: WorldRun, summary: Summary) -> list[str]:
    settings, reward = run.level.settings, summary["mean_reward"]
    lines = [f"a world of {settings.rows} × {settings.columns} cells, whose critters have {summary['inputs']} inputs."]
    lines += _describe_life(summary) if settings.life else _describe_survivors(summary)
    if reward is not None:
        lines.append(f"They earned {reward:+.3f} a step while alive, over {summary['critter_steps']:,} critter steps.")
    early_deaths = summary["started"] - summary["alive"]
    if settings.life:
        early_deaths += summary["born"] - summary["deaths"]["old_age"]
    if reward is not None and early_deaths:
        dead = "those who died young" if settings.life else "the dead"
        lines.append(f"Counting {dead} as earning nothing, that is {summary['reward_per_starter']:+.3f}.")
    return lines


def _describe_survivors(summary: Summary) -> list[str]:
    return [
        f"After {summary['steps']:,} steps, {summary['alive']:,} of {summary['started']:,} critters are alive.",
        *(f"  {team['name']}: {team['alive']:,} of {team['started']:,}" for team in summary.get("teams", ())),
    ]


def _describe_life(summary: Summary) -> list[str]:
    lines = [
        f"After {summary['steps']:,} steps, {summary['alive']:,} critters are alive: "
        f"{summary['started']:,} started, and {summary['born']:,} were born.",
        *(f"  {team['name']}: {team['alive']:,} alive, {team['born']:,} born" for team in summary.get("teams", ())),
    ]
    if deaths := [f"{count:,} {cause.replace('_', ' ')}" for cause, count in summary["deaths"].items() if count]:
        lines.append(f"Deaths: {', '.join(deaths)}.")
    if summary["alive"]:
        genes = ", ".join(f"{gene} {median:.3g}" for gene, median in summary["genes"].items())
        lines.append(f"The living are of generation {summary['generation']:,.1f} on average. Median genes: {genes}.")
    if summary["newborn_appetite"] is not None:
        lines.append(f"Lately, newborns ate the plant in front of them {summary['newborn_appetite']:.0%} of the time.")
    if summary["full_steps"]:
        lines.append(
            f"The world was full for {summary['full_steps']:,} steps, and births had to wait: "
            "life.max_critters and predators.max_count make more room."
        )
    return lines
