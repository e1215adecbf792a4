"""In a document, the x of min_x is told apart from the points x_t, which are no entries of it."""

from collections.abc import Sequence

from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in.atoms import AVERAGES, BOUND, TRANSPOSE, arguments, head, kind
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, subterms, var


def is_whole(x: Term, body: Sequence[Term]) -> bool:
    """Whether the letter stands for one point: it is never called, and each x_t stands where x itself does."""
    parts = [t for term in body for t in subterms(term)]
    if x.name in INDEX_LETTERS or x not in parts or any(kind(t) in AVERAGES and x in arguments(t)[:-1] for t in parts):
        return False
    uses = [(_place(t), _unsigned(arg)) for t in parts if t.op != "neg" for arg in arguments(t) or t.args]
    places = {place for place, arg in uses if arg is x} - {""}
    others = [(place, arg) for place, arg in uses if kind(arg) == x.name and arg is not x]
    return all(head(arg) == f"{x.name}_{{#}}" and place in places for place, arg in others)


def renamed(binder: Term) -> Term:
    x, domain, body = binder.args
    own = var(x.name + BOUND)
    if domain.op == "filter":
        domain = Term("filter", (own, domain.domain, substitute(domain.body, {domain.variable: own})))
    return Term(binder.op, (own, domain, substitute(body, {x: own})))


def _unsigned(term: Term) -> Term:
    return term.operand if term.op == "neg" else term


def _place(holder: Term) -> str:
    """A function, a sum, or the product with a row. Any other product may have numbers in it."""
    is_inner = holder.op == "mul" and any(head(factor) == TRANSPOSE for factor in holder.args)
    return head(holder) or (holder.op if is_inner or holder.op == "add" else "")
