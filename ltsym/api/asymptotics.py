"""Orders of growth with explicit constants, rates, comparisons and fixed points."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ltsym.api.inputs import COMMA, read_variable
from ltsym.api.problems import Arguments, Problem, limited
from ltsym.derive.bounds import Held, warn_if_held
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
from ltsym.terms.sorts import BINDERS
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, variables

_INFINITE = ("oo", "+oo", "inf", "infinity", "∞", "+∞", r"\infty")


@limited
def big_o(f: Any, g: Any, given: Any = (), *, kind: str = "O", at: Any = None, timeout: float = 10) -> Order:
    """Whether f = O(g) with one constant on the whole region; `kind` may also be "Omega" or "Theta".

    >>> ltsym.big_o("log(e*n/d)", "log(n/d)", given=["d >= 1", "n >= 2*d"]).constant
    5/2
    >>> ltsym.big_o("log(n)", "n^a", given=["n >= 1", "0 < a <= 1"]).path
    {'a': 1/k, 'n': exp(k)}
    """
    problem = Arguments.read([f, g], given, at).problem()
    with problem.compounds.in_messages():
        a, b = problem.formulas
        found = decide_order(a, b, problem.given, timeout, kind)
    return problem.as_typed(found if problem.compounds.are_free else found.without_refutation(), _on_a_region(problem))


def _on_a_region(problem: Problem, limit: Term | None = None, fixed: Sequence[Term] = ()) -> list[Held]:
    """Every variable moves, a letter too. So only one with a value, or that is fixed or outlasts a limit, is held."""
    sizes = [bound.size for bound in problem.named if bound.size not in problem.at]
    found: dict[Term, Held] = {}
    for x in dict.fromkeys([*([limit] if limit else []), *sizes, *variables(*problem.formulas)]):
        for h in problem.held(x):
            if h.value or x is limit or h.quantity in fixed:
                found.setdefault(h.quantity, h)
            elif x in sizes and problem.compounds.thawed(h.quantity).op not in BINDERS:  # a sum up to n shows it
                found.setdefault(h.quantity, replace(h, relation=""))
    return list(found.values())


@limited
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
    names = [part for name in listed(fixed) for part in (COMMA.split(name) if isinstance(name, str) else [name])]
    call = Arguments.read([f], given, at, *(None, None) if limit is None else _ends(limit), *names)
    x, end, *names = call.others
    problem = call.problem(*[read_number(end, "the limit")] if end else [], unknown=x)
    with problem.compounds.in_messages():
        [formula] = problem.formulas
        still = [read_variable(problem.compounds.frozen(name), variables(formula)) for name in names]
        nearing = x and Limit(problem.variable(x, [formula], counting=True), next(iter(problem.beside), None))
        if nearing and nearing.end and nearing.x in problem.compounds.thawed(nearing.end).free:
            raise InputError(f"the limit of {nearing.x.name} cannot depend on {nearing.x.name}")
        found = find_rate(
            formula,
            problem.given,
            timeout,
            propose=not problem.stated,
            tilde=tilde,
            fixed=still,
            limit=nearing,
        )
    return problem.as_typed(found, _on_a_region(problem, nearing.x if nearing else None, still))


def _ends(text: Any) -> tuple[str, str | None]:
    """The variable and its limit, which is None for infinity."""
    name, *end = re.split(r"->|→|\\to\b|=", str(text).strip("$ "))
    if len(end) != 1:
        raise InputError(f'write the limit as "n -> oo" or "eps -> 0", not {text!r}')
    target = end[0].strip()
    return name, None if target.lower() in _INFINITE else re.sub(r"\^?\+$", "", target)


@limited
def compare(
    first: Any, second: Any, given: Any = (), *, over: Any = "n", at: Any = None, level: Any = 1, timeout: float = 10
) -> Comparison:
    """Which bound is smaller and from which n on, and from which n each is below `level`, so not vacuous.

    >>> found = ltsym.compare("10/n", "1/sqrt(n)")
    >>> found.smaller, found.from_n, found.nonvacuous
    ('first', 100, (11, 2))
    """
    call = Arguments.read([first, second], given, at, over, level)
    over, level = call.others
    problem = call.problem(read_number(level, "the level"), unknown=over)
    with problem.compounds.in_messages():
        if over in problem.at:
            raise InputError(f"{over.name} is what varies, so it cannot be given a value")
        n, (a, b) = problem.variable(over, problem.formulas, counting=True), problem.bounds
        written, threshold = [bound.formula for bound in problem.named], substitute(problem.beside[0], problem.at)
        found = compare_bounds((a, b), written, n, threshold, problem.at, timeout)
    warn_if_held(problem.compounds.thawed(held := problem.held(n)))
    return problem.as_typed(found, held)


@limited
def fixed_point(
    psi: Any, over: Any = "r", given: Any = (), *, gamma: Any = 1, power: Any = 2, at: Any = None, timeout: float = 10
) -> FixedPoint:
    """The least r > 0 from which on psi(r) <= gamma r^power, and its rate.

    >>> ltsym.fixed_point("sigma*r*sqrt(d/n)", gamma="gamma").radius
    sigma*sqrt(d/n)/gamma
    """
    call = Arguments.read([psi], given, at, over, gamma, power)
    over, gamma, power = call.others
    slope, exponent = read_number(gamma, "gamma"), read_number(power, "the power")
    if not slope.free and not decide(gt(slope, 0)) or (literal(exponent) or 0) <= 0:
        raise InputError("gamma must be positive, and the power must be a positive number")
    problem = call.problem(slope, unknown=over)
    with problem.compounds.in_messages():
        if (r := read_variable(over)) in problem.at or r in slope.free:
            raise InputError(f"{r.name} is solved for, so it can have no value and cannot occur in gamma")
        [formula], slope = problem.formulas, substitute(problem.beside[0], problem.at)
        r = problem.variable(r, [formula, r])
        growth = r if exponent is ONE else r**exponent
        line = growth if slope is ONE else slope * growth
        found = find_fixed_point(formula, line, r, problem.given, timeout)
    return problem.as_typed(found, _on_a_region(problem, r))
