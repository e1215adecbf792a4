"""Constructors for common formulas, and the views of a statement that every layer shares."""

from collections.abc import Iterable
from functools import lru_cache, partial

from ltsym.terms.clock import tick
from ltsym.terms.tree import Operand, Term, lift, node

ZERO, ONE = lift(0), lift(1)
E, PI, INFINITY = node("e"), node("pi"), node("oo")
TRUE, FALSE = node("true"), node("false")
INTEGERS, REALS = node("integers"), node("reals")

sqrt, exp, log, absolute = (partial(node, op) for op in ("sqrt", "exp", "log", "abs"))
lt, le, gt, ge, eq, ne = (partial(node, op) for op in ("lt", "le", "gt", "ge", "eq", "ne"))
implies, member, forall = (partial(node, op) for op in ("implies", "in", "forall"))

NEGATED = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}
MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
RELATIONS = frozenset(NEGATED)


def _joined(op: str, unit: Term, operands: Iterable[Operand]) -> Term:
    terms = tuple([operand if type(operand) is Term else lift(operand) for operand in operands])
    return Term(op, terms) if len(terms) > 1 else terms[0] if terms else unit


add = partial(_joined, "add", ZERO)
mul = partial(_joined, "mul", ONE)
all_of = partial(_joined, "and", TRUE)
any_of = partial(_joined, "or", FALSE)


def integer(term: Term) -> Term:
    return member(term, INTEGERS)


def is_comparison(claim: Term) -> bool:
    """Whether the claim relates two numbers."""
    return claim.op in RELATIONS and claim.left.sort == ZERO.sort


@lru_cache(maxsize=1_000)
def gap(comparison: Term) -> Term:
    """The side said to be larger minus the other; left minus right for `==` and `!=`."""
    large, small = comparison.args[::-1] if comparison.op in ("lt", "le") else comparison.args
    return large if small is ZERO else large - small


def negation(claim: Term) -> Term:
    if claim.op in NEGATED:
        return Term(NEGATED[claim.op], claim.args)
    if claim.op in ("and", "or"):
        return Term("or" if claim.op == "and" else "and", tuple(map(negation, claim.args)))
    if claim.op in ("true", "false"):
        return FALSE if claim is TRUE else TRUE
    return claim.operand if claim.op == "not" else node("not", claim)


def conjuncts(claim: Term) -> list[Term]:
    """The claim as a list of simpler ones: chains are split, and membership of a range or interval is spelt out."""
    if claim.op == "and":
        tick()
        return [part for arg in claim.args for part in conjuncts(arg)]
    if claim.op == "in" and claim.collection.op in ("range", "interval"):
        x, (low, high) = claim.element, claim.collection.args
        below = le if claim.collection.op == "range" else lt
        ends = [below(a, b) for a, b in ((low, x), (x, high)) if a.sort == b.sort]  # none at an infinite end
        return [integer(x), *ends] if below is le else ends
    return [] if claim is TRUE or claim.op == "in" and claim.collection is REALS else [claim]


def over(binder: Term, low: Operand, high: Operand) -> Term:
    """The same sum, product or integral between other limits."""
    return node(binder.op, binder.variable, node(binder.domain.op, low, high), binder.body)
