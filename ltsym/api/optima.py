"""The best value of a parameter, and the Chernoff method."""

from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ltsym.api.inputs import Caller, read_at, read_variable
from ltsym.api.problems import Problem, read_problem, seconds, separate
from ltsym.derive.bounds import Bound, check_values, require_values, stated
from ltsym.derive.optima.chernoff import Setting, own_setting
from ltsym.derive.optima.choice import Choice, choose
from ltsym.derive.optima.families import FAMILIES, Family, family_named
from ltsym.derive.optima.optimum import optimise
from ltsym.derive.optima.result import Optimum
from ltsym.derive.optima.tails import Tails, derive_tails
from ltsym.elaborate.reading import parse, read_given, read_number
from ltsym.models.floats import quietly
from ltsym.render.markup import prose
from ltsym.terms.build import ge, gt, integer, lt
from ltsym.terms.clock import time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, var, variables

_USUAL_NAMES = ("lambda", "lam", "t", "s", "theta", "eta")


def minimize(
    objective: Any, over: Any = None, given: Any = (), *, at: Any = None, take: Any = None, timeout: float = 10
) -> Optimum | Choice:
    """The least value over one variable, where it is attained, and a proof that it is global.

    With `take`, check that value of the variable instead: it need only be allowed, not be best.

    >>> best = ltsym.minimize("log(A)/t + t*r^2/2", over="t", given=["t > 0", "A > 1", "r > 0"])
    >>> best.argmin, best.minimum, best.status
    (sqrt(2)*sqrt(log(A))/r, sqrt(2)*r*sqrt(log(A)), 'proved')
    """
    return _optimum(objective, over, given, at, take, timeout, maximum=False)


def maximize(
    objective: Any, over: Any = None, given: Any = (), *, at: Any = None, take: Any = None, timeout: float = 10
) -> Optimum | Choice:
    """As `minimize`, with `argmax` and `maximum`.

    >>> ltsym.maximize("p*(1 - p)", over="p", given="0 <= p <= 1").maximum
    1/4
    """
    return _optimum(objective, over, given, at, take, timeout, maximum=True)


def _optimum(
    objective: Any, over: Any, given: Any, at: Any, take: Any, timeout: float, maximum: bool
) -> Optimum | Choice:
    point = None if take is None else read_number(take, "the value to take")
    problem = read_problem([objective], given, at, over, take, beside=[point] if point else [])
    [formula] = problem.formulas
    x = _variable(over, problem)
    if point is None:
        return replace(optimise(formula, x, problem.given, seconds(timeout), maximum), symbols=problem.symbols)
    found = choose(formula, x, substitute(point, problem.at), problem.given, seconds(timeout), maximum)
    return replace(found, symbols=problem.symbols)


def _variable(over: Any, problem: Problem) -> Term:
    known = variables(*problem.formulas)
    if over is not None:
        if (x := read_variable(over)) in problem.at:
            raise InputError(f"{x.name} is the variable to choose, so it cannot be given a value")
        return read_variable(over, known)
    if len(known) != 1:
        raise InputError(f"say which variable to choose; the formula has {', '.join(v.name for v in known) or 'none'}")
    return known[0]


def chernoff(
    psi: Any, over: Any = None, given: Any = (), *, side: str = "upper", at: Any = None, timeout: float = 10
) -> Tails:
    """Tail bounds for a mean of n, from a bound on the log moment generating function or a family's name.

    >>> ltsym.chernoff("bounded").upper
    exp(-2*n*t**2/(-a + b)**2)
    >>> ltsym.chernoff("bennett", at={"v": 0.1, "b": 1, "t": 0.05, "delta": 0.01}).figures
    {'sample_size': '426'}
    """
    caller, family = Caller.of(psi, over, given, at), family_named(psi) if isinstance(psi, str) else None
    with time_limit(seconds(timeout)), quietly():
        setting = (
            _known(family, separate(caller.given(given))) if family else _own(psi, over, separate(caller.given(given)))
        )
        n, delta, count = asked = setting.n, setting.delta, setting.count
        values = read_at(
            at, [setting.t, *asked, *[v for v in variables(setting.psi, setting.mean) if v is not setting.lam]]
        )
        standing = (gt(setting.t, 0), integer(n), ge(n, 1), gt(delta, 0), lt(delta, 1), integer(count), ge(count, 1))
        check_values(Bound(setting.psi, (*setting.given, *standing), "the Chernoff bound"), values)
        question = {x: value for x, value in values.items() if x in (setting.t, *asked)}
        if not question:
            return replace(derive_tails(_at(setting, values), side, {}, timeout), symbols=caller.symbols)
        require_values([setting.psi, *question.values()], values, but=setting.lam)
        if not ({setting.t, n} <= set(question) or count in question or delta in question and len(question) > 1):
            t = setting.t.name
            raise InputError(f"for numbers, give two of {t}, {n.name} and {delta.name}, or give {count.name}")
        return replace(derive_tails(setting, side, values, timeout), symbols=caller.symbols)


def _known(family: Family, given: tuple[Term, ...]) -> Setting:
    deviation = parse(family.deviation)
    psi, mean = parse(family.psi), parse(family.mean)
    [t] = deviation.free - psi.free
    envelopes = {sign: (parse(v), parse(c)) for sign, (v, c) in family.envelopes.items()}
    rates = {sign: parse(rate) for sign, rate in family.rates.items()}
    hypotheses = (*read_given(family.given), *given)
    return Setting(
        psi, var("lambda"), hypotheses, mean, t, deviation, family.title, prose(family.setting), envelopes, rates
    )


def _own(psi: Any, over: Any, given: tuple[Term, ...]) -> Setting:
    if isinstance(psi, str) and len(psi) > 2 and psi.replace("-", "").replace(" ", "").isalpha():
        close = get_close_matches(psi.lower(), FAMILIES, 1)
        raise InputError(
            f"no family {psi!r}; " + (f"did you mean {close[0]}?" if close else f"there are {', '.join(FAMILIES)}")
        )
    formula = read_number(psi, "the log moment generating function")
    known = variables(formula)
    usual = known if len(known) == 1 else [var(name) for name in _USUAL_NAMES if var(name) in known]
    if over is None and not usual:
        raise InputError("say which variable the function is of, as in --over s")
    return own_setting(formula, usual[0] if over is None else read_variable(over, known), given)


def _at(setting: Setting, values: dict[Term, Term]) -> Setting:
    def put(term: Term) -> Term:
        return substitute(term, values)

    if not values:
        return setting
    return replace(
        setting,
        psi=put(setting.psi),
        given=tuple([put(h) for h in setting.given if put(h).free]),
        mean=put(setting.mean),
        deviation=put(setting.deviation),
        description=(setting.description, " (with ", stated(values), ")") if setting.description else "",
        envelopes={sign: (put(v), put(c)) for sign, (v, c) in setting.envelopes.items()},
        rates={sign: put(rate) for sign, rate in setting.rates.items()},
    )
