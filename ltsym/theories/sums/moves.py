"""What the search for operators tries on series and integrals."""

from collections.abc import Iterator
from functools import partial

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.estimates import estimated
from ltsym.search.operators.forms import ground, new_variable, oriented, polarities, replaced
from ltsym.search.operators.scalars import ROUNDS, instance, is_scalar_fact
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.plans import comparison
from ltsym.search.steps import Known, Plan, Prover, axiom, filled, first, holes, restated
from ltsym.terms.build import ONE, ZERO, is_comparison, member
from ltsym.terms.scalars import has_operators, is_elementary
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, mentions, node, var
from ltsym.theories.sums.series import as_one, is_limit_of_sums


def convergence(search: Search, goal: Goal) -> Iterator[Move]:
    claim = goal.claim
    if claim.op == "tends" or claim.op == "converges" and is_limit_of_sums(claim.operand):
        yield partial(_in_general, search, goal, claim)


def series(search: Search, goal: Goal) -> Iterator[Move]:
    if not mentions(goal.claim, ("sum", "integral")) or not any(map(is_limit_of_sums, ground(goal.claim))):
        return
    yield partial(_as_scalar, search, goal)
    yield from (partial(_completed, plan) for _, plan in as_one(comparison(goal)))
    for whole, polarity in polarities(goal.context, goal.claim).items():
        if polarity and is_limit_of_sums(whole) and (bound := _with_bounds(search, goal, whole, polarity)):
            yield partial(_compared, search, goal, whole, [bound, whole][::polarity])


def _as_scalar(search: Search, goal: Goal, go: Prover) -> Step | None:
    expanded = Term(goal.claim.op, tuple(goal.context.normal(side).term for side in goal.claim.args))
    return first(_in_general(search, goal, claim, go) for claim in dict.fromkeys([goal.claim, expanded]))


def _in_general(search: Search, goal: Goal, claim: Term, _: Prover) -> Step | None:
    """With a variable for each unknown, where none of them varies inside a series or an integral."""
    names = {t: var(f"%{k}") for k, t in enumerate(dict.fromkeys(_parameters(claim, frozenset())))}
    general, *known = (substitute(each, names) for each in (claim, *filter(is_scalar_fact, goal.context.hypotheses)))
    if has_operators(general):
        return None
    given, values = [h for h in known if not has_operators(h)], {x: t for t, x in names.items()}
    proof = partial(instance, hypotheses=given, claim=general, values=values, side=search.side)
    return restated(goal, claim, partial(proof, rounds=max(search.rounds, ROUNDS[1])))


def _parameters(term: Term, bound: frozenset[Term]) -> Iterator[Term]:
    if is_limit_of_sums(term):
        yield from _parameters(term.domain, bound)
        yield from _parameters(term.body, bound | {term.variable})
    elif is_elementary(term) or term.sort != NUMBER and term.op not in BINDERS:
        yield from (t for arg in term.args for t in _parameters(arg, bound))
    elif term.sort == NUMBER and has_operators(term) and term.free.isdisjoint(bound):
        yield term


def _completed(plan: Plan, go: Prover) -> Step | None:
    proofs: dict[Goal, Step] = {}
    for goal in holes(plan):
        if (step := go(goal)) is None:
            return None
        proofs[goal] = step
    return plan and filled(plan, proofs.__getitem__)


def _with_bounds(search: Search, goal: Goal, whole: Term, polarity: int) -> Term | None:
    """With each unknown in its terms replaced by a known bound, if none is then left."""
    x = new_variable(whole.variable, goal.context, goal.claim)
    body = body_at(whole, x)
    inside = goal.to(node("le", body, body), *goal.context.membership(x, whole.domain), member(x, whole.domain))
    known = [oriented(fact.claim) for fact in search.facts(inside) if is_comparison(fact.claim)]
    pairs = [claim.args[::-polarity] for claim in known if claim.op in ("le", "lt")]
    bounds = {t: bound for t, bound in pairs if has_operators(t) and not has_operators(bound)}
    chances = {t: ONE if polarity < 0 else ZERO for t in ground(body) if t.op == "Pr"}
    plain = replaced(body, chances | bounds)
    return None if plain is body or has_operators(plain) else node(whole.op, x, whole.domain, plain)


def _compared(search: Search, goal: Goal, whole: Term, pair: list[Term], go: Prover) -> Step | None:
    def estimate() -> Known | None:
        return axiom(goal, "smaller_terms", pair, go)

    return estimated(search, goal, whole, estimate, go)


MOVES, STRATEGIES = [convergence], [series]
