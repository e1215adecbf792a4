"""A logarithmic axis: where a value lies on it, its ticks, and how many digits tell its values apart."""

from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor, log, log10

from ltsym.render.exposition import Figures

_MOST_TICKS = 7
_LONG = 2.2  # decades, enough for powers of ten alone


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @property
    def decades(self) -> float:
        return log10(self.high / self.low) if self.high / 10 < self.low else log10(self.high) - log10(self.low)

    def share(self, value: float) -> float:
        """0 at the low end, and 1 at the high one."""
        return Axis(self.low, value).decades / self.decades

    def digits(self, usual: int) -> int:
        """Significant digits: more than usual on an axis much shorter than a decade."""
        return min(usual + max(floor(-log10(self.decades)), 0), 16)

    def rounded(self, value: float, usual: int) -> str:
        return f"{value:.{self.digits(usual)}g}"

    def label(self, tick: float) -> Figures:
        number = Decimal(self.rounded(tick, 3)).normalize()
        return Figures(f"{number:f}" if self.decades <= _LONG and 1e-4 < self.low < 1e7 else f"{number:e}")

    @property
    def ticks(self) -> list[float]:
        """Powers of ten; on a shorter axis their doubles and halves too; on a very short one, even steps."""
        first, last = floor(log10(self.low)), ceil(log10(self.high))
        if self.decades > _LONG:
            step = _round_step(max(self.decades / _MOST_TICKS, 1))
            values = [f"1e{k}" for k in range(first, last + 1) if k % step == 0]
        elif self.decades > 0.75:
            values = [f"{m}e{k}" for k in range(first, last + 1) for m in (1, 2, 5)]
        else:
            room = 5 if self.digits(3) < 5 and 1e-4 < self.low < 1e6 else 3 if self.digits(3) < 8 else 1  # for labels
            step = _round_step((self.high - self.low) / room)
            values = [str(k * step) for k in range(floor(self.low / float(step)), ceil(self.high / float(step)) + 1)]
        inside = [value for value in map(float, values) if self.low <= value <= self.high]
        return inside if len(inside) > 1 else [self.low, self.high]

    @property
    def suits_tex(self) -> bool:
        """pgfplots has logarithms to four places, and multiplies them by the length of a unit, which TeX limits."""
        return self.decades > 0.1 and max(-log(self.low), log(self.high)) < 20 * log(10) * self.decades

    def coordinate(self, value: float) -> str:
        """For pgfplots: the value itself where that suits, and else its place on a plain axis from 0 to 1."""
        return f"{value:.8g}" if self.suits_tex else f"{self.share(value):.5f}"


def _round_step(least: float) -> Decimal:
    """The first of 1, 2, 5, 10, … that is no smaller."""
    return next(step for m in (1, 2, 5, 10) if float(step := Decimal(m).scaleb(floor(log10(least)))) >= least)
