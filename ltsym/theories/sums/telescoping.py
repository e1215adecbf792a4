"""Sums that telescope, exactly or after each term is bounded by a step of an integral or a geometric series."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

from ltsym.algebra.antiderivatives import antiderivative, antidifference, gosper
from ltsym.algebra.polynomials import at
from ltsym.algebra.round_numbers import estimate, roundest
from ltsym.kernel.binders import height
from ltsym.kernel.calculus import derivative, is_smooth
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal
from ltsym.kernel.poly import is_zero
from ltsym.models.sampling import plausible
from ltsym.search.estimates import Estimate
from ltsym.search.plans import (
    KEY_STEP,
    TELESCOPES,
    Comparison,
    Plan,
    Then,
    both_ways,
    by,
    chained,
    conclusion,
    having,
    instance,
    left_open,
    new_variable,
    restated,
)
from ltsym.terms.build import ZERO, all_of, eq, ge, gt, integer, le, lt, over
from ltsym.terms.definedness import is_infinite
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, node
from ltsym.theories.arithmetic.integers import inductively, split_at
from ltsym.theories.calculus.limits import limit_at


def telescoping(view: Comparison, whole: Term, upper: bool | None) -> Iterator[Estimate]:
    goal, (low, high) = view.goal, whole.args[1].args
    for cost, k, primitive, op, head in _primitives(goal, whole, upper):
        middle = view.ctx.normal(low + (head - 1)).term
        rest = over(whole, low, middle) - substitute(primitive, {k: middle})
        if is_infinite(high):
            if (end := limit_at(view.ctx, primitive, k, None, 1) or (ZERO if op == "le" else None)) is not None:
                value = view.ctx.normal(rest + end).term
                yield Estimate(cost, node(op, whole, value), partial(_series, k, primitive, middle, rest, end))
        elif plausible(view.ctx, ge(high, middle)):
            fact = node(op, whole, rest + substitute(primitive, {k: high}))
            yield Estimate(cost, fact, partial(_telescoped, k, primitive, middle))
        elif op == "le":
            fact = le(whole, rest + substitute(primitive, {k: high + head}))
            yield Estimate(cost, fact, partial(_lengthened, head, partial(_telescoped, k, primitive, middle)))


def reduced(goal: Goal, whole: Term) -> Iterator[Estimate]:
    """A polynomial factor of the terms can often be traded for a constant and something that telescopes."""
    ctx, k, (low, high) = goal.context, new_variable(goal, "kjm"), whole.args[1].args
    inside = ctx.assume(integer(k), le(low, k), le(k, high - 1))
    primitive, rest = gosper(inside, inside.normal(body_at(whole, k)), k)
    if primitive.terms and not is_zero(rest) and plausible(ctx, le(low, high)):
        difference, simpler = (node("sum", k, whole.args[1], f) for f in (body_at(whole, k) - rest.term, rest.term))
        value = (
            over(difference, low, low) - substitute(primitive.term, {k: low}) + substitute(primitive.term, {k: high})
        )
        proof = partial(restated, claim=eq(difference, value), then=partial(_telescoped, k, primitive.term, low))
        yield Estimate(0.3, eq(whole, value + simpler), proof, "by summation by parts,")


def _primitives(goal: Goal, whole: Term, upper: bool | None) -> Iterator[tuple[float, Term, Term, str, int]]:
    """An F such that each term after the first few compares with F(k) - F(k - 1), as the operator says."""
    ctx, k, low = goal.context, new_variable(goal, "kjm"), whole.args[1].args[0]
    f, high = body_at(whole, k), whole.args[1].args[1]
    within = [] if is_infinite(high) or high.free.isdisjoint(f.free) else [le(k, high)]

    def after(head: int) -> Context:
        plain = [h for h in ctx.hypotheses if not height(h)]  # which are quick to sample
        return ctx.root.assume(*plain, integer(k), ge(k, low + head), *within)

    def usable(primitive: Term, op: str, head: int) -> bool:
        step = primitive - substitute(primitive, {k: k - 1})
        return at(ctx, primitive, k, low + (head - 1)) is not None and plausible(after(head), node(op, f, step))

    if (exact := antidifference(after(1), f, k)) is not None:
        for head in [head for head in (0, 1) if usable(exact, "eq", head)][:1]:
            yield 0.1, k, exact, "eq", head
            return
    if upper is None:
        return
    op, smooth = "le" if upper else "ge", antiderivative(ctx.assume(gt(k, low)), f, k)
    for head in (0, 1, 2, 4, 12, 40):
        shifted = [substitute(smooth, {k: k + s}) if s else smooth for s in (0, 1, Fraction(1, 2))] if smooth else []
        for primitive in shifted + (_geometric(ctx, f, k, low + head) if upper else []):
            if usable(primitive, op, head):
                yield 0.2 + min(head, 12) / 20 + 0.7 * (primitive in shifted[2:]), k, primitive, op, head


def _geometric(ctx: Context, f: Term, k: Term, first: Term) -> list[Term]:
    """If later terms fall at least by the ratio r, each is at most r/(1 - r) times what it falls short of the last."""
    ratio = at(ctx, f / substitute(f, {k: k - 1}), k, first)
    if ratio is None or not plausible(ctx, all_of([lt(0, ratio.term), lt(ratio.term, 1)])):
        return []
    if ratio.term.free:
        return [-ratio.term / (1 - ratio.term) * f]
    r = estimate(ratio.term)
    return [-roundest(r / (1 - r) * Fraction(1001, 1000), r / (1 - r) * Fraction(21, 20)) * f]


def _telescoped(k: Term, primitive: Term, middle: Term, goal: Goal) -> Plan:
    """The goal compares a sum with its terms up to `middle` plus F(high) - F(middle). By induction on `high`."""
    ctx, (whole, bound), op = goal.context, goal.claim.args, goal.claim.op
    low, high = whole.args[1].args
    n = new_variable(goal, "NMK", k)
    claim = node(op, over(whole, low, n), bound.args[0] + substitute(primitive, {k: n}))
    last = node(op, body_at(whole, n + 1), substitute(primitive, {k: n + 1}) - substitute(primitive, {k: n}))

    def added(g: Goal) -> Plan:
        return chained(
            g,
            [(claim, left_open), (last, partial(_one_term, n, primitive, k))],
            KEY_STEP + "by the induction hypothesis",
        )

    def general(g: Goal) -> Plan:
        return inductively(g, n, middle, partial(split_at, over(whole, low, n + 1), n, added))

    within = [] if high.free.isdisjoint(whole.args[2].free) else [le(n, high)]
    return instance(goal, [*ctx.hypotheses, integer(n), ge(n, middle), *within], claim, {n: high}, general, TELESCOPES)


def _one_term(n: Term, primitive: Term, k: Term, goal: Goal) -> Plan:
    """If the terms are F', the mean value theorem compares one with a step of F, and only monotonicity is left."""
    ctx, y = goal.context, new_variable(goal, "yxu", k)
    kept = [h for h in ctx.hypotheses if not height(h)]
    term = goal.claim.args[0]
    for fixed, moving in ((n + 1, n), (n, n + 1)) if goal.claim.op != "eq" and is_smooth(primitive, k) else ():
        logs = sum(a.op == "log" for a in ctx.normal(term).atoms)
        if logs and is_zero(ctx.normal(substitute(derivative(primitive, k), {k: fixed}) - term)):
            step = substitute(primitive, {k: y}) - substitute(primitive, {k: fixed})
            sides = (term * (y - fixed), step) if moving is not n else (term * (fixed - y), -step)
            general = [*kept, le(n, y), le(y, n + 1)]
            return instance(goal, general, node(goal.claim.op, *sides), {y: moving}, note="by the mean value theorem")
    return instance(goal, kept, goal.claim, {})


def _lengthened(more: int, then: Then, goal: Goal) -> Plan:
    """More terms that are not negative only add to a sum."""
    whole, bound = goal.claim.args
    low, high = whole.args[1].args
    longer = over(whole, low, high + more)
    return chained(goal, [(le(whole, longer), partial(split_at, longer, high, left_open)), (le(longer, bound), then)])


def _series(k: Term, primitive: Term, middle: Term, rest: Term, end: Term, goal: Goal) -> Plan:
    """The same for a series, whose partial sums are compared."""
    series, value = goal.claim.args
    if goal.claim.op == "eq":
        again = partial(_series, k, primitive, middle, rest, end)
        return both_ways(goal, again, lambda g: restated(g, ge(series, value), again))
    if goal.claim.op == "le":
        return having(goal, conclusion("series_above", series, value), lambda g: by(g, "series_above", series, value))
    z = new_variable(goal, "zw", k)
    bound = node("tends", node("lambda", z, rest + substitute(primitive, {k: 1 / z})), value)
    return restated(goal, le(value, series), lambda g: by(g, "series_below", series, bound))


def series_bounds(goal: Goal, series: Term) -> Iterator[Term]:
    """Likely bounds on all the partial sums."""
    ctx, low = goal.context, series.args[1].args[0]
    for _, k, primitive, _, head in islice(_primitives(goal, series, True), 3):
        middle = ctx.normal(low + (head - 1)).term
        end = limit_at(ctx, primitive, k, None, 1) or ZERO
        yield ctx.normal(over(series, low, middle) - substitute(primitive, {k: middle}) + end).term
