"""State is arrays held in `Struct`s, so saving, hashing and copying a run are each one walk through them.

A field's annotation says what becomes of it. A plain `Array` or `Record` is saved, and counts in the digest.
"""

import copy
import enum
import inspect
from collections.abc import Callable, Collection
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform, get_origin

import numpy as np


class Role(enum.Enum):
    STATE = enum.auto()
    WEIGHTS = enum.auto()
    NOTE = enum.auto()
    SCRATCH = enum.auto()


Array = np.ndarray[Any, np.dtype[Any]]
Record = Any  # named numbers that a kernel can change: see `record`
Weights = Annotated[Array, Role.WEIGHTS]  # what has been learned. It is state, and can pass to another learner
Note = Annotated[Any, Role.NOTE]  # for the window alone. No rule reads it, and a save opens with or without it
Scratch = Annotated[Array, Role.SCRATCH]  # working space, or what is worked out from the level. It is not saved

SAVED = Role.STATE, Role.WEIGHTS

if TYPE_CHECKING:
    _Tuple = object
else:
    _Tuple = tuple


def _is_constant(annotation: Any) -> bool:
    origin: object = get_origin(annotation)
    return origin is ClassVar


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Struct(_Tuple):
    """Like a frozen dataclass, whose fields are arrays, numbers and other structs. Kernels can use one.

    Underneath it is a named tuple, which numba understands. Unlike a `NamedTuple`, it can be subclassed.
    """

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]] = ()
    TYPES: ClassVar[dict[str, Any]] = {}
    ROLES: ClassVar[dict[str, Role]] = {}
    DEFAULTS: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls, eval_str=True)
        own = {name: kind for name, kind in annotations.items() if not _is_constant(kind)}
        bases = [base for base in cls.__bases__ if issubclass(base, Struct)]
        cls.TYPES = {name: kind for base in bases for name, kind in base.TYPES.items()} | own
        cls.ROLES = {name: getattr(kind, "__metadata__", [Role.STATE])[0] for name, kind in cls.TYPES.items()}
        inherited = {name: default for base in bases for name, default in base.DEFAULTS.items()}
        cls.DEFAULTS = inherited | {name: vars(cls)[name] for name in own if name in vars(cls)}
        cls._fields = tuple(cls.TYPES)
        for place, name in enumerate(cls._fields):
            setattr(cls, name, property(itemgetter(place)))

    if not TYPE_CHECKING:

        def __new__(cls, **fields):
            if odd := fields.keys() ^ set(cls._fields):
                raise TypeError(f"{cls.__name__} must be given each of its fields, and no more: see {min(odd)!r}")
            return tuple.__new__(cls, [fields[name] for name in cls._fields])

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._fields}

    def replace(self, **fields: Any) -> Self:
        """Return a struct with some other fields. The rest are shared, not copied."""
        return type(self)(**self._asdict() | fields)

    def __getnewargs_ex__(self) -> tuple[tuple[()], dict[str, Any]]:
        return (), self._asdict()

    def __getstate__(self) -> None:
        """Leave cached attributes, such as `kind_number`, out of a pickle. They hold only in this process."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(**{name: _copy(value, memo) for name, value in self._asdict().items()})


def _copy(value: Any, memo: dict[int, Any]) -> Any:
    return np.asarray(value).copy()[()] if isinstance(value, np.void) else copy.deepcopy(value, memo)


class _Record(np.void):  # type: ignore[misc]
    """Its fields are attributes too. NumPy's own `record` does the same, but takes several times as long."""

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.fields or ()):
            raise AttributeError(f"the record has no field {name!r}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the record inside an array. NumPy ignores writes to a record that it has unpickled alone."""
        return itemgetter(()), (np.asarray(self),)


def records(count: int, **fields: Any) -> Array:
    """Zeroed records, whose fields Python and kernels both use as attributes."""
    return np.zeros(count, np.dtype((_Record, list(fields.items()))))


def record(**fields: Any) -> Record:
    """Return one zeroed record, such as `record(steps=int, total=float)`."""
    return records(1, **fields)[0]


def arrays_of(part: Any, roles: Collection[Role] = SAVED, path: str = "") -> dict[str, Array]:
    """The arrays in `part` that have one of these roles, by dotted path. They are the live arrays, not copies."""
    if isinstance(part, Struct):
        children = [(name, getattr(part, name), role) for name, role in part.ROLES.items()]
    else:
        children = [(str(number), child, Role.STATE) for number, child in enumerate(part)]
    found: dict[str, Array] = {}
    for name, child, role in children:
        if isinstance(child, tuple):
            found |= arrays_of(child, roles, f"{path}{name}.")
        elif isinstance(child, np.ndarray | np.void) and role in roles:
            found[path + name] = np.asarray(child)
    return found


def copy_matching(source: Struct, target: Struct, roles: Collection[Role]) -> None:
    """Copy the arrays that have the same path, shape and type in both."""
    theirs = arrays_of(source, roles)
    for path, array in arrays_of(target, roles).items():
        if path in theirs and (theirs[path].shape, theirs[path].dtype) == (array.shape, array.dtype):
            array[...] = theirs[path]


AnyStruct = TypeVar("AnyStruct", bound=Struct)


def with_values(struct: AnyStruct, values: Record) -> AnyStruct:
    """Do `replace` in a kernel: each float field that the record has too takes the record's value."""
    return struct.replace(**{name: float(values[name]) for name in values.dtype.names if name in struct.TYPES})


def sum_over(function: Callable[..., int], items: tuple[Any, ...], *args: Any) -> int:
    """Return the sum of `function(item, number, *args)` over a tuple. Kernels cannot loop over items of mixed types."""
    return sum(function(item, number, *args) for number, item in enumerate(items))


def within(values: Any, low: float, high: float) -> bool:
    """Return whether every value is in [low, high]. NaN is not."""
    return bool(np.size(values) == 0 or (low <= np.min(values) and np.max(values) <= high))
