"""The exact complexities of a finite class."""

from os import PathLike
from pathlib import Path
from typing import Any

from ltsym.files import read_text
from ltsym.finite.matrix import from_rows
from ltsym.finite.result import FiniteClass
from ltsym.finite.spreadsheet import from_csv
from ltsym.finite.work import Progress, Work
from ltsym.terms.errors import InputError

MAX_FILE = 50_000_000  # bytes
ENUMERATED_POINTS = 20
SAMPLES = 20_000


def finite_class(
    values: Any,
    *,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = 0.95,
    transpose: bool = False,
    header: bool | None = None,
    labels: bool | None = None,
    decimal: str | None = None,
    timeout: float = 60,
    progress: Progress | None = None,
) -> FiniteClass:
    """A class from its values: a row for each function, a column for each point, as lists, an array or a CSV file.

    Up to 20 points the Rademacher complexities are exact, and beyond that they are estimated from 20,000 sign
    vectors. `samples` sets that number; 0 asks for enumeration. An answer that would take more than `timeout`
    seconds is refused when it is asked for. `progress` is called with a task's name and the share that is done.

    >>> thresholds = ltsym.finite_class([[-1, -1, -1], [-1, -1, 1], [-1, 1, 1], [1, 1, 1]])
    >>> thresholds.vc_dimension, thresholds.growth(2), thresholds.rademacher.value
    (1, 3, Fraction(2, 3))
    """
    for name, number in (("samples", samples or 0), ("seed", seed)):
        if not isinstance(number, int) or number < 0:
            raise InputError(f"{name} must be a whole number, not {number!r}")
    if not isinstance(confidence, float) or not 0 < confidence < 1:
        raise InputError(f"the confidence is a number between 0 and 1, such as 0.95, not {confidence!r}")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"the time limit is a positive number of seconds, not {timeout!r}")
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '.' or ',', not {decimal!r}")
    if isinstance(values, str | PathLike):
        matrix = from_csv(read_text(Path(values), MAX_FILE), header, labels, transpose, decimal)
    else:
        matrix = from_rows(values, transpose=transpose)
    if samples is None:
        samples = 0 if len(matrix.names) <= ENUMERATED_POINTS else SAMPLES
    return FiniteClass(matrix, Work(timeout, progress), samples, seed, confidence)
