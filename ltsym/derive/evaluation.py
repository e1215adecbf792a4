"""The value of a bound, with every digit right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ltsym.derive import kl_inverse, numbers
from ltsym.derive.as_typed import AsTyped
from ltsym.derive.bounds import Bound, Values, check_values, require_values, stated
from ltsym.derive.numbers import decide
from ltsym.kernel.intervals import Interval, precision
from ltsym.render.exposition import Block, Chain, Line, Paragraph
from ltsym.terms.build import eq
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term

__all__ = ["Value", "decide", "evaluate"]


@dataclass(frozen=True, repr=False)
class Value(AsTyped):
    bound: Bound
    at: Values
    term: Term  # the formula at those values
    digits: int
    interval: Interval

    def figures(self, digits: int | None = None, rounding: str = "nearest") -> str:
        return numbers.figures(self.term, digits or self.digits, rounding)

    def mpf(self) -> Any:
        """With guard digits, and whatever mpmath's working precision is."""
        from mpmath import libmp, mp

        with precision(_bits(self.digits) + 64):
            mantissa, exponent = ((self.interval.low + self.interval.high) / 2).mid().man_exp()
        return mp.make_mpf(libmp.from_man_exp(int(mantissa), int(exponent), _bits(self.digits) - 8, "n"))

    def blocks(self) -> Sequence[Block]:
        value = numbers.as_term(self.figures())
        chain = Chain(self.bound.formula, [Line("eq" if decide(eq(self.term, value)) else "approx", value)])
        return [Paragraph(("At ", stated(self.at), ":")), chain] if self.at else [chain]

    def answers(self) -> dict[str, Any]:
        return {"bound": self.bound.formula, "at": self.at, "digits": self.digits, "value": self.figures()}


def _bits(digits: int) -> int:
    return digits * 10 // 3 + 48


def evaluate(bound: Bound, at: Values, digits: int = 30) -> Value:
    if not isinstance(digits, int) or digits < 1:
        raise InputError(f"the number of digits must be a positive integer, not {digits!r}")
    if digits > numbers.MAX_DIGITS:
        raise TooLarge(f"a value may have {numbers.MAX_DIGITS:,} digits, not {digits:,}")
    require_values([bound.formula], at)
    if (term := kl_inverse.approximation(bound, at, digits)) is None:
        check_values(bound, at)
        term = substitute(bound.formula, at)
    return Value(bound, at, term, digits, numbers.enclosure(term, _bits(digits)))
