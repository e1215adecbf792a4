"""Replacing one operator of a comparison by something equal to it, or by a bound in the right direction."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators import convexity, laws
from ltsym.search.operators.descent import termwise
from ltsym.search.operators.extremes import turning_points
from ltsym.search.operators.forms import (
    entries_of,
    equal,
    factors,
    ground,
    is_square,
    oriented,
    polarities,
    replaced,
    sides,
    strands,
)
from ltsym.search.operators.knowledge import candidates
from ltsym.search.operators.logic import is_member, with_member
from ltsym.search.operators.reasons import COUNTING, FAIR_SIGN, INDEPENDENCE, SAME_LAW, SUPREMUM
from ltsym.search.operators.scalars import mentions_binder, unknowns
from ltsym.search.steps import (
    EVIDENT,
    Known,
    Prover,
    apply,
    axiom,
    combination,
    from_equivalent,
    proved,
    ready,
    using,
)
from ltsym.terms.build import ONE, add, eq, exp, gap, is_comparison, le, mul
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import body_at, fresh, substitute
from ltsym.terms.tree import Term, lift, node, occurrences, var

if TYPE_CHECKING:
    from ltsym.search.operators.tactic import Move, Search

Estimate = Callable[[], Known | None]  # proves a comparison that has the operator as one of its sides


def estimated(search: Search, goal: Goal, old: Term, estimate: Estimate, go: Prover) -> Step | None:
    if (fact := estimate()) is None:
        return None
    if fact.claim.op == "and":  # the comparison comes last, after what is learnt along with it
        last = partial(Known, fact.claim.args[-1], EVIDENT)
        return using(goal, [fact], lambda g: estimated(search, g, old, last, go))
    a, b = fact.claim.args
    new = b if a is old or b is not old and equal(goal.context, a, old) else a
    if fact.claim.op == "eq":
        same = from_equivalent(goal.to(eq(old, new)), fact)
        return same and apply(goal, "rewrite", [old, new], ready(same), go)
    rest = proved(goal, replaced(goal.claim, {old: new}), go)
    return rest and search.implied(goal, [fact, rest])


def simplifications(search: Search, goal: Goal) -> Iterator[Move]:
    """The estimates that leave fewer operators, so that they can be repeated freely."""
    for t, polarity in polarities(goal.context, goal.claim).items():
        if (t.op, polarity) in (("sup", 1), ("inf", -1)):
            points = dict.fromkeys([*turning_points(goal.context, t), *candidates(goal, t)])
            members = [value for value in points if is_member(search, goal, value, t.args[1])]
            yield from (partial(_at_member, search, goal, t, value) for value in members)
            yield from ([partial(_at_members, search, goal, t, members)] if len(members) > 1 else [])
        if (t.op, polarity) in (("abs", 1), ("max", 1), ("min", -1)) and mentions_binder(t):
            values = (t.args[0], -t.args[0]) if t.op == "abs" else t.args
            left = {value: sum(map(len, sides(goal.context, replaced(goal.claim, {t: value})))) for value in values}
            for value in sorted(values, key=left.__getitem__):
                bound = partial(proved, goal, le(*(value, t)[::polarity]), search.closed)
                yield partial(estimated, search, goal, t, bound)
        yield from (partial(estimated, search, goal, t, estimate) for estimate in _values(search, goal, t))


def inventions(search: Search, goal: Goal) -> Iterator[Move]:
    """The estimates that take an idea."""
    places = polarities(goal.context, goal.claim)
    yield from convexity.cauchy_schwarz(search, goal, with_one=False)
    known = [Known(oriented(f.claim), f.step) if f.claim.op in ("le", "eq") else f for f in search.facts(goal)]
    for t, polarity in places.items():
        found = [*_quoted(goal, t, polarity, known), *_symmetries(search, goal, t)]
        if (t.op, polarity) == ("sum", 1) and (goal.claim.op == "lt" or t not in strands(goal.claim.args[1])):
            members = [a for a in candidates(goal, t) if is_member(search, goal, a, t.args[1])]
            found += [partial(proved, goal, le(body_at(t, a), t), search.side) for a in members]
        found += convexity.jensen(search, goal, t, polarity)
        yield from (partial(estimated, search, goal, t, estimate) for estimate in found)
        if (t.op, polarity) in (("sup", 1), ("inf", -1)):
            yield partial(_at_any_member, search, goal, t)
    yield from convexity.cauchy_schwarz(search, goal, with_one=True)
    yield from _means_known(search, goal, known)


def _means_known(search: Search, goal: Goal, known: list[Known]) -> Iterator[Move]:
    """Bring in what is known of other expectations and sums, so that all can be compared pointwise."""
    ctx, op = goal.context, goal.claim.op
    present = unknowns(ctx, goal.claim)
    kinds = {(t.op, t.args[1]) for t in present if t.op in ("E", "sum")}

    def is_other(t: Term) -> bool:
        return t.op in ("E", "sum") and (t.op, t.args[1]) in kinds and t not in present

    facts = [f for f in known if is_comparison(f.claim) and any(map(is_other, unknowns(ctx, f.claim)))][-3:]
    for fact in [f for f in facts if f.claim.op == "eq" and f.claim.args[1] in goal.claim.free]:
        yield partial(estimated, search, goal, fact.claim.args[1], partial(Known, *fact))
    options = [{"eq": (1, -1, 0), "ne": (0,)}.get(fact.claim.op, (1, 0)) for fact in facts]
    for weights in filter(any, product(*options)) if op in ("le", "lt") else ():
        yield partial(_less, goal, [(lift(k), fact) for k, fact in zip(weights, facts, strict=True) if k])


def _less(goal: Goal, parts: Sequence[tuple[Term, Known]], go: Prover) -> Step | None:
    small, large = goal.claim.args
    gaps = [gap(fact.claim) if k is ONE else -gap(fact.claim) for k, fact in parts]
    rest = proved(goal, node(goal.claim.op, add([small, *gaps]), large), go)
    return rest and combination(goal, (ONE, rest), *parts)


def _at_member(search: Search, goal: Goal, extreme: Term, value: Term, go: Prover) -> Step | None:
    bound = partial(axiom, goal, "extreme_bounds", [extreme, value], search.side, note=SUPREMUM)
    return estimated(search, goal, extreme, bound, go)


def _at_members(search: Search, goal: Goal, extreme: Term, values: list[Term], go: Prover) -> Step | None:
    bounds = [axiom(goal, "extreme_bounds", [extreme, value], search.side, note=SUPREMUM) for value in values]
    return using(goal, [bound for bound in bounds if bound], search.closed)


def _at_any_member(search: Search, goal: Goal, extreme: Term, go: Prover) -> Step | None:
    return with_member(search, goal, extreme.args[1], lambda g, x: _at_member(search, g, extreme, x, go))


def _values(search: Search, goal: Goal, t: Term) -> Iterator[Estimate]:
    """Exact values."""

    def by(name: str, *args: Term, note: str = "") -> Estimate:
        return partial(axiom, goal, name, args, search.side, note=note)

    if t.op == "card" and t.args[0].op != "var":
        yield by("count", t.args[0], note=COUNTING)
    if t.op not in BINDERS or len(t.args) < 3:
        return
    x, domain, body = t.args
    yield from laws.separations(search, goal, t)
    if t.op == "E" and domain.op == "signs":
        yield by("fair_sign", t, note=FAIR_SIGN)
    elif t.op == "E" and domain.op == "iid":
        indices = entries_of(x, body)
        if indices and all(i.free <= t.free for i in indices) and x not in without_entries(x, body).free:
            yield partial(_marginal, search, goal, t, indices[0])
        elif body.op == "prod" and indices == [body.args[0]]:
            one = fresh(var(x.name, x.sort[1]), [t, body.args[2]])
            mean = node("E", one, domain.args[0], substitute(body.args[2], {node("index", x, indices[0]): one}))
            if x not in mean.free:
                yield by("independence", node("prod", *body.args[:2], mean), note=INDEPENDENCE)
    elif t.op == "prod" and body.op == "E" and body.args[1].op == "iid":
        if entries_of(body.args[0], body.args[2]) == [x] and body.args[0] not in without_entries(*body.args[::2]).free:
            each = node("prod", x, domain, with_entry_drawn(body, x))
            yield partial(termwise, goal, "eq", t, each, search.side, search.side)
    elif t.op == "prod" and body.op == "exp":
        yield by("product_of_exponentials", node("sum", x, domain, body.args[0]))
    elif t.op == "sum" and domain.op == "subsets" and domain.args[0].op == "range" and body.op == "indicator":
        limits = [c.args[1] for c in body.args if c.op == "le" and c.args[0] is node("card", x)]
        yield from (by("small_subsets", domain.args[0].args[1], d, note=COUNTING) for d in limits)


def merged_exponentials(search: Search, goal: Goal) -> Iterator[Known]:
    """The value of each product of exponentials in a hypothesis."""
    products = [t for h in goal.context.hypotheses if is_comparison(h) for t in ground(h) if t.op == "prod"]
    totals = [node("sum", *t.args[:2], t.body.operand) for t in dict.fromkeys(products) if t.body.op == "exp"]
    yield from filter(None, (axiom(goal, "product_of_exponentials", [total], search.side) for total in totals))


def without_entries(z: Term, body: Term) -> Term:
    blank = var("_", z.sort[1])
    return substitute(body, {node("index", z, i): blank for i in entries_of(z, body)})


def with_entry_drawn(mean: Term, i: Term) -> Term:
    """An expectation that reads a few entries of its sample, with entry i as a draw of its own."""
    z, law, body = mean.args
    one = fresh(var(z.name, z.sort[1]), [mean, body])
    inner = node("E", one, law.args[0], substitute(body, {node("index", z, i): one}))
    return node("E", z, law, inner) if z in inner.free else inner


def _marginal(search: Search, goal: Goal, mean: Term, i: Term) -> Known | None:
    new = with_entry_drawn(mean, i)
    fact = axiom(goal, "redraw", [mean, i], search.side, note=INDEPENDENCE if new.args[0] is mean.args[0] else "")
    return proved(goal, eq(mean, new), lambda g: from_equivalent(g, fact))


def _quoted(goal: Goal, t: Term, polarity: int, known: list[Known]) -> Iterator[Estimate]:
    """A hypothesis or a theorem that has the operator for a side."""
    for fact in known if t.op in (*BINDERS, "card") else ():
        if is_comparison(fact.claim) and fact.claim.op != "ne":
            small, large = oriented(fact.claim).args
            ours = [small, large] if fact.claim.op == "eq" else [[], [large], [small]][polarity]
            if any(equal(goal.context, t, side) for side in ours):
                yield partial(Known, *fact)


def _symmetries(search: Search, goal: Goal, t: Term) -> Iterator[Estimate]:
    if t.op == "prod" and t.args[2].op == "E" and t.args[2].args[1].op != "iid":
        yield partial(axiom, goal, "independence", [t], search.side, note=INDEPENDENCE)
    if t.op == "pow" and t.args[0].op == "E" and not is_square(t):
        i = fresh(var("i"), [t])
        copies = node("prod", i, node("range", 1, t.args[1]), t.args[0])
        yield partial(axiom, goal, "independence", [copies], search.side)
    if t.op == "prod" and t.args[2].op != "exp" and any(s.op == "exp" for s in factors(t.args[2])):
        merged = node("prod", *t.args[:2], exp(node("log", t.args[2])))
        yield partial(termwise, goal, "eq", t, merged, search.side, search.side)
    if t.op == "exp" and t.args[0].op == "sum" and any(s.op == "prod" for s in ground(goal.claim)):
        yield partial(axiom, goal, "product_of_exponentials", t.args, search.side)
    if t.op == "E" and (inner := t.args[2]).op in ("E", "Pr") and inner.args[1] is t.args[1] and t.args[1].op != "iid":
        body = node("indicator", inner.args[2]) if inner.op == "Pr" else inner.args[2]
        nested = node("E", *t.args[:2], node("E", *inner.args[:2], body))
        yield partial(axiom, goal, "exchange", [nested, ONE], search.side, note=SAME_LAW)
    if t.op != "E" or t.args[1].op != "iid":
        return
    i = fresh(var("i"), [goal.claim])
    if t.args[2].op == "E" and t.args[2].args[1] is t.args[1]:
        for sigma in _sign_vectors(goal):
            if sigma not in t.free:
                chosen = node("lambda", i, eq(node("index", sigma, i), -1))
                yield partial(axiom, goal, "swap", [t, chosen], search.side, note=SAME_LAW)
    if t.args[1].args[0].op == "signs":
        for signs in _multipliers(t, i):
            yield partial(axiom, goal, "flip", [t, node("lambda", i, signs)], search.side, note=SAME_LAW)


def _sign_vectors(goal: Goal) -> list[Term]:
    drawn = [h.args for h in goal.context.hypotheses if h.op == "in" and h.args[1].op == "support"]
    return [x for x, domain in drawn if domain.args[0].op == "iid" and domain.args[0].args[0].op == "signs"]


def _multipliers(mean: Term, i: Term) -> list[Term]:
    """What the random signs are multiplied by in the sums of an expectation, as far as that is fixed."""
    found = []
    for total in list(occurrences(mean.args[2], ["sum"])):
        for strand in strands(body_at(total, i)):
            parts = factors(strand)
            if node("index", mean.args[0], i) in parts:
                fixed = [f for f in parts if f is -ONE or i in f.free and f.free <= mean.free | {i}]
                if fixed:
                    found.append(mul(fixed))
    return list(dict.fromkeys(found))
