"""`exp`, `log` and `cos` that give the same bits on every system, to within 2e-15 of the true value.

The C library's versions differ in the last bit between systems, and a world with births amplifies that. These use
only +, −, × and /, which every processor rounds in the same way.
"""

import math

import numpy as np

from .kernels import kernel

_LN_2 = 0.6931471805599453
_LN_2_HIGH, _LN_2_LOW = 0.693145751953125, 1.4286068203094173e-06  # a whole number times the first is exact
_MOST_HALVINGS = 1000
_POWERS_OF_2 = np.ldexp(1.0, np.arange(-_MOST_HALVINGS, _MOST_HALVINGS + 1))
# The coefficients of each Taylor series, the highest power first.
_EXP = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_LOG = tuple(2 / power for power in range(21, 0, -2))
_COS = tuple((-1) ** (power // 2) / math.factorial(power) for power in range(20, -1, -2))


@kernel
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@kernel
def exp(x: float) -> float:
    """exp(x) = 2ⁿ × exp(r), with r small. It is 0 below −690, and x must be at most 690."""
    if x < -690:
        return 0.0
    n = math.floor(x / _LN_2 + 0.5)
    return _POWERS_OF_2[n + _MOST_HALVINGS] * _polynomial(_EXP, x - n * _LN_2_HIGH - n * _LN_2_LOW)


@kernel
def log(x: float) -> float:
    """log(m × 2ⁿ) = 2 × artanh((m − 1) / (m + 1)) + n × log 2, with m near 1."""
    m, n = math.frexp(x)
    if m < 0.7071:
        m, n = 2 * m, n - 1
    s = (m - 1) / (m + 1)
    return s * _polynomial(_LOG, s * s) + n * _LN_2


@kernel
def cos_of_turns(turns: float) -> float:
    """cos(2π × turns), for 0 to 1 turns."""
    turns = min(turns, 1 - turns)
    angle = 2 * math.pi * min(turns, 0.5 - turns)
    return _polynomial(_COS, angle * angle) * (1 if turns <= 0.25 else -1)
