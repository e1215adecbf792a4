"""The exact and the elementary solution of an inequality, under hypotheses that are completed by convention."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ltsym.derive.bounds import Values, is_count
from ltsym.derive.inversion.forms import Form, Hypotheses, certified
from ltsym.derive.inversion.moves import REARRANGE, Blocked, Position
from ltsym.derive.inversion.routes import elementary_route, exact_route, is_elementary
from ltsym.derive.inversion.script import searched
from ltsym.derive.inversion.typical import usual_direction
from ltsym.derive.numbers import decide
from ltsym.kernel.logic import ABSURD
from ltsym.kernel.replay import obligation
from ltsym.syntax.names import split_name
from ltsym.syntax.text import to_text
from ltsym.terms.build import INTEGERS, TRUE, all_of, conjuncts, ge, gt, lt
from ltsym.terms.clock import OutOfTime, time_limit, watching
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, subterms, variables

_ATTEMPTS = 3  # at an elementary form that can be proved
_DISCRETE = ("sum", "prod", "binomial", "factorial", "floor", "ceiling")


@dataclass(frozen=True)
class Solutions:
    exact: Form | None = None
    sufficient: Form | None = None  # the exact form itself, if that is elementary and nothing is simpler
    out_of_time: bool = False


def _conventions(goal: Term, given: Sequence[Term], x: Term, at: Values) -> Iterator[Term]:
    """What is taken for granted of a variable about which nothing is given, unless its value says otherwise."""
    orders = [part for part in conjuncts(all_of(given)) if part.op != "in"]
    described = variables(*orders)
    for v in variables(goal):
        if v is x and is_count(x, given) and not obligation(TRUE, tuple(orders)).context.evident(ge(x, 1)):
            yield ge(x, 1)
        elif v not in described:
            habits = [gt(v, 0), ge(v, 0), lt(v, 0)]
            habits = [all_of([lt(0, v), lt(v, 1)]), *habits] if split_name(v.name)[0] == "delta" else habits
            yield next(h for h in habits if v not in at or decide(substitute(h, at)) is not False)


def solutions(goal: Term, given: Sequence[Term], x: Term, at: Values, timeout: float) -> Solutions:
    """`at` is used only to choose conventions that its values meet."""
    found = Solutions()
    with watching() as watch, suppress(Blocked, TooLarge, OutOfTime), time_limit(timeout):
        for found in _progress(goal, given, x, at):  # noqa: B007 - the last that arrives in time is the answer
            pass
    return replace(found, out_of_time=watch.ran_out)


def _progress(goal: Term, given: Sequence[Term], x: Term, at: Values) -> Iterator[Solutions]:
    if len(given) and searched(obligation(TRUE, tuple(given)).context, ABSURD, 50):
        raise InputError(f"the hypotheses can never hold: {', '.join(map(to_text, given))}")
    given = [*given, *_conventions(goal, given, x, at)]
    if not any(t.op in _DISCRETE for t in subterms(goal)):  # then the forms hold between the integers too
        given = [h for h in given if h.op != "in" or h.args[1] is not INTEGERS]
    ctx = obligation(TRUE, tuple(given)).context
    hypotheses = Hypotheses(given, ctx, x, goal.args[1])
    start = Position(goal, x, ctx).defining(goal)
    for need in start.needs:
        hypotheses.secure(need)
    start = replace(start, needs=())
    exact = fallback = None
    if (route := exact_route(start)) is not None:
        with suppress(Blocked):
            exact = certified(goal, route, hypotheses.copy(), exact=True)
            fallback = exact if is_elementary(exact.value) else None
            yield Solutions(exact, fallback)
            if fallback and all(move.absorbs or move.reason == REARRANGE for move in route):
                return
    direction = exact.solution.op if exact else usual_direction(start)
    tried: list[Term] = []
    while len(tried) < _ATTEMPTS and (route := elementary_route(start, direction, tried)):
        tried.append(route[-1].after)
        if exact and route[-1].after is exact.solution:
            return
        with suppress(Blocked):
            sufficient = certified(goal, route, hypotheses.copy(), exact=False)
            if sufficient.status == "proved" or not fallback:
                yield Solutions(exact, fallback := sufficient)
            if sufficient.status == "proved":
                return
