"""What the search cannot find, and `invert` can: a threshold on n."""

from contextlib import suppress

from ltsym.derive import tactics
from ltsym.derive.inversion.solutions import solutions
from ltsym.kernel.goals import Step
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.tree import Term


def by_inversion(statement: Term, given: tuple[Term, ...], timeout: float) -> Step | None:
    """For "n ≥ ... ⇒ bound ≤ ε". The unknown stands alone on the left of a hypothesis that has all the symbols."""
    premise = next((h for h in reversed(given) if _is_threshold(h) and statement.free <= h.free), None)
    if premise is None or statement.op not in ("le", "ge"):
        return None
    (x,) = premise.args[0].free
    with suppress(OutOfTime, tactics.Stuck), time_limit(timeout):
        form = solutions(statement, [h for h in given if h is not premise], x, {}, timeout).sufficient
        if form and form.status == "proved":
            detach = tactics.apply("detach", form.solution)
            argument = tactics.having([*form.given, form.solution, tactics.quoted(form.certificate)], detach)
            return tactics.certified(statement, given, argument).proof
    return None


def _is_threshold(claim: Term) -> bool:
    if claim.op not in ("le", "lt", "ge", "gt"):
        return False
    return len(claim.args[0].free) == 1 and claim.args[0].free.isdisjoint(claim.args[1].free)
