"""Infinite laws and sets, whose moments and suprema are known in closed form.

A formula is evaluated at an indeterminate, which gives a Laurent polynomial. Its mean then comes from the law's
moments, and its supremum from calculus. Whatever is not such a polynomial is `Unknown`.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

# Where a quantifier over an infinite set is tried: every value that a finite model takes, and far out.
POINTS = (*(Fraction(k, 2) for k in range(13)), 10, 100, 10**6)


class Unknown(Exception):
    """The formula has no value in this model, or none that the oracle can vouch for. The model shows nothing."""


class Laurent:
    def __init__(self, terms):
        self.terms = {power: factor for power, factor in terms.items() if factor}

    @staticmethod
    def of(value):
        return value if isinstance(value, Laurent) else Laurent({0: value})

    def __add__(self, other):
        a, b = self.terms, Laurent.of(other).terms
        return Laurent({power: a.get(power, 0) + b.get(power, 0) for power in a | b})

    def __mul__(self, other):
        pairs = ((p + q, a * b) for p, a in self.terms.items() for q, b in Laurent.of(other).terms.items())
        return sum((Laurent({power: factor}) for power, factor in pairs), Laurent({}))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent):
        if exponent >= 0:
            return math.prod([self] * exponent)
        if len(self.terms) != 1:
            raise Unknown
        return Laurent({power * exponent: Fraction(factor) ** exponent for power, factor in self.terms.items()})

    def __call__(self, x):
        return sum(factor * Fraction(x) ** power for power, factor in self.terms.items())


INDETERMINATE = Laurent({1: 1})


class Law:
    """A continuous law on the reals from `least` up."""

    def mean(self, value):
        return sum(factor * self.moment(power) for power, factor in Laurent.of(value).terms.items())

    def chance_positive(self, value):
        terms = Laurent.of(value).terms
        if not {1} <= set(terms) <= {0, 1}:
            raise Unknown
        above = self.tail(max(-terms.get(0, 0) / Fraction(terms[1]), Fraction(self.least)))
        return above if terms[1] > 0 else 1 - above


@dataclass(frozen=True)
class Pareto(Law):
    index: int
    least = 1

    def moment(self, power):
        if power >= self.index:
            raise Unknown
        return Fraction(self.index, self.index - power)

    def tail(self, t):
        return t**-self.index


@dataclass(frozen=True)
class Exponential(Law):
    rate: int
    least = 0

    def moment(self, power):
        if power < 0:
            raise Unknown
        return Fraction(math.factorial(power), self.rate**power)

    def tail(self, t):
        return math.exp(-self.rate * t) if t else 1


class Infinite:
    """An infinite set. Iterating gives the members at which a quantifier is tried."""

    def __repr__(self):
        return type(self).__name__


class Naturals(Infinite):
    """1, 2, 3, ..., as abstract hypotheses."""

    def __iter__(self):
        return iter((1, 2, 3, 4, 5, 6, 10**3, 10**9))

    def supremum(self, value):
        terms = Laurent.of(value).terms
        slopes = {power: abs(power * factor) for power, factor in terms.items() if power}
        if not slopes:
            return terms.get(0, 0)
        top = max(slopes)
        if top > 0 and terms[top] > 0:
            raise Unknown
        monotone_from = math.ceil(1 + max(slopes.values()) / slopes[top])  # Cauchy's bound on the derivative's roots
        limit = [terms.get(0, 0)] if top < 0 else []
        return max([value(k) for k in range(1, monotone_from + 1)] + limit)


class Reals(Infinite):
    def __iter__(self):
        return (sign * x for x in POINTS for sign in (1, -1))

    def supremum(self, value):
        terms = Laurent.of(value).terms
        if set(terms) <= {0}:
            return terms.get(0, 0)
        if not set(terms) <= {0, 1, 2} or terms.get(2, 0) >= 0:
            raise Unknown
        return value(-terms.get(1, 0) / Fraction(2 * terms[2]))


LAWS = (Pareto(1), Pareto(2), Pareto(3), Pareto(4), Exponential(1), Exponential(2))
NATURALS, REALS = Naturals(), Reals()
