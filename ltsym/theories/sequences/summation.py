"""Summing a bound on each term, so that the differences in it telescope.

The terms s(t) of the claim's sums are bounded by some u(t), with a multiple of a hypothesis if need be. What u(t) reads
of the next index is a potential that it hands on; the rest is summed as it is. The sum's bound is shown by induction.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from ltsym.algebra.polynomials import by_powers, cancelled, grouped, sides
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Step
from ltsym.kernel.poly import NOUGHT, Atom, Poly, total
from ltsym.search.operators.descent import term_by_term
from ltsym.search.operators.forms import ground, new_variable
from ltsym.search.operators.ranges import restrictions
from ltsym.search.operators.reasons import method
from ltsym.search.operators.scalars import mentions_binder, unknowns
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import Prover, combination, proved, using
from ltsym.terms.build import ONE, add, eq, forall, gap, ge, le, member, over
from ltsym.terms.definedness import is_finite_range, literal
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, node, occurrences, var
from ltsym.theories.sequences.entries import Law, entries, laws, shifts, stepped, tidy, within
from ltsym.theories.sequences.induction import at_the_end
from ltsym.theories.sequences.invariants import index_for
from ltsym.theories.sequences.sizes import finished
from ltsym.theories.sequences.stepping import locally

TELESCOPING = method("telescoping")
_MAX_GUESSES = 6
_MAX_STRIDE = 2


def _later(ctx: Context, poly: Poly, t: Term, steps: int = 1) -> Poly:
    return ctx.normal(substitute(poly.term, {t: t + steps}))


def _moving(poly: Poly, t: Term) -> list[Atom]:
    return [a for a in poly.atoms if t in a.term.free and has_operators(a.term)]


def _ahead(ctx: Context, poly: Poly, t: Term) -> dict[Atom, int]:
    """The unknowns that are others of the polynomial at a later index, and how much later."""
    atoms, found = _moving(poly, t), {}
    for steps in range(1, _MAX_STRIDE + 1):
        for a in atoms:
            later = _later(ctx, Poly({((a, 1),): 1}), t, steps)
            found.update({b: steps for b in _moving(later, t) if b in atoms and b is not a and _is_like(a, b)})
    return found


def _is_like(a: Atom, b: Atom) -> bool:
    return a.op == b.op and a.term.op == b.term.op and a.term.free == b.term.free


def _handed_on(ctx: Context, u: Poly, t: Term) -> tuple[Poly, Poly]:
    """The terms of u(t) that the next ones are to cancel, and those in which nothing is read twice."""
    ahead = _ahead(ctx, u, t)
    behind = [
        a
        for a in _moving(u, t)
        if any(set(_moving(_later(ctx, Poly({((a, 1),): 1}), t, s), t)) & set(ahead) for s in (1, 2))
    ]
    carried, rest = [], []
    for m, c in u.terms.items():
        part, steps = Poly({m: c}), max([ahead.get(a, 0) for a, _ in m], default=0)
        carried += [_later(ctx, part, t, -back) for back in range(steps)]
        if not steps and not any(a in behind for a, _ in m):
            rest.append(part)
    return total(carried), total(rest)


def _said_of(ctx: Context, poly: Poly, t: Term) -> Iterator[tuple[Poly, bool]]:
    """What the hypotheses say is not negative, or is 0, and speaks of entries of the polynomial."""
    ours = shifts(ctx, poly.term, t)
    for law in laws(ctx):
        theirs = shifts(ctx, law.claim, law.variable)
        moves = [d - e for sequence in ours for d in ours[sequence] for e in theirs.get(sequence, [])]
        for place in [tidy(ctx, t + d) for d in dict.fromkeys(moves)] if law.claim.op != "ne" else ():
            if ctx.evident(member(place, law.indices)):
                yield ctx.normal(gap(law.at(place))), law.claim.op == "eq"


def _multipliers(ctx: Context, poly: Poly, known: Poly, t: Term) -> Iterator[Term]:
    """Multiples of what is known that cancel an unknown of the polynomial, at one index or over neighbouring ones."""
    ahead = _ahead(ctx, known, t)
    for a in [a for a in _moving(poly, t) if a in known.atoms]:
        ours, theirs = by_powers(poly, a), by_powers(known, a)
        for power in [power for power in ours if power and power in theirs]:
            twins = [b for b in _moving(known, t) if b is not a and _is_like(a, b) and (a in ahead or b in ahead)]
            whole = total([theirs[power], *[by_powers(known, b).get(power, NOUGHT) for b in twins]])
            for share in dict.fromkeys([whole, theirs[power]]):
                if share.terms and ctx.evident(node("ne", share.term, 0)):
                    yield cancelled(ctx, -ours[power].term / share.term).term


def _bounds(ctx: Context, s: Poly, t: Term, depth: int = 2) -> Iterator[Poly]:
    """Upper bounds on the term that have something to telescope."""
    others = []
    for known, is_equation in _said_of(ctx, s, t) if depth else ():
        for m in dict.fromkeys(_multipliers(ctx, s, known, t)) if len(_moving(known, t)) > 1 else ():
            if is_equation or ctx.evident(ge(m, 0)):
                others.append(cancelled(ctx, s.term + m * known.term))
    if _ahead(ctx, s, t):
        if not all(_moving(u, t) for u in others):  # the terms compare one by one
            return
        yield s
    yield from (u for u in others if _ahead(ctx, u, t))
    for u in [u for u in others if not _ahead(ctx, u, t)]:
        yield from _bounds(ctx, u, t, depth - 1)


def _potentials(search: Search, ctx: Context, u: Poly, t: Term, indices: Term) -> Iterator[tuple[Term, Term]]:
    """What is handed on, and the rest. If the weights differ from term to term, it is measured from a known bound."""
    if any(stepped(ctx, Poly({m: 1}).term, t) for m in u.terms):  # no term may read a sequence twice
        return
    carried, rest = _handed_on(ctx, u, t)
    options = [carried.term]
    for known, _ in _said_of(ctx, carried, t):
        if not _ahead(ctx, known, t) and set(_moving(known, t)) <= set(_ahead(ctx, u, t)):
            options += [-m * known.term for m in islice(_multipliers(ctx, carried, known, t), 1)]
    later = ctx.assume(ge(t, indices.args[0] + 1))
    for option in options:
        written = le(u.term - rest.term - option + substitute(option, {t: t - 1}), 0)
        signed = later.assume(*[fact.claim for fact in restrictions(Goal(later, written))])
        excess = signed.normal(gap(written))
        if not excess.terms or locally(search, Goal(signed, ge(excess.term, 0))):
            yield option, rest.term
        if not excess.terms:
            return


def _summed(goal: Goal, ctx: Context, t: Term, whole: Term, u: Poly, carried: Term, rest: Term) -> Term:
    """That the sum up to each index is at most its first term's share, what is handed on, and the sum of the rest."""
    low, _ = indices = whole.args[1].args
    k = index_for(goal.to(le(t, goal.claim.args[0] - goal.claim.args[1])))
    first = substitute(ctx.normal(u.term - carried - rest).term, {t: low})
    bound = add([first, substitute(carried, {t: k}), node("sum", t, node("range", low, k), rest)])
    relation = eq if goal.claim.op == "eq" else le
    return forall(k, node("range", *indices), relation(over(whole, low, k), bound))


def _sums(goal: Goal, t: Term) -> dict[Term, Term]:
    """For each range, the terms of the claim's sums over it, taken to the smaller side."""
    poly = goal.context.normal(gap(goal.claim))
    found: dict[Term, list[Term]] = {}
    for m, c in grouped(poly, lambda a: a.term.op == "sum" and is_finite_range(a.term.args[1])).items():
        if len(m) == 1 and m[0][1] == 1 and has_operators(whole := m[0][0].term):
            found.setdefault(whole.args[1], []).append(-c.term * body_at(whole, t))
    return {indices: add(parts) for indices, parts in found.items()}


def summations(search: Search, goal: Goal) -> Iterator[Move]:
    ctx = goal.context
    if goal.claim.op == "ne":
        return
    t = new_variable(var("t"), ctx, goal.claim)
    recursions = [law for law in laws(ctx) if stepped(ctx, law.claim, law.variable) or _has_running_sums(law)]
    for indices, term in _sums(goal, t).items():
        if recursions or stepped(ctx, term, t):
            inside = _inside(ctx, t, indices, term)
            whole = node("sum", t, indices, term)
            for u in islice(_bounds(inside, inside.normal(term), t), _MAX_GUESSES):
                for carried, rest in _potentials(search, inside, u, t, indices):
                    yield partial(_subtracted, search, goal, _summed(goal, inside, t, whole, u, carried, rest))
    for law in [law for law in recursions if is_finite_range(law.indices) and law.claim.op != "ne"]:
        if goal.claim.op != "eq" and any(sequence in goal.claim.free for sequence, _ in entries(law.claim)):
            yield from _whole_law(search, goal, t, law)


def known_terms(search: Search, goal: Goal) -> Iterator[Move]:
    """Sum what a hypothesis says of each term, where that has expectations or sums which a search would open first."""
    for law in laws(goal.context) if goal.claim.op in ("le", "eq") else ():
        unknown = unknowns(goal.context, law.claim)
        is_sign = any(literal(side) == 0 for side in law.claim.args) and len(unknown) == 1
        if (
            any(map(mentions_binder, unknown))
            and not is_sign
            and all(a.free <= goal.claim.free | {law.variable} for a in unknown)
        ):
            yield from term_by_term(search, goal, law.indices)


def _has_running_sums(law: Law) -> bool:
    return len({s.args[1] for s in occurrences(law.claim, ["sum"]) if law.variable in s.args[1].free}) > 1


def _inside(ctx: Context, t: Term, indices: Term, term: Term) -> Context:
    """With the signs of every sequence that a hypothesis speaks of."""
    return within(ctx, t, indices, term, *[law.at(t) for law in laws(ctx)])


def _subtracted(search: Search, goal: Goal, general: Term, go: Prover) -> Step | None:
    """Go on with the sums replaced by their bound."""
    if (fact := at_the_end(search, goal, general, go, TELESCOPING)) is None:
        return None
    ctx = goal.context
    sign = -ONE if goal.claim.op == "eq" else ONE  # the gap of an equation is its left side less its right
    large, small = sides(ctx, ctx.normal(gap(goal.claim) - sign * gap(fact.claim)))
    rest = proved(goal, node(goal.claim.op, small.term, large.term), partial(finished, search, go))
    return rest and combination(goal, (sign, fact), (sign, rest))


def _whole_law(search: Search, goal: Goal, t: Term, law: Law) -> Iterator[Move]:
    """Sum a hypothesis over all its range, where the claim speaks of the least of its terms, or of the last."""
    ctx = _inside(goal.context, t, law.indices, law.at(t))
    known = ctx.normal(gap(law.at(t)))
    carried, rest = _handed_on(ctx, known, t)
    least = [s for s in ground(goal.claim) if s.op == "inf" and s.args[1].op == "range"]
    for a in _moving(rest, t):
        if set(powers := by_powers(-rest, a)) - {0} != {max(powers)} or not carried.terms:
            continue
        size, weight = Poly({((a, max(powers)),): 1}).term, powers[max(powers)].term
        last = ctx.normal(substitute(size, {t: law.indices.args[1]}))
        small = [s for s in least if ctx.normal(body_at(s, t)).term is size]
        small += [last.term] if set(last.atoms) <= set(goal.context.normal(gap(goal.claim)).atoms) else []
        if small and ctx.evident(ge(weight, 0)):
            whole, u = node("sum", t, law.indices, weight * size), ctx.normal(weight * size + known.term)
            below = le(node("sum", t, law.indices, weight) * small[0], whole)
            for parts in _potentials(search, ctx, u, t, law.indices):
                yield partial(_with_least, search, goal, _summed(goal, ctx, t, whole, u, *parts), below)


def _with_least(search: Search, goal: Goal, general: Term, below: Term, go: Prover) -> Step | None:
    fact = at_the_end(search, goal, general, go, TELESCOPING)
    least = fact and proved(goal, below, go)
    if not (fact and least):
        return None
    joined = proved(goal, le(below.args[0], fact.claim.args[1]), lambda g: combination(g, (ONE, fact), (ONE, least)))
    return joined and using(goal, [joined], lambda g: locally(search, g, [joined.claim]) or go(g))
