"""Whatever a user may hand over as a formula: text, LaTeX, SymPy or a Python number."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from ltsym.elaborate.inference import inferred
from ltsym.syntax.layout import as_written
from ltsym.syntax.parse import parse
from ltsym.syntax.text import to_text
from ltsym.terms.build import FALSE, TRUE
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import EVENT, NUMBER, Sort, describe
from ltsym.terms.tree import Term, node, num, var

_LATEX = re.compile(r"[\\$]")


def is_sympy(thing: object) -> bool:
    return hasattr(thing, "free_symbols")  # asked this way so that SymPy need not be loaded


def is_latex(text: str) -> bool:
    return bool(_LATEX.search(text))


def read(formula: Any, scope: Mapping[str, Sort] | None = None) -> Term:
    """Text is LaTeX if it has a backslash or a dollar sign. A float is the decimal that it prints as."""
    if isinstance(formula, Term):
        return formula
    if isinstance(formula, str):
        if is_latex(formula):
            from ltsym.syntax.latex_in import parse_latex

            return parse_latex(formula)
        return parse(formula, scope)
    if is_sympy(formula):
        from ltsym.syntax.bridge import from_sympy

        return from_sympy(formula)
    if isinstance(formula, bool):
        return TRUE if formula else FALSE
    if isinstance(formula, Rational):
        return as_written(num(Fraction(int(formula.numerator), int(formula.denominator))))
    if isinstance(formula, Real | Decimal):
        if not Decimal(str(formula)).is_finite():
            raise InputError(f"{formula} is not a real number")
        return parse(str(formula).removesuffix(".0"))
    raise InputError(f"expected a formula as text, LaTeX or SymPy, not {type(formula).__name__}")


def read_together(formulas: Sequence[Any], sorts: Mapping[str, Sort] | None = None) -> list[Term]:
    """Formulas as written, in which one name is one thing. A name with no declared sort has the one its use shows."""
    texts = [text for text in formulas if isinstance(text, str) and not is_latex(text)]
    scope = {**inferred(texts, sorts or {}), **(sorts or {})}

    def average(op: str, body: Term, *over: str) -> Term:
        return node("mean" if op == "E" else "chance", body, *[var(name, scope.get(name, NUMBER)) for name in over])

    return [parse(f, scope, average) if isinstance(f, str) and f in texts else read(f) for f in formulas]


def read_number(formula: Any, role: str = "the formula", scope: Mapping[str, Sort] | None = None) -> Term:
    return _of_sort(read(formula, scope), NUMBER, role)


def read_claim(formula: Any, role: str = "the claim", scope: Mapping[str, Sort] | None = None) -> Term:
    return _of_sort(read(formula, scope), EVENT, role)


def read_given(given: Any, scope: Mapping[str, Sort] | None = None) -> tuple[Term, ...]:
    """Hypotheses as written, chains whole (`build.conjuncts` splits them). One may be given without its list."""
    return tuple(dict.fromkeys(read_claim(item, "a hypothesis", scope) for item in listed(given)))


def listed(things: Any) -> list[Any]:
    if things is None:
        return []
    if isinstance(things, set | frozenset):
        return sorted(things, key=str)
    return list(things) if isinstance(things, Iterable) and not isinstance(things, str | bytes) else [things]


def _of_sort(term: Term, sort: Sort, role: str) -> Term:
    if term.sort != sort:
        example = ", such as n >= 1" if sort == EVENT else ""
        raise InputError(f"{role} must be {describe(sort)}{example}, but {to_text(term)} is {describe(term.sort)}")
    return term
