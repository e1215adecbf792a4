"""From a formula as it is written to the term that it means. Every way into the kernel passes through here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ltsym.elaborate.averages import Bound, average, on_outcomes
from ltsym.elaborate.reading import read_together
from ltsym.elaborate.scope import OMEGA, Formula, Scope, at_outcome
from ltsym.elaborate.vectors import in_coordinates, with_lengths
from ltsym.syntax.names import split_name
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import AVERAGES, BINDERS, EVENT, NUMBER, Sort
from ltsym.terms.substitution import body_at, fresh
from ltsym.terms.tree import Term, subterms, variables


def written(scope: Scope, formulas: Sequence[Any], local: Mapping[str, Sort] | None = None) -> list[Term]:
    terms = read_together(formulas, {**scope.readable, **(local or {})})
    for term in terms:
        _refuse_constant_entries(term)
    return terms


def knowing(scope: Scope, terms: Iterable[Term], but: Iterable[str] = ()) -> Scope:
    """A name that is new and free in these terms keeps the sort that its use gave it."""
    local = {*but, *scope.readable}
    new = [x for term in terms for x in variables(without_subscripts(term)) if x.name not in local]
    for x in new:
        scope = scope if x.sort in (NUMBER, EVENT) else scope.naming(x)
    return replace(scope, numbers=scope.numbers | {x.name for x in new if x.sort == NUMBER})


def without_subscripts(term: Term) -> Term:
    if not any(t.op in AVERAGES and t.args[1:] for t in subterms(term)):
        return term
    return Term(term.op, tuple(map(without_subscripts, term.args[:1] if term.op in AVERAGES else term.args)))


def unfolded(scope: Scope, term: Term, bound: Bound | None = None) -> Term:
    """Without abbreviations, and with binders for the averages. Draws stay free, and vectors whole."""
    bound = bound or {}
    if term.op == "var":
        return at_outcome(term) if term in scope.random and term not in bound else scope.definitions.get(term, term)
    if term.op in BINDERS:
        return _binder(scope, term, bound)
    if term.op in AVERAGES:
        body, subscripts = unfolded(scope, term.args[0], bound), term.args[1:]
        if term.op == "variance":
            body = (body - average(scope, "E", body, subscripts, bound)) ** 2
        return average(scope, "Pr" if term.op == "chance" else "E", body, subscripts, bound)
    if not term.args:
        return term
    args = tuple([unfolded(scope, arg, bound) for arg in term.args])
    return body_at(*args) if (term.op, args[0].op) in (("apply", "lambda"), ("index", "tuple")) else Term(term.op, args)


def _binder(scope: Scope, term: Term, bound: Bound) -> Term:
    """A binder of a draw gives it its value in the abbreviations too. Any other variable is the binder's own."""
    x, *domain = (term.args[0], *[unfolded(scope, d, bound) for d in term.args[1:-1]])
    if x not in scope.laws and x is not OMEGA and any(x in t.free for t in _implied(scope, term)):
        x = fresh(x, [term.args[-1], *_implied(scope, term), *bound])
    body = body_at(term, x)
    if x in scope.definitions:
        scope = replace(scope, definitions={name: value for name, value in scope.definitions.items() if name is not x})
    return Term(term.op, (x, *domain, unfolded(scope, body, {**bound, x: domain[0] if domain else None})))


def _implied(scope: Scope, binder: Term) -> Iterator[Term]:
    """What may come to stand under the binder without being written there."""
    yield from (meaning for name, meaning in scope.definitions.items() if name in binder.free)
    yield from [*scope.laws.values(), *scope.lengths.values()]


def formula(scope: Scope, term: Term) -> Formula:
    """Its random variables are left free."""
    meaning = unfolded(scope, term)
    return Formula(term, in_coordinates(on_outcomes(scope, meaning) if scope.is_mixed else meaning, scope.lengths))


def read(scope: Scope, text: Any, local: Mapping[str, Sort] | None = None) -> tuple[Scope, Formula]:
    """One more formula, and the scope that knows its names."""
    [term] = written(scope, [text], local)
    scope = with_lengths(knowing(scope, [term], local or ()), [unfolded(scope, term)])
    return scope, formula(scope, term)


def _refuse_constant_entries(term: Term) -> None:
    """Under a sum over i, a number called a_i is surely meant to vary with i."""
    for binder in [t for t in subterms(term) if t.op in BINDERS]:
        for x in variables(binder):
            stem, subscript, _ = split_name(x.name)
            if subscript == binder.args[0].name and x.sort == NUMBER:
                raise InputError(
                    f"{x.name} would be one number for every {subscript}, as {stem} is not a sequence here"
                )
