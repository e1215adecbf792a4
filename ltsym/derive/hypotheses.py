"""Whether a problem's hypotheses can hold."""

from collections.abc import Sequence
from contextlib import suppress

from ltsym.algebra.tidying import context_of
from ltsym.derive.tactics import certified
from ltsym.kernel.goals import Rejected
from ltsym.kernel.logic import ABSURD
from ltsym.kernel.replay import Replayed, checked
from ltsym.models.sampling import is_empty
from ltsym.search.steps import Stuck
from ltsym.terms.build import gt
from ltsym.terms.errors import InputError
from ltsym.terms.tree import Term

_ADDING_FACTS = ("have", "specialise", "obtain", "let", "eliminate", "lemma")  # which follow from the hypotheses


def is_impossible(given: Sequence[Term]) -> bool:
    """Sampling can miss a thin region, so the contradiction is proved."""
    with suppress(Stuck):
        return is_empty(context_of(given)) and bool(certified(gt(0, 0), given))
    return False


def is_vacuous(tree: Replayed | None) -> bool:
    """Whether a proof, outside all its cases and suppositions, meets a contradiction that needs no negated claim."""
    pending, seen = [tree] if tree else [], {tree}
    while pending:
        goal, step, premises = (top := pending.pop()).goal, top.step, top.premises
        if step.rule == "contradiction":
            with suppress(Rejected):
                return bool(checked(step, goal.to(ABSURD), {}))
        adds_facts = step.rule in _ADDING_FACTS or step.rule == "fix" and goal.claim.domain.op == "support"
        following = {p: None for p in premises if p not in seen and (adds_facts or p.goal.context is goal.context)}
        seen.update(following)
        pending += following
    return False


def refuse_empty(given: Sequence[Term], message: str) -> None:
    if is_impossible(given):
        raise InputError(message)
