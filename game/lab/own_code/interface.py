"""The methods that a user's class must have, and the messages for a class that does not fit."""

import ast
import difflib
import inspect
import re
from collections.abc import Iterable

SIGNATURES = {
    "Robot": {"choose": "here, neighbours", "learn": "here, there", "prediction": "cell"},
    "Agent": {"choose": "state", "learn": "state, action, reward, next_state, done", "q_values": "state"},
    "Brain": {"decide": "x", "learn": "last_x, last_u, reward, x", "q_values": "x"},
}
SARSA_LEARN = "state, action, reward, next_state, next_action, done"
# Words that people use in the names of methods that do the same job.
_SIMILAR_METHODS = {
    "choose": "choose|action|act$|select|policy|greedy|decide|move",
    "learn": "learn|update|train|observe|backup|step",
    "q_values": "q_?val|get_?q|^q$|value|predict|forward",
}
_SIMILAR_METHODS |= {"decide": _SIMILAR_METHODS["choose"], "prediction": _SIMILAR_METHODS["q_values"]}
# The names that people give to each parameter of an agent's `learn`, without underscores.
_STATE, _ACTION = "(s|st|state|obs|observation|pos|position)", "(a|act|action)"
_NEXT = "(next|new|n){0}|{0}(next|new|prime|p|2|tp1)"
_PARAMETERS = {
    "state": f"(old|prev|previous|last|current|curr?)?{_STATE}",
    "action": f"(old|prev|previous|last|current|curr?)?{_ACTION}",
    "reward": "r|rew|reward|reinforcement",
    "next_state": _NEXT.format(_STATE),
    "next_action": _NEXT.format(_ACTION),
    "done": "(is)?(d|done|terminal|terminated|end|ended|finished)",
}


def expected_class(kind: str) -> str:
    """Return the outline of a class, as a user would write it."""
    methods = {"__init__": "settings"} | SIGNATURES[kind]
    lines = [f"        def {name}(self, {parameters}): ..." for name, parameters in methods.items()]
    return "\n".join([f"    class {kind}:", *lines])


def functions_in(source: str) -> list[str]:
    return [node.name for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]


def has_all_methods(functions: Iterable[str]) -> bool:
    """Return whether these names include all the methods of some kind of learner."""
    return any(methods.keys() <= set(functions) for methods in SIGNATURES.values())


def is_gymnasium_script(source: str) -> bool:
    """Return whether a file makes an environment of its own, and defines no learner."""
    makes_one = re.search(r"\bgym(nasium)?\.make\(|^from gym(nasium)? import .*\bmake\b", source, re.MULTILINE)
    return bool(makes_one) and not has_all_methods(functions_in(source))


def how_to_fit(kind: str, functions: list[str], missing: Iterable[str] | None = None) -> str:
    """Describe the class that is needed, and name the user's functions that seem to do the missing jobs."""
    lines = [f"this level needs a class like this:\n\n{expected_class(kind)}\n"]
    others = [name for name in dict.fromkeys(functions) if name not in SIGNATURES[kind] and not name.startswith("__")]
    for method in missing or [method for method in SIGNATURES[kind] if method not in functions]:
        similar = [name for name in others if re.search(_SIMILAR_METHODS[method], name, re.IGNORECASE)]
        nearest = list(dict.fromkeys(difflib.get_close_matches(method, others, cutoff=0.75) + similar))[:3]
        hint = f" The nearest that it has: {', '.join(f'{name}()' for name in nearest)}." if nearest else ""
        lines.append(f"Your class lacks {method}().{hint}")
    return "\n".join([*lines, f"Start from examples/my_{kind.lower()}.py. docs/your-code.md explains each method."])


def signature_problem(users_class: type, kind: str) -> str | None:
    """Return what is wrong with the parameters of a class's methods, if anything is."""
    for method, expected in ({"__init__": "settings"} | SIGNATURES[kind]).items():
        function = inspect.getattr_static(users_class, method)
        if not inspect.isfunction(function):  # there is no telling how it binds its arguments
            continue
        signature, is_agents_learn = inspect.signature(function), (kind, method) == ("Agent", "learn")
        names = list(signature.parameters)[1:]
        if is_agents_learn and ("next_action" in map(_meaning_of, names) or takes_next_action(users_class)):
            expected = SARSA_LEARN
        wanted = expected.split(", ")
        try:
            signature.bind("self", *wanted)
            fits = all(_is_in_place(name, place, wanted, is_agents_learn) for place, name in enumerate(names))
        except TypeError:
            fits = False
        if not fits:
            return (
                f"{method}() is called as {method}(self, {expected}), in that order, "
                f"but yours is {method}({', '.join(signature.parameters)})"
            )
    return None


def takes_next_action(agent_class: type) -> bool:
    """Return whether an agent's `learn` has SARSA's six parameters. A sixth such as `verbose=False` does not count."""
    parameters = list(inspect.signature(agent_class.learn).parameters.values())[1:]  # type: ignore[attr-defined]
    if len(parameters) < 6:
        return False
    sixth = parameters[5]
    is_required = sixth.default is sixth.empty and sixth.kind is sixth.POSITIONAL_OR_KEYWORD
    return is_required or _meaning_of(sixth.name) == "done"


def _meaning_of(name: str) -> str | None:
    """Return which of an agent's parameters a name such as `s2` or `state_` stands for, if that is clear."""
    plain = name.lower().replace("_", "") + ("2" if name.endswith("_") else "")
    return next((meaning for meaning, names in _PARAMETERS.items() if re.fullmatch(names, plain)), None)


def _is_in_place(name: str, place: int, wanted: list[str], is_agents_learn: bool) -> bool:
    """Return False for a parameter whose name clearly belongs in another place."""
    meaning = _meaning_of(name) if is_agents_learn else name
    if place >= len(wanted) or meaning not in wanted:
        return True
    # In learn(last_state, last_action, reward, state, done), `state` is the next state.
    return wanted[place] in (meaning, f"next_{meaning}", f"last_{meaning}")


def settings_problem(declared: object) -> str | None:
    """Return what is wrong with a class's `SETTINGS`, if anything is."""
    if not isinstance(declared, dict):
        return 'SETTINGS must be a dict of names and defaults, such as {"n_step": 3}'
    for key, default in declared.items():
        if not (isinstance(key, str) and re.fullmatch(r"[A-Za-z]\w*", key, re.ASCII)):
            return f"SETTINGS has the name {key!r}, but a name is made of English letters, digits and underscores"
        if key in ("random", "rng", "states", "actions", "inputs", "rows", "columns"):
            return f"SETTINGS cannot have {key!r}, since the game sets that: rename it"
        if type(default) not in (bool, int, float, str):
            return f"the default of {key} in SETTINGS must be a number, True, False or text, not {default!r:.40}"
    return None
