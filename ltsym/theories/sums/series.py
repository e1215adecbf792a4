"""Series and integrals of unknown value: bring them to one range, make them one, and compare term by term."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from ltsym.algebra.polynomials import by_powers
from ltsym.kernel.goals import Goal
from ltsym.kernel.poly import Poly, single
from ltsym.models.sampling import plausible
from ltsym.search.plans import Comparison, Moves, by, chained, having, new_variable, quoting, restated, rewritten
from ltsym.search.steps import Plan, Then, conclusion, left_open
from ltsym.terms.build import ZERO, add, eq, le, over
from ltsym.terms.definedness import is_finite_range, is_infinite
from ltsym.terms.substitution import alike, body_at
from ltsym.terms.tree import Term, node
from ltsym.theories.sums.transforms import evaluated
from ltsym.theories.sums.values import combined, of_zero, splitting_of

_MAX_HEAD = 4  # terms that are split off a series


def is_limit_of_sums(term: Term) -> bool:
    is_series = term.op == "sum" and term.domain.op == "range" and not is_finite_range(term.domain)
    return is_series or term.op == "integral"


def as_one(view: Comparison) -> Moves:
    """Where the gap is a combination of several."""
    weights, rest = linear_in_wholes(view.poly)
    if len(weights) < 2 or len({whole.op for whole in weights}) > 1 or view.strict or view.goal.claim.op == "ne":
        return
    if len({whole.domain for whole in weights}) == 1:
        yield 0.3, _termwise(view, weights, rest)
        return
    for whole, middle in _cuts(view, list(weights)):
        yield 0.2, restated(view.goal, view.about(view.poly.term), partial(_split, whole, middle))
        return


def linear_in_wholes(poly: Poly) -> tuple[dict[Term, Term], Poly]:
    """The coefficient of each series and integral, and what is left. There are none if two are multiplied."""
    found = [a for a in poly.atoms if a.op == "opaque" and is_limit_of_sums(a.term)]
    weights, rest = {}, poly
    for a in found:
        if set(powers := by_powers(poly, a)) - {0} != {1} or any(b in found for b in powers[1].atoms):
            return {}, poly
        weights[a.term], rest = powers[1].term, rest - powers[1] * single(a)
    return weights, rest


def _cuts(view: Comparison, wholes: list[Term]) -> Iterator[tuple[Term, Term]]:
    """A series where another starts, and an integral where another of the same function ends."""
    ctx = view.ctx
    for whole, other in permutations(wholes, 2):
        (low, high), (start, end) = whole.domain.args, other.domain.args
        if whole.op == "sum" and high is end and not (is_infinite(low) or is_infinite(start)):
            if ctx.normal(start - low).rational in range(1, _MAX_HEAD + 1):
                yield whole, ctx.normal(start - 1).term
        elif whole.op == "integral" and low is start and end is not high and not is_infinite(end):
            is_inside = is_infinite(high) or plausible(ctx, le(end, high))
            if is_inside and alike(over(whole, low, end), other):
                yield whole, end


def _split(whole: Term, middle: Term, goal: Goal) -> Plan:
    axiom = splitting_of(whole, middle)
    parts = conclusion(*axiom).args[-1].right
    return quoting(goal, *axiom, then=lambda g: rewritten(g, whole, parts, note="split the range"))


def _termwise(view: Comparison, weights: dict[Term, Term], rest: Poly) -> Plan:
    goal, first = view.goal, next(iter(weights))
    x = new_variable(goal, "kji" if first.op == "sum" else "xyuv", *weights)
    whole = node(first.op, x, first.domain, add(c * body_at(part, x) for part, c in weights.items()))
    zero = node(first.op, x, first.domain, ZERO)
    proofs: dict[Term, Then] = {evaluated(part, part): left_open for part in weights}
    total, nought = combined(whole, list(zip(weights.values(), proofs, strict=True)), proofs), of_zero(zero, x)
    if view.is_equation:
        links: list[tuple[Term, Then]] = [(eq(total.term, whole), left_open), (eq(zero, ZERO), left_open)]
        links.append((eq(whole, zero), lambda g: by(g, "equal_terms", whole, zero)))
    else:
        links = [(eq(ZERO, zero), left_open), (eq(whole, total.term), left_open)]
        links.append((le(zero, whole), lambda g: by(g, "smaller_terms", zero, whole)))
    links += [(view.about(rest.term), left_open)] if rest.terms else []
    summed = partial(chained, links=links, note="compare term by term")
    known = partial(having, fact=evaluated(zero, nought.term), how=nought.proof, then=summed)
    return having(goal, evaluated(whole, total.term), total.proof, known)
