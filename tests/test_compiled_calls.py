import pickle

import numpy as np

from game.sim.engine.history import History
from game.sim.engine.kernels import kind_of
from game.sim.engine.state import record


def test_values_of_one_kind_have_one_type_to_the_compiler():
    import numba

    table = np.zeros((4, 6))
    frozen = table.copy()
    frozen.flags.writeable = False
    arrays = [table, table + 1, table.T, table[:, ::2], table[0], table.astype("f4"), frozen]
    records = [record(a=int), record(a=int), record(a=float), record(b=int)]
    plain = [*arrays, *records, 1, 2, 1.0, True, None, np.int32(1), np.float64(1), (1, 2), (1, 2.0), ()]
    values = plain + [History(buckets=each, clock=1) for each in plain] + [(each,) for each in plain]
    types = {}
    for value in values:
        assert types.setdefault(kind_of(value), numba.typeof(value)) == numba.typeof(value)
    assert kind_of(History.empty(1)) == kind_of(History.empty(5))


def test_a_struct_does_not_take_its_kind_to_another_process():
    history = History.empty(1)
    kind_of(history)
    assert vars(pickle.loads(pickle.dumps(history))) == {}
