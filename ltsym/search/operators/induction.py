"""Claims about the end of a recursion or of a running sum, by induction with the claim as the invariant."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.forms import ground, new_variable, strands
from ltsym.search.operators.reasons import INDUCTION
from ltsym.search.operators.steps import EVIDENT, Known, Prover, apply, axiom, evident, proved, ready, using
from ltsym.terms.build import add, eq, forall, ge, integer, le, mul
from ltsym.terms.definedness import is_finite_range
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, lift, node, subterms, var, variables

if TYPE_CHECKING:
    from ltsym.search.operators.tactic import Move, Search

_STEP = var("k")


def _stepped(term: Term, t: Term) -> list[Term]:
    """The sequences that the term reads at more than one place near t."""
    entries = [s for s in subterms(term) if s.op == "index" and t in s.args[1].free]
    return list(dict.fromkeys(a.args[0] for a in entries for b in entries if a is not b and a.args[0] is b.args[0]))


def _recursive(goal: Goal) -> list[Term]:
    """The sequences of the claim whose entries a hypothesis relates to each other."""
    laws = [h for h in goal.context.hypotheses if h.op == "forall" and h.args[1].op == "range"]
    return [a for h in laws for a in _stepped(h.args[2], h.args[0]) if a in goal.claim.free]


def _totals(claim: Term) -> list[Term]:
    return [t for t in ground(claim) if t.op in ("sum", "prod") and is_finite_range(t.args[1])]


def _is_running(total: Term) -> bool:
    """Whether a term of it is built from the earlier ones."""
    return any(t.op == "range" and total.args[0] in t.free for t in subterms(total.args[2]))


def inductions(search: Search, goal: Goal) -> Iterator[Move]:
    claim, ctx = goal.claim, goal.context
    if not (_recursive(goal) or any(map(_is_running, _totals(claim)))):
        return
    ends = [t.args[1] for t in ground(claim) if t.op == "index"] + [t.args[1].args[1] for t in _totals(claim)]
    for n in [n for n in variables(*ends) if n.sort == NUMBER and ctx.evident(integer(n))]:
        starts = [lift(start) for start in (0, 1, 2) if ctx.evident(ge(n, start))]
        for invariant in _invariants(claim):
            yield from (partial(_concluded, search, goal, n, start, invariant) for start in starts)


def _invariants(claim: Term) -> Iterator[Term]:
    """A sum that telescopes needs a stronger one: what its last term passes on to the next is kept."""
    for total in _totals(claim.args[0]) if claim.op == "le" else ():
        t, indices, body = total.args
        if total.op == "sum" and _stepped(body, t) and total in strands(claim.args[0]) + [claim.args[0]]:
            parts = [part for part in map(mul, _multiplied_out(body)) if t + 1 in subterms(part)]
            yield le(claim.args[0] - substitute(add(parts), {t: indices.args[1]}), claim.args[1])
    yield claim


def _multiplied_out(term: Term) -> list[list[Term]]:
    """Its terms, each as a list of factors."""
    if term.op == "add":
        return [part for arg in term.args for part in _multiplied_out(arg)]
    if term.op == "neg":
        return [[lift(-1), *part] for part in _multiplied_out(term.args[0])]
    if term.op == "div":
        return [[*part, 1 / term.args[1]] for part in _multiplied_out(term.args[0])]
    if term.op == "mul":
        return [[*a, *b] for a in _multiplied_out(term.args[0]) for b in _multiplied_out(mul(term.args[1:]))]
    return [[term]]


def _concluded(search: Search, goal: Goal, n: Term, start: Term, invariant: Term, go: Prover) -> Step | None:
    """Sequences are first shown not to be negative, where that is easy."""
    k = new_variable(_STEP, goal.context, goal.claim)
    facts: list[Known] = []
    with search.inducting():
        for sign in [ge(node("index", a, k), 0) for a in _recursive(goal)]:
            known = goal.to(goal.claim, *[fact.claim for fact in facts])
            facts += filter(None, [_throughout(search, known, k, start, n, sign, search.side)])
        known = goal.to(goal.claim, *[fact.claim for fact in facts])
        whole = _throughout(search, known, k, start, n, substitute(invariant, {n: k}), go)
        if whole is None:
            return None
        last = Known(invariant, Step("specialise", (whole.claim, n), (whole.step, EVIDENT, EVIDENT), INDUCTION))
        known = goal.to(goal.claim, *[fact.claim for fact in facts])
        weaker = proved(known, le(goal.claim.args[0], invariant.args[0]), go) if invariant is not goal.claim else last
        return weaker and using(goal, list(dict.fromkeys([*facts, last, weaker])), search.closed)


def _throughout(search: Search, goal: Goal, k: Term, start: Term, n: Term, claim: Term, go: Prover) -> Known | None:
    """That the claim holds for each k from the start to n."""

    def base(g: Goal) -> Step | None:
        return apply(g, "suppose", [], partial(_peeled, search, start, search.side))

    def step(g: Goal) -> Step | None:
        return apply(g, "suppose", [], advanced)

    def advanced(g: Goal) -> Step | None:
        before = Known(claim, Step("detach", (le(k, n),), (EVIDENT, EVIDENT)))
        return using(g, [Known(le(k, n), EVIDENT), before], partial(_peeled, search, k + 1, go))

    def induct(g: Goal) -> Step | None:
        return apply(g, "induction", [k, start], evident, base, step)

    def each(g: Goal) -> Step | None:
        return apply(g, "detach", [le(k, n)], induct, evident)

    return proved(goal, forall(k, node("range", start, n), claim), lambda g: apply(g, "fix", [k], each))


def _peeled(search: Search, last: Term, go: Prover, goal: Goal) -> Step | None:
    """With the term at `last` taken out of each sum that ends there."""
    middle = goal.context.normal(last - 1).term
    for total in [t for t in _totals(goal.claim) if goal.context.evident(eq(t.args[1].args[1], last))]:
        x, indices, body = total.args
        shorter = node(total.op, x, node("range", indices.args[0], middle), body)
        new = node("add" if total.op == "sum" else "mul", shorter, body_at(total, last))
        split = axiom(goal, "split_range", [total, middle], search.side)
        if same := split and using(goal.to(eq(total, new)), [split], evident):
            return apply(goal, "rewrite", [total, new], ready(same), partial(_peeled, search, last, go))
    return go(goal)
