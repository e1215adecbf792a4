"""Orders of growth with explicit constants, rates, comparisons and fixed points."""

import re
from dataclasses import replace
from typing import Any

from ltsym.api.inputs import read_variable
from ltsym.api.problems import read_problem, seconds
from ltsym.derive.bounds import warn_if_frozen
from ltsym.derive.comparison import Comparison, compare_bounds
from ltsym.derive.fixed_points import FixedPoint, find_fixed_point
from ltsym.derive.numbers import decide
from ltsym.derive.orders.leading import Limit
from ltsym.derive.orders.order import Order, decide_order
from ltsym.derive.orders.rates import Rate, find_rate
from ltsym.elaborate.reading import listed, read_number
from ltsym.terms.build import ONE, gt
from ltsym.terms.definedness import literal
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, variables

_INFINITE = ("oo", "+oo", "inf", "infinity", "∞", "+∞", r"\infty")


def big_o(f: Any, g: Any, given: Any = (), *, kind: str = "O", at: Any = None, timeout: float = 10) -> Order:
    """Whether f = O(g) with one constant on the whole region; `kind` may also be "Omega" or "Theta".

    >>> ltsym.big_o("log(e*n/d)", "log(n/d)", given=["d >= 1", "n >= 2*d"]).constant
    5/2
    >>> ltsym.big_o("log(n)", "n^a", given=["n >= 1", "0 < a <= 1"]).path
    {'a': 1/k, 'n': exp(k)}
    """
    problem = read_problem([f, g], given, at)
    a, b = problem.formulas
    return replace(decide_order(a, b, problem.given, seconds(timeout), kind), symbols=problem.symbols)


def rate(
    f: Any,
    given: Any = (),
    *,
    tilde: bool = False,
    fixed: Any = (),
    limit: str | None = None,
    at: Any = None,
    timeout: float = 10,
) -> Rate:
    """What one writes inside O(.), with its constant. With no `given`, the usual region is proposed.

    `tilde` moves logarithms into `hidden`; the constant may depend on the variables in `fixed`; `limit`, as in
    "n -> oo" or "eps -> 0", asks for the leading term too.

    >>> found = ltsym.rate("3*sqrt(log(2/delta)/(2*n)) + 1/n", given=["n >= 1", "0 < delta <= 1/2"])
    >>> found.expr, found.status
    (sqrt(log(1/delta)/n), 'proved')
    """
    problem = read_problem([f], given, at, fixed)
    [formula] = problem.formulas
    names = [part for name in listed(fixed) for part in (name.split(",") if isinstance(name, str) else [name])]
    held = [read_variable(name, variables(formula)) for name in names]
    nearing = None if limit is None else _limit(limit, formula)
    found = find_rate(
        formula, problem.given, seconds(timeout), propose=not problem.stated, tilde=tilde, fixed=held, limit=nearing
    )
    return replace(found, symbols=problem.symbols)


def _limit(text: Any, formula: Term) -> Limit:
    name, *end = re.split(r"->|→|\\to\b|=", str(text).strip("$ "))
    if len(end) != 1:
        raise InputError(f'write the limit as "n -> oo" or "eps -> 0", not {text!r}')
    x, target = read_variable(name, variables(formula)), end[0].strip()
    point = None if target.lower() in _INFINITE else read_number(re.sub(r"\^?\+$", "", target), "the limit")
    if point is not None and x in point.free:
        raise InputError(f"the limit of {x.name} cannot depend on {x.name}")
    return Limit(x, point)


def compare(
    first: Any, second: Any, given: Any = (), *, over: Any = "n", at: Any = None, level: Any = 1, timeout: float = 10
) -> Comparison:
    """Which bound is smaller and from which n on, and from which n each is below `level`, so not vacuous.

    >>> found = ltsym.compare("10/n", "1/sqrt(n)")
    >>> found.smaller, found.from_n, found.nonvacuous
    ('first', 100, (11, 2))
    """
    threshold = read_number(level, "the level")
    problem = read_problem([first, second], given, at, over, level, beside=[threshold])
    if read_variable(over) in problem.at:
        raise InputError(f"{read_variable(over).name} is what varies, so it cannot be given a value")
    n = read_variable(over, variables(*problem.formulas))
    for bound in problem.named:
        warn_if_frozen(bound, problem.at, n)
    a, b = problem.bounds
    found = compare_bounds(
        (a, b),
        [bound.formula for bound in problem.named],
        n,
        substitute(threshold, problem.at),
        problem.at,
        seconds(timeout),
    )
    return replace(found, symbols=problem.symbols)


def fixed_point(
    psi: Any, over: Any = "r", given: Any = (), *, gamma: Any = 1, power: Any = 2, at: Any = None, timeout: float = 10
) -> FixedPoint:
    """The least r > 0 from which on psi(r) <= gamma r^power, and its rate.

    >>> ltsym.fixed_point("sigma*r*sqrt(d/n)", gamma="gamma").radius
    sigma*sqrt(d/n)/gamma
    """
    slope, exponent = read_number(gamma, "gamma"), read_number(power, "the power")
    if not slope.free and not decide(gt(slope, 0)) or (literal(exponent) or 0) <= 0:
        raise InputError("gamma must be positive, and the power must be a positive number")
    problem = read_problem([psi], given, at, over, gamma, beside=[slope])
    if (r := read_variable(over)) in problem.at or r in slope.free:
        raise InputError(f"{r.name} is solved for, so it can have no value and cannot occur in gamma")
    [formula], slope = problem.formulas, substitute(slope, problem.at)
    growth = r if exponent is ONE else r**exponent
    found = find_fixed_point(formula, growth if slope is ONE else slope * growth, r, problem.given, seconds(timeout))
    return replace(found, symbols=problem.symbols)
