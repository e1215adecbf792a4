"""What the search cannot find, and `invert` and `minimize` can: a threshold on n, and the point of an optimum."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ltsym.derive import tactics
from ltsym.derive.inversion.solutions import solutions
from ltsym.derive.optima.optimum import promising_point
from ltsym.kernel.goals import Step
from ltsym.letters import COUNTING_LETTERS
from ltsym.search.operators.forms import ground
from ltsym.terms.build import REALS, conjuncts, member
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.scalars import has_operators
from ltsym.terms.substitution import body_at
from ltsym.terms.tree import Term

_WHOLE = COUNTING_LETTERS | {"i", "j"}  # k ≥ 1 may range over the integers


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


def optimal_points(statement: Term, given: Sequence[Term]) -> Iterator[Term]:
    """That the point at which an optimum in one real variable seems to be attained lies in its set."""
    for optimum in ground(statement):
        if optimum.op not in ("sup", "inf") or has_operators(optimum.body) or optimum.variable.name in _WHOLE:
            continue
        x, domain, body = optimum.args
        if domain is REALS or domain.op == "interval" or domain.op == "filter" and domain.domain is REALS:
            within = body_at(domain, x) if domain.op == "filter" else member(x, domain)
            ranges = [fact for fact in given if x not in fact.free and not has_operators(fact)]
            if point := promising_point(body, x, [*ranges, *conjuncts(within)], optimum.op == "sup"):
                yield member(point, domain)
