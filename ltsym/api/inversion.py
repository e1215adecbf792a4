"""Evaluating a bound, and solving it for one of its variables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ltsym.api.catalogue import named, resolve_entry
from ltsym.api.inputs import Caller, read_at, read_variable
from ltsym.derive import evaluation
from ltsym.derive.bounds import Bound
from ltsym.derive.inversion import result
from ltsym.elaborate.reading import read, read_number
from ltsym.render.notation import synonyms
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, var, variables

EVALUATION_SECONDS = 10


def evaluate(bound: Any, at: Any = None, digits: int = 30, given: Any = ()) -> Any:
    """The bound at these values, as an mpmath number with at least `digits` right digits.

    mpmath prints a number at its own working precision; `mpmath.nstr` shows more.

    >>> import mpmath
    >>> mpmath.nstr(ltsym.evaluate("hoeffding", at={"n": 1000, "delta": "1e-300"}), 25)
    '0.5879917835...'
    """
    return value_of(bound, at, digits, given).mpf()


def value_of(bound: Any, at: Any, digits: int, given: Any = ()) -> evaluation.Value:
    entry, rest = resolve_entry(bound, at)
    stated = _with_given(entry.bound, Caller.of(bound, at, given).given(given))
    try:
        with time_limit(EVALUATION_SECONDS):
            return evaluation.evaluate(stated, read_at(rest, [stated.formula, *stated.given]), digits)
    except OutOfTime:
        raise TooLarge(f"the value takes more than {EVALUATION_SECONDS} seconds to compute") from None


def invert(
    bound: Any, target: Any = None, solve_for: Any = None, given: Any = (), at: Any = None, timeout: float = 10
) -> result.Inversion:
    """Solve `bound <= target`: exactly, by an elementary sufficient form and, at values, for the least integer.

    `target` is by default eps, or delta for a tail bound of the catalogue. `solve_for` is by default n, or the
    variable that a bound of the catalogue counts. The bound may also be given as the whole inequality.

    >>> ltsym.invert("vc", at={"d": 10, "delta": 0.05, "eps": 0.1}).least
    20630
    >>> ltsym.invert("2*exp(-2*n*eps^2)", target="delta", solve_for="n").exact
    log(2/delta)/(2*eps**2)
    """
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError(f"the time limit is a positive number of seconds, not {timeout!r}")
    caller = Caller.of(bound, target, solve_for, given, at)
    bound, target = _sides(bound, target)
    entry, rest = resolve_entry(bound, at)
    level = _default_target(entry.target, entry.bound, rest) if target is None else read_number(target, "the target")
    stated = _with_given(entry.bound, caller.given(given))
    values = read_at(rest, [stated.formula, level, *stated.given])
    known = variables(stated.formula, level, *values.values())
    if solve_for is None and var(entry.size) not in (*known, *synonyms(known)):
        names = ", ".join(v.name for v in known)
        raise InputError(f"there is no {entry.size} to solve for; choose one of {names} with --solve-for")
    x = read_variable(entry.size if solve_for is None else solve_for, known)
    return replace(result.invert(stated, level, x, values, timeout), symbols=caller.symbols)


def _sides(bound: Any, target: Any) -> tuple[Any, Any]:
    if named(bound) or (claim := read(bound)).op not in ("le", "ge", "lt", "gt", "eq"):
        return bound, target
    if claim.op not in ("le", "ge"):
        raise InputError("an inequality to solve is written with <= or >=")
    if target is not None:
        raise InputError("the inequality has its own target; leave out one of the two")
    left, right = claim.args
    return (left, right) if claim.op == "le" else (right, left)


def _default_target(usual: str, bound: Bound, at: Any) -> Term:
    """A value for eps, which is not in the bound, also names the target of a tail bound."""
    names = [read_variable(name) for name in at] if isinstance(at, Mapping) else []
    return var("eps") if var("eps") in set(names) - bound.formula.free and var(usual) not in names else var(usual)


def _with_given(bound: Bound, given: tuple[Term, ...]) -> Bound:
    spellings = synonyms(variables(bound.formula))
    return replace(bound, given=tuple(dict.fromkeys([*bound.given, *[substitute(h, spellings) for h in given]])))
