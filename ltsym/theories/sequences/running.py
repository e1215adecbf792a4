"""Sums whose terms hold running sums: comparing them with an integral, and changing the order of summation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ltsym.algebra.antiderivatives import antiderivative
from ltsym.algebra.polynomials import at, cancelled, grouped
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.estimates import estimated
from ltsym.search.operators.forms import ground, new_variable, polarities
from ltsym.search.operators.reasons import method
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Prover, evident
from ltsym.terms.build import eq, forall, gt, le, member, over
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, node, var
from ltsym.theories.sequences.entries import instances, laws, offset, tidy, totals
from ltsym.theories.sequences.induction import at_the_end
from ltsym.theories.sequences.invariants import index_for
from ltsym.theories.sequences.sizes import INTEGRAL, finished
from ltsym.theories.sequences.solutions import recursions

SWAP = method("changing the order of summation")


def _running(ctx: Context, term: Term, t: Term) -> list[tuple[Term, int]]:
    """The sums in the term that end near t, and how far from it."""
    ends = {total: offset(ctx, total.args[1].args[1], t) for total in totals(term) if total.op == "sum"}
    return [(total, int(end)) for total, end in ends.items() if end is not None and t not in total.args[1].args[0].free]


class _Running(NamedTuple):
    """A running sum in a term at t: what it gains at t, how far it lags, and its value at any index."""

    term: Term
    gain: Term
    lag: int
    value: Callable[[Term], Term]


def _accumulated(ctx: Context, term: Term, t: Term) -> Iterator[_Running]:
    """It is written out, or has a name and a recursion."""
    for total, lag in _running(ctx, term, t):
        yield _Running(total, body_at(total, t), lag, partial(over, total, total.args[1].args[0]))
    for recursion in [r for law in laws(ctx) if law.claim.op == "eq" for r in recursions(ctx, law)]:
        gain = ctx.normal(substitute(recursion.step - recursion.y, {recursion.t: t - 1})).term
        for entry in [
            s for s in ground(term) if s.args[:1] == recursion.entry.args[:1] and recursion.y not in gain.free
        ]:
            if (distance := offset(ctx, entry.args[-1], t)) is not None:
                yield _Running(entry, gain, int(distance), recursion.at)


def _rate(ctx: Context, term: Term, running: _Running, t: Term, y: Term) -> Term | None:
    """The f for which the term is f of the running sum, times what that sum gains at t."""
    ours, gain = (
        grouped(ctx.normal(part), lambda a: t in a.term.free)
        for part in (substitute(term, {running.term: y}), running.gain)
    )
    if ours.keys() != gain.keys() or not gain:
        return None
    rates = {cancelled(ctx, ours[m].term / gain[m].term).term for m in gain}
    return rates.pop() if len(rates) == 1 else None


def _integrals(goal: Goal, whole: Term, k: Term, upper: bool) -> Iterator[Term]:
    """Bounds on the sum up to k. A term is a step of an integral, or at most two if its sum lags by one."""
    t = new_variable(var("t"), goal.context, goal.claim, k)
    y = new_variable(var("y"), goal.context, goal.claim, k, t)
    ctx, low = goal.context.assume(gt(y, 0), member(t, whole.args[1])), whole.args[1].args[0]
    for running in _accumulated(ctx, body_at(whole, t), t):
        rate, lag = _rate(ctx, body_at(whole, t), running, t, y), running.lag
        if lag not in (0, -1) or rate is None or (primitive := antiderivative(ctx, rate, y)) is None:
            continue
        before, first, last = map(running.value, (tidy(ctx, low - 1), low, k))
        primitive = cancelled(ctx, primitive).term
        reached = substitute(primitive, {y: last})
        start = at(ctx.assume(*[fact.claim for fact in instances(ctx, [before])]), primitive, y, before)
        for factor in (1, 2) if upper and lag else (1,):
            if start is not None:
                yield reached - start.term if factor == 1 else factor * (reached - start.term)
            elif factor == 1:
                yield body_at(whole, low) + reached - substitute(primitive, {y: first})


def _replaced(search: Search, goal: Goal, whole: Term, general: Term, note: str) -> Move:
    def move(go: Prover) -> Step | None:
        estimate = partial(at_the_end, search, goal, general, evident, note)
        return estimated(search, goal, whole, estimate, partial(finished, search, go))

    return move


def self_normalised(search: Search, goal: Goal) -> Iterator[Move]:
    places = polarities(goal.context, goal.claim)
    for whole in [total for total in totals(goal.claim) if total.op == "sum" and places.get(total)]:
        if has_operators(whole) and (totals(whole.args[2]) or any(law.claim.op == "eq" for law in laws(goal.context))):
            k, upper = index_for(goal), places[whole] < 0
            so_far = over(whole, whole.args[1].args[0], k)
            for bound in _integrals(goal, whole, k, upper):
                claim = le(so_far, bound) if upper else le(bound, so_far)
                yield _replaced(search, goal, whole, forall(k, whole.args[1], claim), INTEGRAL)


def swaps(search: Search, goal: Goal) -> Iterator[Move]:
    """A sum over the pairs s ≤ t may run over s first."""
    ctx = goal.context
    for whole in [total for total in totals(goal.claim) if total.op == "sum" and totals(total.args[2])]:
        k, low = index_for(goal), whole.args[1].args[0]
        t = new_variable(whole.args[0], ctx, goal.claim, k)
        term = body_at(whole, t)
        for inner, lag in _running(ctx, term, t)[:1]:
            s, first = new_variable(inner.args[0], ctx, goal.claim, k, t), inner.args[1].args[0]
            weight = substitute(term, {inner: body_at(inner, s)})
            is_linear = ctx.assume(member(t, whole.args[1])).evident(eq(term, node("sum", s, inner.args[1], weight)))
            if is_linear and ctx.evident(le(low + lag, first)):
                later = node("sum", t, node("range", tidy(ctx, s - lag), k), weight)
                swapped = node("sum", s, node("range", first, tidy(ctx, k + lag)), later)
                yield _replaced(search, goal, whole, forall(k, whole.args[1], eq(over(whole, low, k), swapped)), SWAP)
