"""A problem's hypotheses: whether they can hold, whether they are enough, and which of them are spare."""

from collections.abc import Sequence
from contextlib import suppress

from ltsym.algebra.tidying import condition, context_of
from ltsym.derive.tactics import Stuck, certified
from ltsym.kernel.context import Context
from ltsym.models.sampling import is_empty, plausible
from ltsym.terms.build import conjuncts, gt
from ltsym.terms.definedness import conditions
from ltsym.terms.errors import InputError
from ltsym.terms.tree import Term


def is_impossible(given: Sequence[Term]) -> bool:
    """Sampling can miss a thin region, so the contradiction is proved."""
    with suppress(Stuck):
        return is_empty(context_of(given)) and bool(certified(gt(0, 0), given))
    return False


def refuse_empty(given: Sequence[Term], message: str) -> None:
    if is_impossible(given):
        raise InputError(message)


def undefined(terms: Sequence[Term], given: Sequence[Term]) -> tuple[Term, ...]:
    """Further hypotheses, without which one of the terms is seen to have no value."""
    added: list[Term] = []
    ctx = context_of(given)
    for needed in [c for term in terms for c in conditions(term)]:
        if not ctx.evident(needed) and not plausible(ctx, needed):
            plain = needed.args[0] if needed.op == "or" else needed  # a symbolic power gets a positive base
            added.append(simpler if (simpler := condition(plain, ctx, terms)).free else plain)
            ctx = context_of([*given, *added])
    return without_weaker(added, given)


def without_weaker(claims: Sequence[Term], given: Sequence[Term] = ()) -> tuple[Term, ...]:
    """Without the parts that the rest make evident. A chain that loses nothing stays whole."""
    kept = list(dict.fromkeys(part for claim in claims for part in conjuncts(claim)))
    for part in list(kept):
        if Context().assume(*given, *[other for other in kept if other is not part]).evident(part):
            kept.remove(part)
    found: list[Term] = []
    for claim in reversed(claims):
        new = [part for part in conjuncts(claim) if part in kept]
        kept = [part for part in kept if part not in new]
        found = [*([claim] if new == conjuncts(claim) else new), *found]
    return tuple(found)
