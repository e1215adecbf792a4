"""Handing a goal to the scalar prover, with a variable in place of each operator."""

from collections.abc import Sequence

from ltsym.algebra.polynomials import per_context
from ltsym.kernel.context import Context
from ltsym.kernel.goals import Goal, Step
from ltsym.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE
from ltsym.search.steps import Known, Prover, apply, evident, ready, restated, using
from ltsym.terms.build import INTEGERS, all_of, gap, ge, gt, integer, is_comparison, le, lt
from ltsym.terms.clock import remaining, tick
from ltsym.terms.scalars import has_operators, is_elementary
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, mentions, var

_SIGN_FACTS = {POSITIVE: gt, NONNEGATIVE: ge, NEGATIVE: lt, NONPOSITIVE: le}
ROUNDS = (40, 200, 1_000, 20_000)  # of the scalar prover, as the search deepens


def is_scalar_fact(claim: Term) -> bool:
    return is_comparison(claim) or claim.op == "in" and claim.args[1] is INTEGERS


@per_context
def flattened(ctx: Context, term: Term) -> Term:
    """The term with each operator in its normal form, and the rest as written."""
    if not has_operators(term):
        return term
    if is_elementary(term) or is_scalar_fact(term):
        return Term(term.op, tuple([flattened(ctx, arg) for arg in term.args]))
    return ctx.normal(term).term


def _outermost(term: Term) -> list[Term]:
    if not has_operators(term):
        return []
    if is_elementary(term) or is_scalar_fact(term):
        return list(dict.fromkeys(t for arg in term.args for t in _outermost(arg)))
    return [term]


def abstracted(term: Term, x: Term) -> tuple[Term, dict[Term, Term]]:
    """With a variable for each operator that is free of x, and the value of each such variable."""
    names = {t: var(f"%{position}") for position, t in enumerate(_outermost(term)) if x not in t.free}
    return substitute(term, names), {name: t for t, name in names.items()}


def unknowns(ctx: Context, claim: Term) -> list[Term]:
    """The operators of a comparison, in their normal forms, without those that cancel."""
    return _outermost(ctx.normal(gap(claim)).term if is_comparison(claim) else flattened(ctx, claim))


def related(ctx: Context, claim: Term, facts: Sequence[Term]) -> list[Term]:
    """The facts that a chain of shared operators links to the claim."""
    reached, found = set(unknowns(ctx, claim)), set[Term]()
    while linked := [f for f in facts if f not in found and reached.intersection(unknowns(ctx, f))]:
        found.update(linked)
        reached.update(t for f in linked for t in unknowns(ctx, f))
    return [f for f in facts if f in found]


def _general(root: Context, hypotheses: Term, claim: Term, rounds: float) -> Step | None:
    from ltsym.search.prover import solve  # which in turn hands goals with operators to this package

    step, tried = root.memo.get(key := (_general, hypotheses, claim), (None, 0))
    if step is None and tried < rounds:
        step = solve(Goal(root.assume(hypotheses), claim), remaining(), rounds)
        tick()  # a search that was cut short has not been tried
        root.memo[key] = step, rounds
    return step


def instance(
    goal: Goal, hypotheses: Sequence[Term], claim: Term, values: dict[Term, Term], side: Prover, rounds: float
) -> Step | None:
    """Prove the goal as an instance of a scalar statement."""
    general = _general(goal.context.root, all_of(hypotheses), claim, rounds)
    args = [all_of(hypotheses), claim, *[part for pair in values.items() for part in pair]]
    return general and restated(
        goal, substitute(claim, values), lambda g: apply(g, "lemma", args, ready(general), side)
    )


def by_algebra(
    goal: Goal, rounds: float = ROUNDS[0], everything: bool = False, among: Sequence[Term] | None = None
) -> Step | None:
    """From the hypotheses about the claim's operators or, with `everything`, from all that are scalar."""
    ctx = goal.context
    facts = [h for h in (ctx.hypotheses if among is None else among) if is_scalar_fact(h) and h.free]
    linked = related(ctx, goal.claim, facts)
    claim = flattened(ctx, goal.claim)
    chosen = [flattened(ctx, h) for h in facts if everything or h in linked or not has_operators(h)]
    operators = list(dict.fromkeys(t for part in [claim, *chosen] for t in _outermost(part)))
    names = {t: var(f"%{position}") for position, t in enumerate(operators)}
    for t in operators:
        sign = ctx.sign(poly := ctx.normal(t))
        chosen += [_SIGN_FACTS[sign](t, 0)] if sign in _SIGN_FACTS else []
        chosen += ([integer(t)] if ctx.is_integer(poly) and t.op == "card" else []) + (
            [le(t, 1)] if t.op == "indicator" else []
        )
    claim, *hypotheses = dict.fromkeys(_renamed(part, names) for part in [claim, *chosen])
    used = set(claim.free)
    for _ in hypotheses:
        used.update(*[h.free for h in hypotheses if used & h.free])
    hypotheses = sorted([h for h in hypotheses if everything or h.free <= used], key=lambda h: h.depth)
    return instance(goal, hypotheses, claim, {x: t for t, x in names.items()}, _at_sight, rounds)


def _at_sight(goal: Goal) -> Step | None:
    """That an indicator is at most 1 takes its two cases."""
    tests = [t.args[0] for t in goal.claim.args[:1] if t.op == "indicator"]
    return evident(goal) or (apply(goal, "cases", tests, evident) if tests else None)


def _renamed(term: Term, names: dict[Term, Term]) -> Term:
    if term in names or not has_operators(term):
        return names.get(term, term)
    return Term(term.op, tuple([_renamed(arg, names) for arg in term.args]))


def with_fewest(goal: Goal, facts: list[Known], prover: Prover, again: Prover) -> Step | None:
    """Prove the goal from the facts, leaving out those that it can do without."""
    best = using(goal, facts, prover)
    for fact in list(facts) if best else ():
        fewer = [other for other in facts if other is not fact]
        if step := using(goal, fewer, again):
            best, facts = step, fewer
    return best


def mentions_binder(term: Term) -> bool:
    return mentions(term, ("E", "Pr", "sum", "prod", "sup", "inf", "card"))
