"""A name for each animal, made from its number."""

_STARTS = ("p", "b", "t", "d", "k", "g", "m", "n", "f", "v", "s", "z", "l", "r", "j", "w", "br", "fl", "sn")
_VOWELS = ("i", "o", "u", "e", "a")
_ENDS = ("m", "x", "k", "lo", "bi", "v", "ra", "zu", "ni", "mo", "ffy", "sha", "dle")
_SHORT_NAMES = len(_STARTS) * len(_VOWELS) * len(_ENDS)


def name_of(number: int) -> str:
    """No two numbers share one: when the names run out, they go round again as Pim 2, Pim 3 and so on."""
    # The three lengths share no factor, so every combination comes up once in a round.
    name = "".join(parts[number % len(parts)] for parts in (_STARTS, _VOWELS, _ENDS)).capitalize()
    rounds = number // _SHORT_NAMES
    return f"{name} {rounds + 1}" if rounds else name
