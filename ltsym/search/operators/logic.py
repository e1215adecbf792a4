"""Goals that are not comparisons, and hypotheses that must be taken apart."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators import laws
from ltsym.search.operators.extremes import turning_points
from ltsym.search.operators.forms import ground, new_variable, settled
from ltsym.search.operators.knowledge import candidates
from ltsym.search.operators.scalars import by_algebra, is_scalar_fact
from ltsym.search.steps import EVIDENT, Known, Prover, apply, axiom, evident, proved, ready, using
from ltsym.terms.build import ONE, ZERO, all_of, conjuncts, is_comparison, member, negation
from ltsym.terms.sorts import NUMBER, VECTOR
from ltsym.terms.substitution import body_at
from ltsym.terms.tree import Term, node, occurrences, subterms, var
from ltsym.theories.sets.axioms import finite, inhabited, meaning

if TYPE_CHECKING:
    from ltsym.search.operators.tactic import Search

_SIMPLEST = {NUMBER: [ZERO, ONE], VECTOR: [node("tuple", var("j"), ZERO)]}


def statements(search: Search, goal: Goal, go: Prover) -> Iterator[Step | None]:
    """Attempts at a claim that compares no numbers."""
    claim, ctx = goal.claim, goal.context
    op, args = claim.op, claim.args
    if conjuncts(claim) != [claim]:
        yield apply(goal, "conjunction", [], go)
    elif op == "forall":
        yield apply(goal, "fix", [new_variable(args[0], ctx, claim)], go)
    elif op == "implies":
        yield apply(goal, "suppose", [], go)
    elif op == "or":
        yield from (using(goal, [fact], evident) for part in args if (fact := proved(goal, part, search.side)))
        yield apply(goal, "suppose", [], go)
    elif op == "not":
        yield by_absurdity(search, goal, go)
    elif is_scalar_fact(claim):
        yield by_algebra(goal, search.rounds)
    elif op in ("eq", "in") and (tests := tests_in(settled(ctx, claim))):
        yield apply(goal, "cases", tests[:1], go)
    elif op == "in" and claim.element.op == "ite":
        yield apply(goal, "rewrite", [claim.element, settled(ctx, claim.element)], evident, go)
    elif op == "in" and claim.element.op == "tuple" and (step := apply(goal, "fold", [claim], go)):
        yield step
    else:
        for fact in search.facts(goal):
            yield using(goal, [fact], evident) if fact.claim.op == op and fact.step is not EVIDENT else None
        yield from _about_sets(search, goal, go)
        yield search.by_alternatives(goal, go)


def _about_sets(search: Search, goal: Goal, go: Prover) -> Iterator[Step | None]:
    op, args = goal.claim.op, goal.claim.args
    if op == "in":
        yield apply(goal, "fold", [goal.claim], go)
    elif op == "finite":
        yield apply(goal, "finite_set", args, go)
    elif op == "nonempty":
        yield apply(goal, "nonempty_set", args, go)
    elif op == "converges" and args[0].op == "E":
        yield from (using(goal, [fact], evident) for fact in laws.existence(search, goal, args[0]) if fact)
    elif op == "converges" and args[0].op in ("sup", "inf"):
        if not goal.context.evident(some := node("nonempty", args[0].args[1])) and (fact := proved(goal, some, go)):
            yield using(goal, [fact], evident)
        yield from (apply(goal, "bounded", [args[0], bound], go) for bound in _bounds(search, goal, args[0]))
    elif op == "converges" and (fact := proved(goal, finite(args[0].args[1]), go)):
        yield using(goal, [fact], evident)
    elif op == "exists":
        domain = args[1]
        ends = list(domain.args) if domain.op in ("range", "listed") else _SIMPLEST.get(args[0].sort, [])
        yield from (apply(goal, "exhibit", [v], search.side, go) for v in [*candidates(goal, goal.claim), *ends])
        if domain.op == "image":
            yield with_member(search, goal, domain.args[1], lambda g, x: apply(g, "exhibit", [body_at(domain, x)], go))
        elif domain.op == "var":
            yield with_member(search, goal, domain, lambda g, x: apply(g, "exhibit", [x], go))


def _bounds(search: Search, goal: Goal, extreme: Term) -> list[Term]:
    """Numbers that might bound a supremum's terms: its claimed value, or a side of a comparison that is known."""
    sources = [t for h in [extreme.args[1], *goal.context.hypotheses] for t in occurrences(h, ("le", "lt"))]
    known = frozenset().union(extreme.free, *[h.free for h in goal.context.hypotheses])
    named = [t.args[extreme.op == "sup"] for t in sources]
    claimed = [c.args for c in conjuncts(search.claim) if is_comparison(c) and extreme in c.args]
    values = [side for sides in claimed for side in sides if extreme not in subterms(side)]
    values += [body_at(extreme, point) for point in turning_points(goal.context, extreme)]
    return list(dict.fromkeys([*values, *[t for t in named if t.free <= known], ZERO, ONE]))[:6]


def with_member(search: Search, goal: Goal, domain: Term, then: Callable[[Goal, Term], Step | None]) -> Step | None:
    """Go on with some member of a set that is not empty."""
    some = axiom(goal, "has_member", [domain], search.side)
    x = new_variable(inhabited(domain).args[0], goal.context, goal.claim)
    return some and apply(goal, "obtain", [some.claim, x], ready(some.step), lambda g: then(g, x))


def by_absurdity(search: Search, goal: Goal, go: Prover) -> Step | None:
    """Prove `not P` from the statement that it comes to once the negation is moved inside."""
    denied = goal.claim.args[0]
    if denied.op == "exists":
        x = new_variable(denied.args[0], goal.context, goal.claim)

        def refuted(g: Goal) -> Step | None:
            return apply(g, "obtain", [denied, x], evident, lambda h: absurd(h, body_at(denied, x), go))

        return apply(goal, "contradiction", [], refuted)
    newest = [h for h in goal.context.hypotheses[::-1] if h is not goal.claim][:2]
    return next(filter(None, (apply(goal, "contradiction", [h], evident, go) for h in newest)), None)


def absurd(goal: Goal, hypothesis: Term, go: Prover) -> Step | None:
    """Prove anything by disproving a hypothesis."""
    opposite = go(goal.to(negation(hypothesis)))
    return opposite and Step("contradiction", (hypothesis,), (EVIDENT, opposite))


def taken_apart(goal: Goal, hypothesis: Term, go: Prover) -> Prover | None:
    """How to go on once a hypothesis has been put to use; None if there is nothing to do with it."""
    op, args = hypothesis.op, hypothesis.args
    if op == "exists":
        x = new_variable(args[0], goal.context, goal.claim)
        return lambda g: apply(g, "obtain", [hypothesis, x], evident, go)
    if op == "in" and args[1].op in ("image", "filter") and is_news(goal, meaning(hypothesis)):
        return lambda g: (fact := axiom(g, "unfold", [hypothesis], evident)) and using(g, [fact], go)
    if op == "not" and (fact := pushed_in(goal, args[0])) and is_news(goal, fact.claim):
        return lambda g: using(g, [fact], go)
    if op == "eq" and (pair := _solved(goal, *args)):
        return lambda g: apply(g, "rewrite", pair, lambda h: evident(h) or _mirrored(h), go)
    return None


def is_news(goal: Goal, fact: Term) -> bool:
    return any(part not in goal.context.hypotheses for part in conjuncts(fact))


def _solved(goal: Goal, a: Term, b: Term) -> tuple[Term, Term] | None:
    """An unknown of the claim that an equation gives the value of."""
    named = a.op in ("var", "index", "apply", "tuple") and a in subterms(goal.claim) and a not in subterms(b)
    return (a, b) if named else None


def _mirrored(goal: Goal) -> Step | None:
    return apply(goal, "rewrite", goal.claim.args[::-1], evident)


def pushed_in(goal: Goal, denied: Term) -> Known | None:
    """What the hypothesis `not denied` says, with the negation one level further in."""
    if denied.op == "implies":
        premise, conclusion = denied.args
        holds = Step("contradiction", (denied,), (EVIDENT, EVIDENT))
        return Known(
            all_of([premise, negation(conclusion)]),
            Step("have", (premise, negation(conclusion)), (holds, holds, EVIDENT)),
        )
    if denied.op not in ("forall", "exists"):
        return None
    x = new_variable(denied.args[0], goal.context, goal.claim)
    dual = node("exists" if denied.op == "forall" else "forall", x, denied.args[1], negation(body_at(denied, x)))
    shown = Step("exhibit", (x,), (EVIDENT, EVIDENT))
    existential = dual if dual.op == "exists" else denied
    each = Step("fix", (x,), (Step("contradiction", (existential,), (shown, EVIDENT)),))
    return Known(dual, Step("contradiction", (denied,), (each, EVIDENT)) if dual.op == "exists" else each)


def tests_in(claim: Term) -> list[Term]:
    """The conditions of the indicators and conditionals that are under no binder, innermost first."""
    return [t.args[0] for t in ground(claim) if t.op in ("indicator", "ite") and not tests_in(t.args[0])]


def by_cases(goal: Goal, test: Term, go: Prover) -> Step | None:
    """A case in which the claim is plainly false must be ruled out instead."""
    for wanted in (test, negation(test)):
        if goal.context.assume(negation(wanted)).evident(negation(goal.claim)) and not goal.context.evident(wanted):
            other = goal.to(goal.claim, negation(wanted))
            if not evident(other):
                fact = proved(goal, wanted, go)
                return fact and using(goal, [fact], go)
    return apply(goal, "cases", [test], go)


def is_member(search: Search, goal: Goal, value: Term, domain: Term) -> bool:
    return search.side(goal.to(member(value, domain))) is not None
