"""Bounding a sum by a bound on each of its terms, where that is what lets a function of it be compared."""

from collections.abc import Iterator, Sequence
from functools import partial

from ltsym.algebra.antiderivatives import antiderivative
from ltsym.algebra.polynomials import at, cancelled
from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.descent import termwise
from ltsym.search.operators.estimates import estimated
from ltsym.search.operators.forms import ground, new_variable, oriented, polarities
from ltsym.search.operators.reasons import method
from ltsym.search.operators.scalars import ROUNDS, instance
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Known, Prover, apply, evident, noted, proved, using
from ltsym.terms.build import ONE, all_of, ge, gt, integer, le, over
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import alike, body_at, substitute
from ltsym.terms.tree import Term, node, occurrences, var
from ltsym.theories.sequences.entries import laws, tidy, totals
from ltsym.theories.sequences.stepping import locally

INTEGRAL = method("comparison with an integral")


def _largest(search: Search, goal: Goal, total: Term) -> Known | None:
    """A sum is at most the number of its terms times a bound on each, where the hypotheses or the claim suggest one."""
    ctx, indices = goal.context, total.args[1]
    t = new_variable(total.args[0], ctx, goal.claim)
    term = body_at(total, t)
    sizes = [{part: ONE} for part in occurrences(term, ["indicator"])]
    sizes += [{body_at(s, t): s} for s in ground(goal.claim) if s.op in ("sup", "inf") and alike(s.args[1], indices)]
    for law in [law for law in laws(ctx) if law.claim.op in ("le", "lt", "ge", "gt")]:
        small, large = oriented(law.at(t)).args
        if t in small.free and t not in large.free:
            inside = small.args[0] if small.op in ("abs", "sqrt") else small
            sizes += [{small: large}, {inside: large**2 if small.op == "sqrt" else large}]
    low, high = indices.args
    for size in dict.fromkeys(substitute(term, values) for values in sizes):
        bound = le(total, tidy(ctx, high - low + 1) * size)
        if t not in size.free and (fact := proved(goal, bound, partial(search.side, choices=1))):
            return fact
    return None


def by_sizes(search: Search, goal: Goal, known: Sequence[Term] = ()) -> Step | None:
    sums = [total for total in totals(all_of([goal.claim, *known])) if total.op == "sum" and has_operators(total)]
    facts = [fact for total in sums if (fact := _largest(search, goal, total))]
    known = [*known, *[fact.claim for fact in facts]]
    return using(goal, facts, partial(locally, search, known=known)) if facts else None


def finished(search: Search, go: Prover, goal: Goal) -> Step | None:
    """What is left once a sum has been replaced."""
    return evident(goal) or locally(search, goal) or by_sizes(search, goal) or go(goal)


def sizes(search: Search, goal: Goal) -> Iterator[Move]:
    if goal.claim.op in ("le", "lt") and any(t.op == "log" and totals(t) for t in ground(goal.claim)):
        yield lambda go: by_sizes(search, goal)


def _counted(search: Search, goal: Goal, whole: Term, inner: Term, i: Term) -> Known | None:
    """With an integral for the inner sum, whose terms are plain numbers and whose end is an entry."""
    ctx, (s, indices, term) = goal.context, inner.args
    low, end = indices.args
    n = new_variable(var("n"), ctx, goal.claim, i, s)
    if (primitive := antiderivative(ctx.assume(gt(s, 0)), term, s)) is None:
        return None
    primitive = cancelled(ctx.assume(gt(s, 0)), primitive).term
    before = at(ctx, primitive, s, low - 1)
    start = before.term if before is not None else substitute(primitive - term, {s: low})
    bound = substitute(primitive, {s: n}) - start
    given = [h for h in ctx.hypotheses if not has_operators(h) and h.free and h.free <= term.free]
    given += [integer(n), ge(n, low - 1 if before is not None else low)]

    def each(g: Goal) -> Step | None:
        def shown(h: Goal) -> Step | None:
            return instance(h, given, le(over(inner, low, n), bound), {n: end}, search.side, ROUNDS[1])

        fact = proved(g, le(inner, substitute(bound, {n: end})), shown)
        return fact and using(g, [fact], partial(locally, search, known=[fact.claim]))

    larger = node("sum", i, whole.args[1], substitute(body_at(whole, i), {inner: substitute(bound, {n: end})}))
    return termwise(goal, "le", whole, larger, lambda g: noted(apply(g, "fix", [i], each), INTEGRAL), evident)


def counts(search: Search, goal: Goal) -> Iterator[Move]:
    """Sums over the visits to each arm or state."""
    for whole in [total for total in totals(goal.claim) if total.op == "sum" and totals(total.args[2])]:
        i = new_variable(whole.args[0], goal.context, goal.claim)
        for inner in totals(body_at(whole, i)):
            is_count = inner.op == "sum" and has_operators(inner.args[1].args[1]) and not has_operators(inner.args[2])
            if is_count and polarities(goal.context, goal.claim).get(whole) == -1:
                yield partial(estimated, search, goal, whole, partial(_counted, search, goal, whole, inner, i))
