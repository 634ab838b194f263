"""A name for each animal, made from its number."""

_STARTS = ("p", "b", "t", "d", "k", "g", "m", "n", "f", "v", "s", "z", "l", "r", "j", "w", "br", "fl", "sn")
_VOWELS = ("i", "o", "u", "e", "a")
# Chosen so that no combination is a rude word.
_ENDS = ("lu", "bi", "va", "ra", "ndy", "la", "mo", "ffy", "sha", "dle", "bo", "lin", "mble")
_SHORT_NAMES = len(_STARTS) * len(_VOWELS) * len(_ENDS)


def name_of(number: int) -> str:
    """No two numbers share one: when the names run out, they go round again as Pilu 2, Pilu 3 and so on."""
    # The three lengths share no factor, so every combination comes up once in a round.
    name = "".join(parts[number % len(parts)] for parts in (_STARTS, _VOWELS, _ENDS)).capitalize()
    rounds = number // _SHORT_NAMES
    return f"{name} {rounds + 1}" if rounds else name
