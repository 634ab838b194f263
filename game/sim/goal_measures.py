"""What a goal can measure, and how each measure reads."""

from typing import NamedTuple


class Measure(NamedTuple):
    label: str  # above a number, or on an axis
    noun: str  # after a number, in a sentence

    def counting(self, value: float) -> str:
        """Put a number before the measure's noun, as in "1 piece placed" or "8 pieces placed"."""
        first, space, rest = self.noun.partition(" ")
        noun = f"{first.removesuffix('s')}{space}{rest}" if value == 1 and first != "as" else self.noun
        return f"{value:,.10g} {noun}"


OF_ANY_SOLUTION = {
    "pieces": Measure("Pieces", "pieces placed"),
    "changes": Measure("Changes", "things changed"),
}
OF_WALKS = {
    "steps": Measure("Steps in all", "steps in all"),
    "last_trial_steps": Measure("Last trial", "steps in the last trial"),
    "finished": Measure("Trials finished", "trials finished"),
    "mean_return": Measure("Average return", "as the average return"),
    "total_reward": Measure("Reward in all", "reward in all"),
}
OF_THE_TABLE = {
    "table_used": Measure("Slots used", "slots used"),
    "capacity": Measure("Slots", "slots in the table"),
    "extra_probes": Measure("Extra probes", "extra probes"),
}
OF_TASKS = (
    OF_ANY_SOLUTION
    | OF_WALKS
    | {
        "trials": Measure("Trials", "trials"),
        "greedy_value": Measure("Value of the greedy policy", "as the value of its greedy policy"),
        "value_error": Measure("Error in the values", "as the error in its values"),
        "updates": Measure("Updates", "updates from real and planned moves"),
    }
)
OF_MAZES = OF_TASKS | OF_THE_TABLE | {"shortest": Measure("Shortest path", "steps in the shortest path")}
OF_A_STEERED_CRITTER = {
    "meals": Measure("Meals", "meals"),
    "mistakes": Measure("Mistakes", "mistakes"),
    "total_reward": Measure("Reward in all", "reward in all"),
}
OF_LIFE = {
    "born": Measure("Born", "critters born"),
    "generation": Measure("Generations", "generations"),
    "newborn_appetite": Measure("Newborns' appetite", "as the newborns' appetite"),
}
OF_THE_ARENA = {
    "points": Measure("Points", "points in the arena"),
    "rivals_beaten": Measure("Rivals beaten", "rivals beaten"),
}
OF_WORLDS = (
    OF_ANY_SOLUTION
    | OF_THE_ARENA
    | OF_LIFE
    | {
        "alive": Measure("Alive", "critters alive"),
        "meals": OF_A_STEERED_CRITTER["meals"],
        "mean_reward": Measure("Reward per step", "reward per step"),
        "lead": Measure("Lead over rivals", "more critters alive than the rivals"),
        "predators": Measure("Predators", "predators alive"),
        "weights": Measure("Weights", "weights in a network"),
        "wires": Measure("Wires", "wires"),
    }
)
OF_KIND = {"maze": OF_MAZES, "task": OF_TASKS, "world": OF_WORLDS}
_ALL = OF_MAZES | OF_WORLDS | OF_A_STEERED_CRITTER


def measure(key: str) -> Measure:
    """Return a measure's wording. A setting that the player may change is a measure too, under its own name."""
    name = key.rpartition(".")[2].replace("_", " ")
    return _ALL.get(key) or Measure(name.capitalize(), f"for {name}")


def rounded(value: float) -> float:
    """Round a number for use in a sentence."""
    return round(value, 1 if abs(value) >= 10 else 3) + 0


def is_known_beforehand(key: str) -> bool:
    """Return whether a measure follows from the solution alone, without a run."""
    return key in (*OF_ANY_SOLUTION, "weights", "wires", "capacity", "shortest") or is_setting(key)


def is_setting(key: str) -> bool:
    return key not in _ALL
