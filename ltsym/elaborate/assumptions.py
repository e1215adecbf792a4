"""The hypotheses that come with SymPy objects, so that each means what SymPy means by it."""

from collections.abc import Iterator, Sequence
from typing import Any

from ltsym.elaborate.reading import read_together
from ltsym.kernel.context import Context
from ltsym.syntax.text import to_ascii, to_text
from ltsym.terms.build import ONE, conjuncts, forall, ge
from ltsym.terms.definedness import is_finite_range, values_of
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, EVENT
from ltsym.terms.substitution import body_at, fresh
from ltsym.terms.tree import Term


def taken_for_granted(objects: Sequence[Any], stated: Sequence[Term] = ()) -> list[Term]:
    """The assumptions on the symbols, and that no sum runs backwards: SymPy makes such a sum negative, and not 0.

    A statement is refused rather than given a hypothesis that its author did not ask for.
    """
    if not objects:
        return []
    from ltsym.syntax.sympy_facts import assumptions, with_limits

    sums = with_limits(objects)
    terms = read_together([*sums, *assumptions(objects), *stated])
    facts = terms[len(sums) : len(terms) - len(stated)]
    for term in terms[: len(sums)]:
        for order, whole in _orders(term, Context().assume(*stated, *facts)):
            if term.sort == EVENT:
                raise InputError(
                    f"in SymPy, {to_text(whole)} is not empty where its limits are reversed; "
                    f"give {to_ascii(order)}, or write the formula as text"
                )
            facts.append(order)
    return facts


def _orders(term: Term, ctx: Context) -> Iterator[tuple[Term, Term]]:
    """Each sum or product that may run backwards, after the claim that it does not."""
    if term.op in ("sum", "prod") and is_finite_range(term.args[1]):
        low, high = term.args[1].args
        if not ctx.evident(order := ge(high, 0 if low is ONE else low - 1)):
            yield order, term
    if term.op in BINDERS and len(term.args) == 3:
        x, domain = fresh(term.args[0], [term, *ctx.hypotheses]), values_of(term.args[1])
        for order, whole in _orders(body_at(term, x), ctx.assume(*ctx.membership(x, domain))):
            yield forall(x, domain, order) if x in order.free else order, whole
    elif term.op == "implies":  # each part of the premise is known from there on
        for part in (*conjuncts(term.args[0]), term.args[1]):
            yield from _orders(part, ctx)
            ctx = ctx.assume(part)
    else:
        for arg in term.args:
            yield from _orders(arg, ctx)
