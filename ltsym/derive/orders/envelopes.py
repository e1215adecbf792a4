"""Elementary formulas above and below one that has sums, integrals, factorials, roundings or Lambert's W in it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ltsym.algebra.polynomials import outer_terms
from ltsym.algebra.products import Reading
from ltsym.algebra.tidying import context_of, length, simplified
from ltsym.derive.tactics import Fact, Stuck, apply, certified, defining, done, having, in_general, search
from ltsym.kernel import calculus
from ltsym.kernel.axioms import stirling
from ltsym.kernel.binders import height
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal
from ltsym.kernel.replay import Certificate
from ltsym.models.sampling import direction, plausible, sample
from ltsym.search.plans import comparison, filled
from ltsym.search.tactics.estimates import Estimate, related
from ltsym.search.tactics.integrals import integral_estimates
from ltsym.search.tactics.telescoping import telescoping
from ltsym.terms.build import ONE, PI, ZERO, E, add, all_of, exp, gap, gt, log, mul, sqrt
from ltsym.terms.definedness import conditions, is_infinite, literal
from ltsym.terms.substitution import fresh, substitute
from ltsym.terms.tree import Term, node, var
from ltsym.theories.functions.signature import GAMMA, HARMONIC, LAMBERT, W_LOWER, W

ACCUMULATED = ("sum", "integral")
SPECIAL = ("factorial", "floor", "ceiling", GAMMA.name, HARMONIC.name, *LAMBERT)
_LOOSEST = 20  # times the value, at points of moderate size
_SEEN, _TRIED = 8, 2  # of the estimates; later ones write out ever more terms
_FALLING = 8  # factors of a binomial coefficient that are written out


@dataclass(frozen=True)
class Envelope:
    formula: Term
    facts: tuple[Term, ...]  # each compares a part with what took its place
    certificate: Certificate  # that the formula lies on its side


def envelope(f: Term, parts: Sequence[Term], given: Sequence[Term], upper: bool) -> Envelope:
    """With each part replaced by a bound, on the side that the formula's trend in it asks for."""
    ctx = context_of([*given, *conditions(f)])
    letters = {part: fresh(var(f"p_{i}"), [f, *given]) for i, part in enumerate(parts)}
    general, values = substitute(f, letters), {p: part for part, p in letters.items()}
    known = [
        *[h for h in given if not height(h)],
        *[gt(p, 0) for p, part in values.items() if ctx.evident(gt(part, 0))],
    ]
    facts, steps = list[Fact](), list[Fact]()
    for part, p in letters.items():
        slope = calculus.derivative(general, p) if calculus.is_smooth(general, p) else ZERO
        above = upper == (direction(ctx, ctx.normal(substitute(slope, values))) >= 0)
        facts.append(fact := _bound(part, ctx, above))
        values[q := fresh(var("q"), [general, *known])] = bound = fact[0].args[1]
        if p in slope.free or len(parts) > 1:
            known += [gt(letter, 0) for letter in (p, q) if plausible(ctx, gt(values[letter], 0))]
        known.append(Term(fact[0].op, (p, q)))
        claim = related(upper, general, general := substitute(general, {p: q}))
        steps += [*[(c, search) for c in conditions(bound)], in_general(claim, list(known), dict(values))]
    formula = substitute(general, values)
    claim, links = related(upper, f, formula), [step for step, how in steps if how is not search]
    proof = having([*facts, *steps, (claim, apply("arithmetic", ONE, add(map(gap, links)), *links))], search)
    certificate = certified(claim, given, search, [*conditions(f), (all_of([*conditions(formula), claim]), proof)])
    return Envelope(formula, tuple([fact for fact, _ in facts]), certificate)


def parts_of(f: Term, ops: Sequence[str]) -> list[Term]:
    return list(dict.fromkeys(outer_terms(f, ops)))


def in_factorials(f: Term, ctx: Context) -> Term:
    """Without binomial coefficients."""

    def opened(n: Term, k: Term) -> Term:
        if (size := literal(k)) is not None and size <= _FALLING:
            return simplified(mul(n - i for i in range(int(size))) / node("factorial", k), ctx)
        top, left, right = (node("factorial", u) for u in (n, k, simplified(n - k, ctx)))
        return top / (left**2 if left is right else left * right)

    return substitute(f, {part: opened(*part.args) for part in parts_of(f, ["binomial"])})


def _bound(part: Term, ctx: Context, above: bool) -> Fact:
    if part.op in ACCUMULATED:
        return _estimated(part, ctx, above)
    [u] = part.args
    if part.op == "factorial":
        main = sqrt(Reading().product(2 * PI * u).term) * (u / E) ** u
        by_formula = having([(stirling(u)[1], apply("stirling", u))], search)
        return related(above, part, main * exp(Reading().product(1 / (12 * u)).term) if above else main), by_formula
    v = log(simplified(-1 / u, ctx)) if part.op == W_LOWER.name else log(u)
    stirling_term = sqrt(2 * PI / u) * (u / E) ** u
    low, high = {
        "floor": (u - 1, u),
        "ceiling": (u, u + 1),
        GAMMA.name: (stirling_term, stirling_term * exp(1 / (12 * u))),
        HARMONIC.name: (v, v + 1),
        W.name: (v - log(v), v),
        W_LOWER.name: (-v - sqrt(2 * v), -v),
    }[part.op]
    fact = related(above, part, high if above else low)
    return fact, defining([fact], search)


def _estimated(part: Term, ctx: Context, above: bool) -> Fact:
    """The plainest of the prover's estimates that is near the value, and that it proves."""
    view = comparison(Goal(ctx, related(above, part, ZERO)))
    if part.op == "integral":
        found = integral_estimates(view, part, above)
    else:
        is_ordinary = part.args[1].op == "range" and not is_infinite(part.args[1].args[0])
        found = telescoping(view, part, above) if is_ordinary else iter(())
    for estimate, bound in sorted(
        islice(_near(part, ctx, found), _TRIED), key=lambda pair: pair[0].cost + length(pair[1]) / 20
    ):
        with suppress(Stuck):
            inner = ctx.assume(*conditions(estimate.fact))
            if (plan := estimate.proof(Goal(inner, estimate.fact))) is None:
                continue
            fact, own = Term(estimate.fact.op, (part, bound)), done(filled(plan, search))
            proof = having([*conditions(estimate.fact), (estimate.fact, own), *conditions(bound)], search)
            return fact, done(proof(Goal(ctx, fact)))
    raise Stuck(part)


def _near(part: Term, ctx: Context, estimates: Iterator[Estimate]) -> Iterator[tuple[Estimate, Term]]:
    points = sample(ctx)
    for estimate in islice(estimates, _SEEN):
        if not height(bound := simplified(estimate.fact.args[1], ctx, [part])) and plausible(ctx, estimate.fact):
            (value, error), estimated = points.number(part), points.values(bound)
            if not np.any((abs(estimated) > _LOOSEST * abs(value)) & (error < abs(value) / 10)):
                yield estimate, bound
