"""The constants of an order of growth: which to try, and how to round and write them."""

from fractions import Fraction
from typing import NamedTuple

from ltsym.algebra.products import number
from ltsym.algebra.round_numbers import estimate, roundest
from ltsym.algebra.tidying import context_of, length, simplified
from ltsym.derive import numbers
from ltsym.terms.build import ONE, ZERO
from ltsym.terms.definedness import literal
from ltsym.terms.tree import Term, lift, subterms

_HAIR = Fraction(1, 10**9)  # more than the error of an estimate


class Wishes(NamedTuple):
    tight: list[Term]  # the best if it seems to be a simple fraction, then a round number just above
    roomy: Term
    loose: Term


def wishes(seen: float) -> Wishes:
    """Constants to try, given the largest ratio that was seen."""
    best = Fraction(seen if seen > 1e-9 else 1)
    plain = min([best.limit_denominator(12), 1 / Fraction(round(1 / best) or 1)], key=lambda q: abs(q - best))
    slack = Fraction(3, 100) if plain.numerator == 1 or plain.denominator < 3 else 1_000 * _HAIR
    exact = [spelt(plain)] if best * (1 - 1_000 * _HAIR) <= plain <= best * (1 + slack) else []
    margins = ((1.01, 1.12), (1.5, 2), (2.9, 3.7))
    near, roomy, loose = (spelt(roundest(best * Fraction(a), best * Fraction(b))) for a, b in margins)
    return Wishes([*exact, near], roomy, loose)


def shortened(term: Term, shown: bool = True) -> Term:
    """The number itself if it is short, or is not going to be shown. Otherwise three digits, rounded up."""
    ctx = context_of(())
    short = simplified(term, ctx) if term.args else term
    if (value := ctx.normal(short).rational) is not None:
        if max(value.numerator, value.denominator) < (100 if shown else 10**4) or value.denominator == 1:
            return spelt(value)
    elif length(short) < (4.5 if shown else 10) and not (shown and any(map(_is_fraction, subterms(short)))):
        return short
    return spelt(Fraction(numbers.figures(term, 3, "up")))


def _is_fraction(term: Term) -> bool:
    return term.op == "div" and term.args[0] is not ONE or term.op == "num" and term.value.denominator > 1


def presentable(factor: Term) -> Term:
    """A final constant: one that is very short stays exact, and others are rounded up by at most a twentieth."""
    if factor is ZERO:
        return ONE
    if length(factor) < 3 and not (factor.op == "num" and len(factor.data[1]) > 3):
        return factor
    value = literal(factor) or estimate(factor) * (1 + _HAIR)
    return spelt(roundest(value, value * Fraction(21, 20)))


def reciprocal(factor: Term) -> Term:
    """A round number that is at most 1/factor."""
    exact = literal(factor)
    most = Fraction(1) if exact == 0 else 1 / exact if exact else (1 - _HAIR) / estimate(factor)
    return spelt(roundest(most * Fraction(7, 10), most))


def spelt(q: int | Fraction) -> Term:
    """1/2, 5/3, 2.5, 0.37"""
    decimal = 10**6 % q.denominator == 0 and q.denominator > 1 and (q.numerator > 1 or q.denominator > 9)
    return numbers.as_term(numbers.figures(lift(q), 12)) if decimal else number(q).term
