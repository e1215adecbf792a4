"""The values that a variable runs through."""

import re
from fractions import Fraction
from typing import Any

from ltsym.derive import numbers
from ltsym.elaborate.reading import listed, read_number
from ltsym.publish.plots import LARGEST, SMALLEST
from ltsym.publish.tables import MAX_CELLS
from ltsym.syntax.text import to_ascii
from ltsym.terms.definedness import literal
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.tree import Term, lift

_RANGE = re.compile(r"([^:]+?)(?:\.\.\.?|…)([^:]+?)(?::\s*([0-9]{1,9})\s*)?")


def read_values(name: str, values: Any) -> list[Term]:
    """A list, or text: "100,1000", "1..20" for each integer, or "100..1e6:5" for five values in geometric steps."""
    if isinstance(values, range) and values[MAX_CELLS:]:
        raise TooLarge(f"a table may have {MAX_CELLS:,} cells, and {name} has more values")
    items = _split(name, values) if isinstance(values, str) else listed(values)
    if not items:
        raise InputError(f"no values are given for {name}")
    found: list[Term] = []
    for item in items:
        span = _span(item)
        found += _run(name, *span) if span else [_constant(name, item)]
        if len(found) > MAX_CELLS:
            raise TooLarge(f"a table may have {MAX_CELLS:,} cells, and {name} has more values")
    return found


def read_span(name: str, values: Any) -> tuple[float, float]:
    """The ends of a logarithmic axis."""
    span = _span(values)
    ends = [_constant(name, end) for end in span[:2]] if span else read_values(name, values)
    return _ends(name, ends)


def _ends(name: str, values: list[Term]) -> tuple[float, float]:
    sizes = [float(numbers.figures(value, 15)) for value in values]
    if not SMALLEST < min(sizes) < max(sizes) < LARGEST:
        raise InputError(f"{name} needs two different ends between {SMALLEST:g} and {LARGEST:g}, as in {name}=10..1e6")
    return min(sizes), max(sizes)


def _span(item: Any) -> tuple[str, str, str | None] | None:
    found = _RANGE.fullmatch(item) if isinstance(item, str) and ".." in item.replace("…", "..") else None
    return (found[1], found[2], found[3]) if found and found[1].count("(") == found[1].count(")") else None


def _split(name: str, text: str) -> list[str]:
    """At the commas and semicolons outside brackets."""
    items, depth = [""], 0
    for character in text.strip().removeprefix("[").removesuffix("]"):
        depth += (character in "({") - (character in ")}")
        if character in ",;" and not depth:
            items.append("")
        else:
            items[-1] += character
    if any(re.fullmatch(r"0[0-9]+", item.strip()) for item in items):
        raise InputError(f"a comma separates the values of {name}; write numbers as 10000 or 0.05")
    return [item for item in items if item.strip()]


def _constant(name: str, item: Any) -> Term:
    value = read_number(item, f"a value of {name}")
    if value.free:
        raise InputError(f"the values of {name} must be numbers, but one is {to_ascii(value)}")
    return value


def _run(name: str, first: str, last: str, count: str | None) -> list[Term]:
    ends = [_constant(name, end) for end in (first, last)]
    low, high = map(literal, ends)
    whole = low is not None and high is not None and low.denominator == high.denominator == 1
    if count is None and not (whole and low is not None and high is not None and low <= high):
        raise InputError(f"{first}..{last} must rise from one integer to another, or have a count: {first}..{last}:5")
    if (size := int(count) if count else (high or 0) - (low or 0) + 1) > MAX_CELLS:
        raise TooLarge(f"a table may have {MAX_CELLS:,} cells; for fewer values write {first}..{last}:10")
    if count is None:
        return [lift(Fraction(low or 0) + k) for k in range(int(size))]
    if size < 2:
        raise InputError(f"a range has at least its two ends, not {count} values")
    _ends(name, ends)
    start, end = (float(numbers.figures(value, 15)) for value in ends)
    inner = [start ** (1 - k / (size - 1)) * end ** (k / (size - 1)) for k in range(int(size))]
    digits = max(3, len(str(size)) + 1)
    rounded = [float(f"{value:.{digits if 0 < k < size - 1 else 15}g}") for k, value in enumerate(inner)]
    return [read_number(round(value) if whole and value < 1e15 else value) for value in rounded]
