"""Round numbers near, and between, others."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import Any

from ltsym.kernel.goals import require
from ltsym.kernel.intervals import enclose, fraction
from ltsym.terms.tree import Term


def estimate(term: Term) -> Fraction:
    """Of a term without variables."""
    value = enclose(term, {}, 128)
    require(value and value.low.is_finite() and abs(value.low) < 2**4096, "no moderate value")
    return fraction(value.low) if value and not 0 < abs(value.low) * 2**4096 < 1 else Fraction(0)


def exact(x: Any) -> Fraction:
    """Of a finite float of any width."""
    return Fraction(*x.as_integer_ratio())


def order_of(q: Fraction) -> int:
    """Roughly the decimal exponent."""
    return round((abs(q.numerator).bit_length() - q.denominator.bit_length()) * 0.30103)


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """A number in the closed interval that has as few digits as any."""
    if low <= 0 <= high or low == high:
        return low if low == high else Fraction(0)
    unit = Fraction(10) ** (order_of(max(high, -low)) + 1)
    while True:
        for step in (unit, unit / 2):
            if ceil(low / step) <= floor(high / step):
                return step * floor((low + high) / 2 / step + Fraction(1, 2))
        unit /= 10


def between(low: Fraction | None, high: Fraction | None) -> Fraction:
    """A round number well inside an interval. None is an infinite end."""
    if (low is None or low < 0) and (high is None or high > 0):
        return Fraction(0)
    if high is not None and high <= 0:
        return -between(-high, None if low is None else -low)
    assert low is not None
    if high is None or high > max(low, Fraction(1)) * 16:
        return roundest(2 * low + 1, 4 * low + 1)
    return roundest((2 * low + high) / 3, (low + 2 * high) / 3)


def roundings(q: Fraction) -> Iterator[Fraction]:
    """Numbers that might stand in for q, the plainest first."""
    sign, unit = -1 if q < 0 else 1, Fraction(10) ** order_of(q)
    yield from [sign * Fraction(k) for k in ("1", "2", "1/2", "0", "3", "4", "5", "10", "1/4", "1/3", "1/10", "3/4")]
    exponents = [k for k in (2, 3, 4, 6, 9, 12, 15, 20, 30, 50, 100, 300) if k < abs(order_of(q))]
    yield from [sign * Fraction(10) ** (k if unit > 1 else -k) for k in exponents]
    yield from [sign * unit * k for k in (1, 10, Fraction(1, 10))]
    for digits in range(20):
        step = unit / 10**digits
        yield from sorted([floor(q / step) * step, ceil(q / step) * step], key=lambda near: abs(near - q))
    yield q
