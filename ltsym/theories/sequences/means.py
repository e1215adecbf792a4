"""Products and logarithms of n terms: the inequality of the means, and the tangents of log-sum-exp."""

from collections.abc import Iterator
from functools import partial

from ltsym.algebra.polynomials import by_powers, grouped
from ltsym.kernel.goals import Goal, Step
from ltsym.kernel.poly import Poly, lone_atom
from ltsym.search.operators.descent import termwise
from ltsym.search.operators.estimates import Estimate, estimated
from ltsym.search.operators.forms import ground, new_variable, polarities
from ltsym.search.operators.reasons import method, named
from ltsym.search.operators.scalars import unknowns
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Known, Prover, apply, evident, from_equivalent, noted, proved, using
from ltsym.terms.build import ONE, ZERO, add, eq, exp, forall, gap, ge, gt, is_comparison, le, log, over
from ltsym.terms.definedness import is_finite_range
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import alike, body_at
from ltsym.terms.tree import Term, mentions, node, var
from ltsym.theories.sequences.entries import tidy, totals, within
from ltsym.theories.sequences.induction import at_the_end
from ltsym.theories.sequences.invariants import index_for
from ltsym.theories.sequences.sizes import finished
from ltsym.theories.sequences.stepping import locally

AM_GM = named("the inequality of the means")
TANGENT = named("the tangent of the logarithm")


def _below_the_mean(search: Search, goal: Goal, product: Term) -> Known | None:
    """Each factor x is at most m·exp(x/m - 1), where m is their mean. If that is 0, so is the first factor."""
    i, indices, factor = product.args
    low, high = indices.args
    k, total, count = index_for(goal), node("sum", i, indices, factor), tidy(goal.context, high - low + 1)
    mean, so_far, steps = total / count, over(product, low, k), k - low + 1

    def from_invariant(bound: Term, g: Goal) -> Step | None:
        fact = at_the_end(search, g, forall(k, indices, le(so_far, bound)), evident, AM_GM)
        return fact and using(g, [fact], lambda h: evident(h) or locally(search, h, [fact.claim]))

    def vanishing(g: Goal) -> Step | None:
        first = proved(g, le(body_at(product, low), total), search.side)
        return first and using(g, [first], partial(from_invariant, ZERO))

    def either(g: Goal) -> Step | None:
        positive = partial(from_invariant, mean**steps * exp(over(total, low, k) / mean - steps))
        return (
            positive(g) if g.context.evident(gt(total, 0)) else apply(g, "cases", [gt(total, 0)], positive, vanishing)
        )

    return proved(goal, le(product, mean**count), either)


def _as_exponential(search: Search, goal: Goal, product: Term) -> Known | None:
    i, indices, factor = product.args
    k = index_for(goal)
    so_far = node("range", indices.args[0], k)
    same = eq(node("prod", i, so_far, factor), exp(node("sum", i, so_far, log(factor))))
    return at_the_end(search, goal, forall(k, indices, same), evident, method("taking logarithms"))


def products(search: Search, goal: Goal) -> Iterator[Move]:
    ctx = goal.context
    for product in [total for total in totals(goal.claim) if total.op == "prod" and has_operators(total)]:
        if goal.claim.op == "eq" and product.body.op in ("E", "Pr"):  # that is a matter of independence
            continue
        i = new_variable(product.args[0], ctx, goal.claim)
        factor = body_at(product, i)
        inside = within(ctx, i, product.args[1], factor)
        estimates = []
        if inside.evident(ge(factor, 0)) and polarities(ctx, goal.claim).get(product, 1) <= 0:
            estimates.append(partial(_below_the_mean, search, goal, product))
        if inside.evident(gt(factor, 0)) and mentions(goal.claim, ("log", "exp", "pow")):
            estimates.append(partial(_as_exponential, search, goal, product))
        for estimate in estimates:
            yield partial(_bounding, search, goal, product, estimate)


def _bounding(search: Search, goal: Goal, old: Term, estimate: Estimate, go: Prover) -> Step | None:
    if (fact := estimate()) is None:
        return None
    at_once = using(goal, [fact], lambda g: locally(search, g, [fact.claim]))
    return at_once or estimated(search, goal, old, lambda: fact, partial(finished, search, go))


def _is_sum(term: Term) -> bool:
    return term.op == "sum" and is_finite_range(term.args[1]) and has_operators(term)


def logarithms(search: Search, goal: Goal) -> Iterator[Move]:
    """A logarithm of a sum is bounded by its tangent at 1, or else through the tangents of its terms' logarithms."""
    ctx = goal.context
    small, large = goal.claim.args
    if goal.claim.op == "le" and small.op == "exp" and totals(small) and large.op == "sum":
        yield partial(_in_logarithms, search, goal)
    if goal.claim.op != "le" or not any(t.op == "log" and totals(t) for t in ground(goal.claim)):
        return
    poly = ctx.normal(gap(goal.claim))
    for a in [a for a in poly.atoms if a.op == "log" and (b := lone_atom(a.parts[0])) and _is_sum(b.term)]:
        whole, powers = a.parts[0].term, by_powers(poly, a)
        if set(powers) - {0} == {1} and ctx.evident(gt(powers[1].term, 0)):
            for weights in _weights(goal, poly, whole):
                yield partial(_term_by_term, search, goal, whole, powers[1].term, weights)
    for t, polarity in polarities(ctx, goal.claim).items():
        if t.op == "log" and polarity < 0 and totals(t) and len(totals(goal.claim)) > 1:
            tangent = partial(proved, goal, le(t, t.args[0] - 1), lambda g: noted(search.side(g), TANGENT))
            yield partial(estimated, search, goal, t, tangent)


def _in_logarithms(search: Search, goal: Goal, go: Prover) -> Step | None:
    small, large = goal.claim.args
    fact = proved(goal, le(small.args[0], log(large)), go) if goal.context.evident(gt(large, 0)) else None
    return fact and using(goal, [fact], partial(locally, search, known=[fact.claim]))


def _weights(goal: Goal, poly: Poly, whole: Term) -> list[Term]:
    """Other sums over its range whose value is known, or that the claim takes a function of; and that of ones."""
    ctx = goal.context
    known = [t for h in ctx.hypotheses if h.op == "eq" and is_comparison(h) for t in unknowns(ctx, h)]
    inner = [b.term for a in poly.atoms for part in a.parts for b in part.atoms]
    others = [t for t in dict.fromkeys(known + inner) if _is_sum(t) and alike(t.args[1], whole.args[1])]
    return [t for t in others if t is not whole and ctx.evident(ge(t, 0))] + [node("sum", *whole.args[:2], ONE)]


def _term_by_term(search: Search, goal: Goal, whole: Term, size: Term, weights: Term, go: Prover) -> Step | None:
    """Share out what is not a sum by the weights, and add the difference of two distributions, which sums to 0."""
    ctx, indices = goal.context, whole.args[1]
    i = new_variable(var("i"), ctx, goal.claim)
    share, terms = body_at(weights, i) / weights, []
    for m, c in grouped(ctx.normal(gap(goal.claim)), lambda a: _is_sum(a.term) and a.term.args[1] is indices).items():
        is_linear = len(m) == 1 and m[0][1] == 1
        terms.append(c.term * (body_at(m[0][0].term, i) if is_linear else Poly({m: 1}).term * share))
    each = add([*terms, size * (body_at(whole, i) / whole - share)])

    def inside(g: Goal) -> Step | None:
        return apply(g, "fix", [i], partial(locally, search))

    fact = termwise(goal, "le", node("sum", i, indices, ZERO), node("sum", i, indices, each), inside, evident)
    return noted(from_equivalent(goal, fact), TANGENT)
