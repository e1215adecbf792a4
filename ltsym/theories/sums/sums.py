"""Sums, series and products over ranges of integers: which estimates to try, and comparing term by term."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ltsym.algebra.polynomials import by_powers, cancelled, outer_terms
from ltsym.kernel.goals import Goal
from ltsym.kernel.poly import single
from ltsym.models.sampling import plausible
from ltsym.search.estimates import Estimate, estimating
from ltsym.search.plans import (
    SUMMARY,
    Comparison,
    Moves,
    Plan,
    Then,
    by,
    chained,
    conclusion,
    instance,
    left_open,
    new_variable,
    quoted,
    quoting,
    restated,
)
from ltsym.terms.build import ONE, ZERO, add, eq, exp, ge, gt, integer, le, log, lt, over
from ltsym.terms.definedness import is_finite_range, is_infinite
from ltsym.terms.substitution import alike, body_at, substitute
from ltsym.terms.tree import Term, lift, node
from ltsym.theories.arithmetic.integers import inductively, peeled, split_at
from ltsym.theories.sums.binomials import binomial_estimates, recognised
from ltsym.theories.sums.telescoping import reduced, series_bounds, telescoping
from ltsym.theories.sums.values import closed_forms


def sums(view: Comparison) -> Moves:
    return estimating(view, ["sum"], _estimates)


def _estimates(view: Comparison, whole: Term, upper: bool | None) -> Iterator[Estimate]:
    if whole.args[1].op == "range" and not is_infinite(whole.args[1].args[0]):
        if finite := is_finite_range(whole.args[1]):
            yield from binomial_estimates(view, whole, whole, upper)
            yield from recognised(view.goal, whole)
        yield from _classical(view.goal, whole, upper)
        yield from () if finite else closed_forms(view.goal, whole)
        yield from telescoping(view, whole, upper)
        yield from reduced(view.goal, whole) if finite else ()


def products(view: Comparison) -> Moves:
    """A product is the exponential of the sum of logarithms, which is at most that of the factors less 1."""

    def as_sums(_: Comparison, whole: Term, upper: bool | None) -> Iterator[Estimate]:
        k, domain, f = whole.args
        if is_finite_range(domain):
            yield from (
                [Estimate(0.3, le(whole, exp(node("sum", k, domain, f - 1))), _factor_by_factor)] if upper else []
            )
            yield Estimate(0.5, eq(whole, exp(node("sum", k, domain, log(f)))), _factor_by_factor)

    return estimating(view, ["prod"], as_sums)


def _factor_by_factor(goal: Goal) -> Plan:
    (low, high), n = goal.claim.args[0].args[1].args, new_variable(goal, "NMK")
    whole, total = goal.claim.args[0], goal.claim.args[1].args[0]
    claim = node(goal.claim.op, over(whole, low, n), exp(over(total, low, n)))
    given = [*goal.context.hypotheses, integer(n), ge(n, low - 1), le(n, high)]
    inductive = partial(inductively, n=n, start=low - 1, step=partial(peeled, n, claim, left_open))
    return instance(goal, given, claim, {n: high}, inductive, SUMMARY + "by induction, factor by factor")


def convergence(goal: Goal) -> Moves:
    series = goal.claim.args[0]
    if series.args[1].op == "range" and [is_infinite(end) for end in series.args[1].args] == [False, True]:
        for known in [*_classical(goal, series, None), *closed_forms(goal, series)]:
            yield 0.1, known.proof(goal)
        for bound in series_bounds(goal, series):
            yield 0.1, quoting(goal, "series_above", series, bound)


def _classical(goal: Goal, whole: Term, upper: bool | None) -> Iterator[Estimate]:
    """A multiple of a series whose value is cited, or of a part of it."""
    ctx, k, (low, high) = goal.context, new_variable(goal, "kjm"), whole.args[1].args
    f = body_at(whole, k)
    inside = ctx.assume(integer(k), ge(k, low))
    bases = [t.args[0] for t in outer_terms(f, ["pow"]) if t.args[1] is k]
    if any(outer_terms(f, ["factorial"])):
        bases.append(cancelled(inside, substitute(f, {k: k + 1}) * (k + 1) / f).term)
    axioms: list[tuple[Any, ...]] = [("basel",), *[("exponential_series", x) for x in bases if k not in x.free]]
    for axiom in axioms:
        series, value = conclusion(*axiom).args[1].args
        c = cancelled(inside, f / body_at(series, k)).term if not alike(f, body_at(series, k)) else ONE
        if k in c.free or ctx.normal(low - series.args[1].args[0]).terms:
            continue
        if is_infinite(high):
            scaled = partial(quoted, ("constant_factor", whole, c, series), left_open)
            yield Estimate(0.2, eq(whole, c * value), partial(quoted, axiom, scaled))
        elif upper:
            part = partial(quoted, ("partial_sum", series, high), left_open)
            yield Estimate(0.5, le(whole, c * value), partial(quoted, axiom, part))


def termwise(view: Comparison) -> Moves:
    """Write the whole gap as one sum, and look at its terms."""
    k = new_variable(view.goal, "kji")
    found = [a for a in view.poly.atoms if a.term.op == "sum" and a.op == "opaque"]
    domains = list(dict.fromkeys(a.term.args[1] for a in found))
    if not found or not all(map(is_finite_range, domains)):
        return
    if len(domains) > 1:
        yield from _aligned(view, [a.term for a in found])
        return
    rest, terms = view.poly, []
    for a in found:
        if set(powers := by_powers(view.poly, a)) - {0} != {1} or any(b in found for b in powers[1].atoms):
            return
        rest -= powers[1] * single(a)
        terms.append(powers[1].term * body_at(a.term, k))
    low, high = domains[0].args
    zero = node("sum", k, domains[0], ZERO)
    count = high - low + 1
    for spread in (True, False) if rest.terms else (False,):
        whole = node("sum", k, domains[0], add([*terms, *([rest.term / count] if spread else [])]))
        rule, relation = ("equal_terms", eq) if view.is_equation else ("smaller_terms", le)
        links: list[tuple[Term, Then]] = [(relation(zero, whole), lambda g: by(g, rule, zero, whole))]  # noqa: B023
        if view.is_equation:
            links = [(eq(whole, zero), lambda g: by(g, rule, whole, zero))]  # noqa: B023
        yield 0.3, chained(view.goal, links + ([(view.about(rest.term), left_open)] if not spread else []))


def _aligned(view: Comparison, found: list[Term]) -> Moves:
    """Bring sums to a common range: shift or reverse an index, or split off the terms by which they differ."""
    ctx, claim = view.ctx, view.about(view.poly.term)
    for one in found:
        for other in found:
            (a, b), (c, d) = (map(ctx.normal, t.args[1].args) for t in (one, other))
            if one.args[1] is other.args[1]:
                continue
            if a - c == b - d:
                yield 0.3, restated(view.goal, claim, partial(_reindexed, one, ONE, (a - c).term))
            elif b != d and plausible(ctx, gt(b.term, d.term)):
                yield 0.3, restated(view.goal, claim, partial(split_at, one, d.term, left_open))
            elif b == d and plausible(ctx, lt(a.term, c.term)):
                yield 0.3, restated(view.goal, claim, partial(split_at, one, c.term - 1, left_open))


def _reindexed(whole: Term, way: Term, shift: Term, goal: Goal) -> Plan:
    new = conclusion("reindex", whole, way, shift).args[1]
    return by(
        goal, "rewrite", whole, new, note="change the index", then={0: lambda g: by(g, "reindex", whole, way, shift)}
    )


def reversal(view: Comparison) -> Moves:
    """Count from the other end, if the terms mention it."""
    for whole in outer_terms(view.goal.claim, ["sum"]):
        if is_finite_range(whole.args[1]) and not whole.args[1].args[1].free.isdisjoint(whole.args[2].free):
            low, high = whole.args[1].args
            new = conclusion("reindex", whole, lift(-1), low + high).args[1]
            if view.ctx.normal(new).term.size < view.ctx.normal(whole).term.size:
                yield 0.1, _reindexed(whole, lift(-1), low + high, view.goal)
