"""What a cell can hold, how it feels, and what a critter can do."""

EMPTY, PLANT, ROCK, CRITTER, POISON, PREDATOR = range(6)
THING_NAMES = ("empty", "plant", "rock", "critter", "poison", "predator")

# TEXTURE_OF[textures][thing]: with fewer textures, more things feel alike.
TEXTURE_OF = {
    2: (EMPTY, 1, 1, 1, 1, 1),
    3: (EMPTY, PLANT, ROCK, ROCK, PLANT, ROCK),
    4: (EMPTY, PLANT, ROCK, CRITTER, PLANT, CRITTER),
    5: (EMPTY, PLANT, ROCK, CRITTER, POISON, CRITTER),
    6: (EMPTY, PLANT, ROCK, CRITTER, POISON, PREDATOR),
}

USUAL_CELLS = 6  # most critters feel just the ring around them

# Actions 1 to 5 turn clockwise by that many sixths of a circle.
MOVE, REST, ACTIONS = 0, 6, 7
ACTION_NAMES = ("move", "+60°", "+120°", "180°", "−120°", "−60°", "rest")

# What came of an action.
RESTED, TURNED, MOVED, BUMPED, ATE, POISONED = range(6)


def texture_names(textures: int) -> tuple[str, ...]:
    return ("empty", "full") if textures == 2 else THING_NAMES[:textures]
