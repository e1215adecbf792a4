"""One step of an induction: take the last terms out of the sums, and hand what is left to the scalar prover."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.forms import new_variable
from ltsym.search.operators.ranges import restrictions
from ltsym.search.operators.scalars import ROUNDS, by_algebra, flattened, is_scalar_fact, unknowns
from ltsym.search.operators.tactic import Move, Search
from ltsym.search.steps import (
    Known,
    Prover,
    apply,
    axiom,
    evident,
    first,
    proved,
    ready,
    using,
)
from ltsym.terms.build import ONE, all_of, eq, integer, is_comparison, le, over
from ltsym.terms.clock import SECOND, OutOfWork, budget
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import alike, body_at, substitute
from ltsym.terms.tree import Term, node, subterms
from ltsym.theories.sequences.chaining import chained, from_nearby
from ltsym.theories.sequences.entries import entries, instances, offset, tidy, totals

_ASIDE = SECOND // 2  # of work, for a step that needs more than algebra
_ALGEBRA = 25  # of work, for each round that the scalar prover is given


def last_term(goal: Goal, total: Term) -> Known | None:
    """That a sum or a product is a shorter one and its last term. It is shown apart, where no sign hides that."""
    low, high = total.args[1].args
    middle, last = tidy(goal.context, high - 1), body_at(total, tidy(goal.context, high))
    claim = eq(total, node("add" if total.op == "sum" else "mul", over(total, low, middle), last))
    limits = all_of([integer(low), integer(middle), le(low - 1, middle)])

    def split(g: Goal) -> Step | None:
        fact = axiom(g, "split_range", [total, middle], evident)
        return fact and using(g, [fact], evident)

    if not goal.context.evident(limits):
        return None
    return proved(goal, claim, lambda g: apply(g, "lemma", [limits, claim], split, evident))


def _shortened(goal: Goal, total: Term, k: Term) -> Known | None:
    """The same with the last terms taken out of the sums inside it, if those end just after k."""
    t, indices, body = total.args
    if not any(_is_beyond(goal, inner, k) for inner in totals(body) if t not in inner.args[1].args[1].free):
        return None
    x = new_variable(t, goal.context, goal.claim, k)
    inside = goal.to(goal.claim, *goal.context.membership(x, indices))
    inner = next(s for s in totals(body_at(total, x)) if _is_beyond(goal, s, k))
    if (fact := last_term(inside, inner)) is None:
        return None
    new = node(total.op, x, indices, substitute(body_at(total, x), {inner: fact.claim.args[1]}))
    return axiom(goal, "equal_terms", [total, new], lambda g: apply(g, "fix", [x], partial(_rewritten, fact, evident)))


def _rewritten(equation: Known, then: Prover, goal: Goal) -> Step | None:
    return apply(goal, "rewrite", equation.claim.args, ready(equation.step), then)


def _is_beyond(goal: Goal, total: Term, k: Term) -> bool:
    """Whether it ends after k, or where the step from k to k + 1 has moved its end."""
    end = total.args[1].args[1]
    return (offset(goal.context, end, k) or 0) > 0 or k + 1 in subterms(end)


def peeled(k: Term, moved: Sequence[Term], then: Prover, goal: Goal) -> Step | None:
    """Without the last term of these sums, and of any that then goes beyond k."""
    if signs := restrictions(goal):
        return using(goal, signs, partial(peeled, k, moved, then))
    present = totals(goal.claim)
    for total in [t for t in moved if t in present] + [t for t in present if _is_beyond(goal, t, k)]:
        if fact := last_term(goal, total):
            return _rewritten(fact, partial(peeled, k, [t for t in moved if t is not total], then), goal)
    if step := then(goal):
        return step
    fact = next(filter(None, (_shortened(goal, total, k) for total in present)), None)
    return fact and _rewritten(fact, partial(peeled, k, [], then), goal)


def shortenings(search: Search, goal: Goal) -> Iterator[Move]:
    """Where two sums differ by one term, write the longer with the shorter."""
    if facts := _neighbours(goal, [goal.claim]):
        yield lambda go: _rewritten(facts[0], go, goal)


def _neighbours(goal: Goal, claims: Sequence[Term]) -> list[Known]:
    """Where two of these sums differ by one term, that they do."""
    ctx, found = goal.context, []
    for longer, shorter in permutations(totals(all_of(claims)), 2):
        (low, high), end = longer.args[1].args, shorter.args[1].args[1]
        if offset(ctx, high, end) == 1 and alike(over(longer, low, end), shorter):
            found.append(last_term(goal, longer))
    return [fact for fact in found if fact]


def _small_products(goal: Goal) -> Iterator[Known]:
    """A product of numbers in [0, 1] is at most 1."""
    for product in [total for total in totals(goal.claim) if total.op == "prod"]:
        ones = node("prod", *product.args[:2], ONE)
        if fact := axiom(goal, "smaller_terms", [product, ones], evident):
            yield fact


def locally(search: Search, goal: Goal, known: Sequence[Term] = (), slack: int = 0) -> Step | None:
    """By algebra, from these hypotheses and from what the general ones say of the entries that occur."""
    ctx = goal.context
    facts = instances(ctx, [goal.claim, *known, flattened(ctx, goal.claim)], slack)
    claims = [goal.claim, *known, *[fact.claim for fact in facts]]
    facts += [*restrictions(goal.to(all_of(claims))), *_neighbours(goal, claims), *_small_products(goal)]
    rounds = max(ROUNDS[1], search.rounds)  # the scalar prover drops a false step at once
    links = [claim for claim in [*[fact.claim for fact in facts], *known] if is_comparison(claim) and claim.op != "ne"]
    links = [claim for claim in links if claim in known or len(unknowns(ctx, claim)) > 1]

    def within_means(attempt: Prover, g: Goal) -> Step | None:
        with suppress(OutOfWork), budget(_ALGEBRA * rounds):
            return attempt(g)
        return None

    attempts: list[Prover] = [
        evident,
        partial(chained, links=links, then=partial(from_nearby, rounds=rounds)),
        partial(by_algebra, rounds=rounds),
    ]
    return using(goal, facts, lambda g: first(within_means(attempt, g) for attempt in attempts))


def is_plain(claim: Term) -> bool:
    """Whether it speaks only of numbers that are entries of sequences, and of their sums and products."""
    parts = list(subterms(claim))
    has_others = any(t.op in BINDERS and t.op not in ("sum", "prod") for t in parts)
    return is_scalar_fact(claim) and not has_others and all(s.op == "var" for s, _ in entries(claim))


def somehow(search: Search, go: Prover, known: Sequence[Term], goal: Goal) -> Step | None:
    """By algebra if that will do. Vectors and expectations need the search."""
    if goal.claim.op == "and":
        return apply(goal, "conjunction", [], partial(somehow, search, go, known))
    if is_comparison(goal.claim) and (step := evident(goal) or locally(search, goal, known)):
        return step
    facts = instances(goal.context, [goal.claim, *known])
    if all(map(is_plain, [goal.claim, *[fact.claim for fact in facts]])) and not search.hints:
        return locally(search, goal, known, slack=1) if search.rounds > ROUNDS[0] else None
    with suppress(OutOfWork), budget(_ASIDE * search.rounds // ROUNDS[0]), search.inducting():
        return using(goal, facts, go)
    return None
