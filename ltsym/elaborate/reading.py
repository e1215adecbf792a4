"""Whatever a user may hand over as a formula: text, LaTeX, SymPy or a Python number."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from ltsym.elaborate.building import Builder, with_premises
from ltsym.elaborate.domains import where_defined
from ltsym.elaborate.inference import Inference
from ltsym.elaborate.matrices import with_matrix_names
from ltsym.elaborate.naming import resolved
from ltsym.syntax.calls import with_lettered
from ltsym.syntax.floats import binary_number
from ltsym.syntax.layout import as_written
from ltsym.syntax.parse import from_text
from ltsym.syntax.surface import Place, Tree, leaf
from ltsym.syntax.text import to_text
from ltsym.terms.build import FALSE, TRUE
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import EVENT, NUMBER, Sort, describe
from ltsym.terms.tree import Term, num, variables

_LATEX = re.compile(r"[\\$]")


def is_sympy(thing: object) -> bool:
    return hasattr(thing, "free_symbols")  # asked this way so that SymPy need not be loaded


def is_latex(text: str) -> bool:
    return bool(_LATEX.search(text))


def read_together(formulas: Sequence[Any], sorts: Mapping[str, Sort] | None = None) -> list[Term]:
    """Formulas as written, in which one name is one thing. A name with no declared sort has the one its use shows.

    Text is LaTeX if it has a backslash or a dollar sign. A float is the decimal that it prints as.
    """
    if all(isinstance(formula, Term) for formula in formulas):
        return list(formulas)
    shaped = [x for x in variables(*[f for f in formulas if isinstance(f, Term)]) if x.sort != NUMBER]
    declared = {**{x.name: x.sort for x in shaped}, **(sorts or {})}
    trees = resolved(with_matrix_names(_trees(formulas, declared), declared), declared)
    builder = Builder(Inference(trees, declared))
    return [formula.data if formula.op == "term" else with_premises(builder.term(formula)) for formula in trees]


def _trees(formulas: Sequence[Any], declared: Mapping[str, Sort]) -> list[Tree]:
    latex = {k: f for k, f in enumerate(formulas) if isinstance(f, str) and is_latex(f)}
    trees = {k: _tree(f, declared) for k, f in enumerate(formulas) if k not in latex}
    if objects := [f for f in formulas if is_sympy(f)]:
        from ltsym.syntax.sympy_in import symbols_of

        symbols_of(objects)
    if latex:
        from ltsym.syntax.latex_in import from_latex

        trees.update(zip(latex, from_latex(list(latex.values()), declared, list(trees.values())), strict=True))
    return with_lettered([trees[k] for k in sorted(trees)], [k in latex for k in sorted(trees)], declared)


def _tree(formula: Any, declared: Mapping[str, Sort]) -> Tree:
    if isinstance(formula, Term | Tree):
        return leaf(formula)
    if isinstance(formula, str):
        return from_text(formula, declared)
    if is_sympy(formula):
        from ltsym.syntax.sympy_in import from_sympy

        return from_sympy(formula).at(Place(formula))
    if isinstance(formula, bool):
        return leaf(TRUE if formula else FALSE)
    if isinstance(formula, Rational):
        return leaf(as_written(num(Fraction(int(formula.numerator), int(formula.denominator)))))
    if isinstance(formula, Real | Decimal):
        if not Decimal(str(formula)).is_finite():
            raise InputError(f"{formula} is not a real number")
        if hasattr(formula, "_mpf_"):  # it prints fewer digits than it has
            return leaf(binary_number(formula._mpf_))
        return from_text(str(formula).removesuffix(".0"))
    raise InputError(f"expected a formula as text, LaTeX or SymPy, not {type(formula).__name__}")


def read(formula: Any, scope: Mapping[str, Sort] | None = None) -> Term:
    return read_together([formula], scope)[0]


def parse(text: str, scope: Mapping[str, Sort] | None = None) -> Term:
    return read_together([text], scope)[0]


def read_number(formula: Any, role: str = "the formula", scope: Mapping[str, Sort] | None = None) -> Term:
    return _of_sort(read(formula, scope), NUMBER, role)


def read_claim(formula: Any, role: str = "the claim", scope: Mapping[str, Sort] | None = None) -> Term:
    return _of_sort(read(formula, scope), EVENT, role)


def read_given(given: Any, scope: Mapping[str, Sort] | None = None) -> tuple[Term, ...]:
    """Hypotheses as written, chains whole (`build.conjuncts` splits them). One may be given without its list."""
    terms = [_of_sort(term, EVENT, "a hypothesis") for term in read_together(listed(given), scope)]
    return tuple(dict.fromkeys(map(where_defined, terms)))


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
