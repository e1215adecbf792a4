"""The objects that a proof speaks of, and formulas about them: as written, and as meant.

What is written may use defined names and leave the draws of an expectation unsaid. What is meant has neither.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

from ltsym.elaborate.reading import is_latex, parse, read, read_together
from ltsym.search.operators.forms import is_square
from ltsym.search.operators.standing import in_coordinates
from ltsym.syntax.layout import DECLARED, UNNAMED, is_unnamed
from ltsym.syntax.names import split_name
from ltsym.syntax.text import to_text
from ltsym.terms.build import ONE, forall
from ltsym.terms.definedness import values_of
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, NUMBER, VECTOR, Sort, law_of
from ltsym.terms.substitution import body_at, substitute
from ltsym.terms.tree import Term, node, subterms, var, variables


class Formula(NamedTuple):
    written: Term
    meant: Term


@dataclass
class Setting:
    scope: dict[str, Sort] = field(default_factory=dict)
    draws: dict[Term, Term] = field(default_factory=dict)  # independent of each other, with their laws
    definitions: dict[Term, Term] = field(default_factory=dict)  # what a name means; it may hold draws
    lengths: dict[Term, Term] = field(default_factory=dict)  # of vectors, and of the members of sets of vectors

    def add(self, name: str, sort: Sort) -> Term:
        if self.scope.setdefault(name, sort) != sort:
            raise InputError(f"{name} is declared twice, as different kinds of thing")
        return var(name, sort)

    def infer(self, texts: Iterable[Any], local: Mapping[str, Sort] | None = None) -> dict[str, Sort]:
        """The scope in which to read these formulas."""
        scope = {**self.scope, **(local or {})}
        used = variables(*read_together([t for t in texts if isinstance(t, str) and not is_latex(t)], scope))
        return {**{x.name: x.sort for x in used if x.sort != NUMBER}, **scope}

    def read(self, formula: Any, local: Mapping[str, Sort] | None = None, alongside: Sequence[Any] = ()) -> Formula:
        """A name that is new and free in the formula keeps the sort that its use gives it."""
        if isinstance(formula, str) and not is_latex(formula):
            written = parse(formula, self.infer([formula, *alongside], local), self.average)
        else:
            written = read(formula)
        _refuse_constant_entries(written)
        for x in variables(written):
            if x.name not in (local or ()) and x.sort[0] not in ("n", "e") and not is_unnamed(x):
                self.scope.setdefault(x.name, x.sort)
        return self.formula(written)

    def formula(self, written: Term) -> Formula:
        return Formula(written, self._expanded(written, {}, {}))

    def random_in(self, meant: Term) -> list[Term]:
        return [x for x in self.draws if x in meant.free]

    def average(self, op: str, body: Term, *named: str) -> Term:
        """E[body] or Pr[body] as written: over the draws named, or else over all that are free in it."""
        present = self.random_in(self._expanded(body, {}, {}))
        drawn = [self._draw(name) for name in named] or present or list(self.draws)[:1]
        if not drawn:
            raise InputError("nothing is random here; declare something, as in 'X random' or 'z ~ D^n'")
        for x in drawn[::-1]:
            body, op = node(op, x, var(DECLARED if named else UNNAMED, law_of(x.sort)), body), "E"
        return body

    def _draw(self, name: str) -> Term:
        x = var(name, self.scope[name]) if name in self.scope else ONE
        if len(found := self.random_in(self.definitions.get(x, x))) != 1:
            raise InputError(f"{name} is not declared as a random variable")
        return found[0]

    def surely(self, claim: Term, draws: Iterable[Term]) -> Term:
        """That the claim holds whatever the values of these draws."""
        return reduce(lambda inner, x: self._for_all(x, inner), list(draws)[::-1], claim)

    def _for_all(self, x: Term, claim: Term) -> Term:
        """What is said of each entry of an i.i.d. sample is said of their one law."""
        law = self.draws[x]
        each = law.op == "iid" and claim.op == "forall" and claim.args[1] is node("range", ONE, law.args[1])
        if each and (single := self._single_entry(x, claim.args[2])):
            inner = forall(single[0], values_of(law.args[0]), single[1])
            return forall(*claim.args[:2], inner) if claim.args[0] in inner.free else inner
        return forall(x, values_of(law), claim)

    def _single_entry(self, x: Term, body: Term) -> tuple[Term, Term] | None:
        """For a sequence of unnamed law of which the body reads one entry: that entry as a draw, and the body."""
        entries = [t for t in subterms(body) if t.op == "index" and t.args[0] is x]
        if len(entries) != 1 or not is_unnamed(self.draws[x]) or not entries[0].free <= body.free:
            return None
        one = var(x.name, x.sort[1])
        rest = substitute(body, {entries[0]: one})
        return None if x in rest.free or one in body.free else (one, rest)

    def _expanded(self, term: Term, bound: dict[Term, bool], lengths: dict[Term, Term]) -> Term:
        """`bound` says of each variable bound around the term whether a definition may refer to it."""
        if term in self.definitions and not (term in bound and not bound[term]):
            meaning = self.definitions[term]
            if clash := [x for x in variables(meaning) if not bound.get(x, True)]:
                raise InputError(f"{to_text(term)} depends on {clash[0].name}, which is bound here; use another letter")
            return meaning
        if not term.args:
            return term
        if term.op in BINDERS:
            return self._binder(term, bound, lengths)
        args = tuple([self._expanded(arg, bound, lengths) for arg in term.args])
        if (term.op, args[0].op) in (("apply", "lambda"), ("index", "tuple")):
            return body_at(*args)
        known = {**self.lengths, **lengths}
        whole = Term(term.op, args)
        if is_square(term) and term.args[0].op == "norm":
            return args[0].args[0]
        if term.op not in ("dot", "norm"):
            return whole
        return in_coordinates(whole, lambda v: _length(v, known))

    def length_in(self, x: Term, domain: Term) -> dict[Term, Term]:
        """The length of x, if it is a member of this set of vectors."""
        sizes = [domain.args[1]] if domain.op in ("iid", "tuples") and x.sort == VECTOR else []
        sizes += [self.lengths[part] for part in subterms(domain) if part in self.lengths]
        return {x: sizes[0]} if sizes else {}

    def _binder(self, term: Term, bound: dict[Term, bool], lengths: dict[Term, Term]) -> Term:
        x, *domain, body = term.args
        implicit = x in self.draws and bool(domain) and domain[0].op == "var" and domain[0].name in (UNNAMED, DECLARED)
        domain = [self.draws[x]] if implicit else [self._expanded(d, bound, lengths) for d in domain]
        inner = {**lengths, **(self.length_in(x, domain[0]) if domain else {})}
        body = self._expanded(body, {**bound, x: x in self.draws}, inner)
        if implicit and domain[0].op == "iid" and (single := self._single_entry(x, body)):
            return node(term.op, single[0], domain[0].args[0], single[1])
        return node(term.op, x, *domain, body)


def _length(vector: Term, lengths: Mapping[Term, Term]) -> Term | None:
    """A combination of vectors is as long as they are; x[i] and x(z) are as long as x was declared to make them."""
    if vector.op == "tuple":
        parts = [t.args[0] for t in subterms(vector) if t.op == "index" and t.args[1] is vector.args[0]]
        return next(filter(None, [_length(part, lengths) for part in parts]), None)
    return _length(vector.args[0], lengths) if vector.op in ("index", "apply") else lengths.get(vector)


def _refuse_constant_entries(term: Term) -> None:
    """Under a sum over i, a number called a_i is surely meant to vary with i."""
    for binder in [t for t in subterms(term) if t.op in BINDERS]:
        for x in variables(binder):
            stem, subscript, _ = split_name(x.name)
            if subscript == binder.args[0].name and x.sort == NUMBER:
                raise InputError(
                    f"{x.name} would be one number for every {subscript}, as {stem} is not a sequence here"
                )
