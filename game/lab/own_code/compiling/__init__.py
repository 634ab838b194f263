"""`--compile`: a user's class, as it is, turned into machine code by numba.

`__init__` runs as Python. `rehearsal.py` watches a spare instance, to learn the kind of each attribute.
`translating.py` rewrites each method so that every operator, index and call is an `Operation` of `plans.py`, which
either does exactly what Python would or refuses with the line. `packing.py` moves an object in and out.
Start reading at `program.py`.
"""
