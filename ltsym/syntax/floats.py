"""Binary floating-point numbers of any precision, as exact decimals."""

from itertools import count

from ltsym.syntax.tokens import MAX_DIGITS, number
from ltsym.terms.errors import TooLarge
from ltsym.terms.tree import Term

_DOUBLE, _ROUND = 53, 40


def binary_number(raw: tuple[int, int, int, int], precision: int = 0) -> Term:
    """The shortest decimal that rounds to one of mpmath's raw numbers, so that 0.05 is 1/20 and no digit is lost."""
    from mpmath import libmp

    negative, mantissa, exponent, bits = raw
    if abs(exponent) + bits > MAX_DIGITS * 3:
        raise TooLarge(f"a number may have {MAX_DIGITS:,} digits; write a larger one as a power, such as 10^5000")
    size = (0, mantissa, exponent, bits)
    # A short mantissa was not rounded: 2^-100 is meant exactly.
    precision = max(precision, bits, _DOUBLE) if bits > _ROUND else bits + 4 * abs(exponent) + _DOUBLE
    texts = (libmp.to_str(size, digits, min_fixed=-5, max_fixed=16) for digits in count(1))
    text = next(text for text in texts if libmp.from_str(text, precision, libmp.round_nearest) == size)
    value = number(text.replace(".0e", "e").replace("e+", "e").removesuffix(".0"))
    return -value if negative else value
