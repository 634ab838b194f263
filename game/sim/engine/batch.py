"""A batch holds many structs of one kind, so that compiled code can go through them all in one call."""

from collections.abc import Iterable
from typing import Any, Generic

from .kernels import IS_JIT_DISABLED, compiled, kind_of, number_for
from .state import AnyStruct


class Batch(Generic[AnyStruct]):
    """A list of structs with a fixed length. A kernel can index it.

    Each struct is converted for compiled code once, as it is put in. Converting a world at every step would
    take longer than the step does.
    """

    def __init__(self, structs: Iterable[AnyStruct]) -> None:
        self._structs = list(structs)  # these also keep alive the arrays that the table points to
        self.kind_number = number_for(("batch", kind_of(self._structs[0])))
        if not IS_JIT_DISABLED:
            from .batch_table import new_table

            self._numba_type_, self._table, self.address = new_table(self._structs[0], len(self._structs))
        for place, struct in enumerate(self._structs):
            self[place] = struct

    def __getitem__(self, place: int) -> AnyStruct:
        return self._structs[place]

    def takes(self, struct: AnyStruct) -> bool:
        """Return whether a struct has the same type in compiled code as those in the batch."""
        return bool(kind_of(struct) == kind_of(self._structs[0]))

    def __setitem__(self, place: int, struct: AnyStruct) -> None:
        if not (0 <= place < len(self._structs) and self.takes(struct)):
            raise ValueError(f"the batch has no place {place} for a struct of this kind")
        self._structs[place] = struct
        if not IS_JIT_DISABLED:
            _put(self, place, struct)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the structs, since a copy needs a table of its own."""
        return type(self), (self._structs,)


@compiled
def _put(batch: Batch[AnyStruct], place: int, struct: AnyStruct) -> None:
    batch[place] = struct
