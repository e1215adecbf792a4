"""A finite class as a matrix of exact values: a row for each function, a column for each point."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm, prod
from numbers import Rational, Real
from typing import Any

import numpy as np

from ltsym.finite.typed import plain_number
from ltsym.terms.errors import InputError, TooLarge

MAX_CELLS = 5_000_000
MAX_BITS = 4_096  # of a value, once all are over one denominator


@dataclass(frozen=True, eq=False)
class Matrix:
    """The values are `unit` times `whole`, an array of integers with distinct rows."""

    whole: Any
    unit: Fraction
    names: tuple[str, ...]  # of the points
    listed: int  # functions, repeats included

    @cached_property
    def levels(self) -> list[Fraction]:
        return [self.unit * int(k) for k in np.unique(self.whole)]


def too_many_values() -> TooLarge:
    return TooLarge(f"a matrix may have {MAX_CELLS:,} values")


def _exact(cell: Any) -> Fraction | None:
    """A float is the decimal that it prints as."""
    if isinstance(cell, Rational):
        return Fraction(int(cell.numerator), int(cell.denominator))
    is_number = isinstance(cell, str | Real | Decimal | np.bool_) or hasattr(cell, "is_Float")
    return plain_number(str(cell)) if is_number else None


def from_rows(
    values: Any, names: Sequence[str] = (), transpose: bool = False, read: Callable[[Any], Fraction | None] = _exact
) -> Matrix:
    """From a list of lists, an array or a data frame."""
    if prod(getattr(values, "shape", ())) > MAX_CELLS:
        raise too_many_values()
    if hasattr(values, "columns") and hasattr(values, "to_numpy"):
        values, names = values.to_numpy(), list(map(str, values.index if transpose else values.columns))
    values = values.tolist() if hasattr(values, "tolist") and getattr(values, "dtype", None) != np.float32 else values
    rows = list(values) if _is_row(values) else [values]
    if not all(map(_is_row, rows)):
        raise InputError("a finite class is a matrix: a list of rows, one for each function")
    rows = [list(row) for row in rows]
    if not rows or not rows[0]:
        raise InputError("the class is empty: it needs at least one function and one point")
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise too_many_values()
    exact: dict[Any, Fraction] = {}
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {i} has {len(row)} values, but row 1 has {len(rows[0])}")
        for j, cell in enumerate(row, 1):
            if not isinstance(cell, Hashable) or cell not in exact:
                if (value := read(cell)) is None:
                    raise InputError(f"row {i}, column {j}: {str(cell)[:40]!r} is not a real number")
                exact[cell] = value
    unit, scaled = _over_one_denominator(exact)
    table = [tuple([scaled[cell] for cell in row]) for row in (zip(*rows, strict=True) if transpose else rows)]
    small = max(map(abs, scaled.values())) < 2**31
    whole = np.array(list(dict.fromkeys(table)), dtype=np.int64 if small else object)
    return Matrix(whole, unit, tuple(names) or tuple([str(j + 1) for j in range(len(table[0]))]), len(table))


def _is_row(thing: Any) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


def _over_one_denominator(exact: dict[Any, Fraction]) -> tuple[Fraction, dict[Any, int]]:
    common = 1
    for denominator in {value.denominator for value in exact.values()}:
        if (common := lcm(common, denominator)).bit_length() > MAX_BITS:
            raise TooLarge(f"the values' common denominator may have {MAX_BITS:,} bits; round them to decimals")
    scaled = {cell: value.numerator * (common // value.denominator) for cell, value in exact.items()}
    if max(k.bit_length() for k in scaled.values()) > MAX_BITS:
        raise TooLarge(f"a value may have {MAX_BITS:,} bits")
    shared = gcd(*scaled.values()) or 1
    return Fraction(shared, common), {cell: k // shared for cell, k in scaled.items()}
