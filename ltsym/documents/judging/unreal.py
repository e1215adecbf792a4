"""Complex numbers and sets, put so that the laws of the real numbers prove nothing false of them."""

import re
from dataclasses import dataclass, replace

from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Definition
from ltsym.documents.prose.wording import plain_letter
from ltsym.elaborate.conventions import COMPLEX, RESIDUE, SET, Conventions, Matter, rebuilt
from ltsym.syntax.latex_in.atoms import INNER, NORM, PROBABILITY, PRODUCT, VARIANCE, arguments, atom, head, kind
from ltsym.terms.build import RELATIONS, E
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term, subterms

_FIELD = ("add", "neg", "mul", "div", "sum", "prod", "exp")  # an identity in these extends to the complex numbers


class NotReal(Exception):
    """The claim orders things that are not real numbers, or is a hypothesis on them."""


@dataclass(frozen=True)
class Unreal:
    complex: frozenset[str]  # letters; residues, which obey the same identities, among them
    sets: frozenset[str]  # letters, with the shape of their subscripts

    @classmethod
    def of(cls, conventions: Conventions, parts: list[Term], scalars: frozenset[str]) -> "Unreal":
        """`parts` are those of a chain, and `scalars` the letters that have a range."""
        letters = conventions.subjects(Matter.VALUES, COMPLEX) | conventions.subjects(Matter.VALUES, RESIDUE)
        counting = {x for t in parts if t.op in BINDERS for x in (t.args[0], *t.args[1].free)}
        counting |= {x for t in parts if "_{" in head(t) for x in arguments(t)}
        free = {kind(t) for t in parts if head(t) and t not in counting and kind(t)[:1].isascii()} - scalars
        exponents = [t.args[-1] for t in parts if t.op == "exp" or t.op == "pow" and t.args[0] is E]
        factors = {head(x) for power in exponents for t in subterms(power) if t.op == "mul" for x in t.args}
        if "i" in free and (letters or "i" in factors):
            letters.add("i")
        letters = letters | free - {""} if "" in letters else letters - {head(x) for x in counting}
        return cls(frozenset(map(_bare, letters)) - {""}, frozenset(conventions.subjects(Matter.VALUES, SET)))

    def through(self, definitions: list[Definition]) -> "Unreal":
        """With the symbols that are defined to be complex."""
        found = self
        for each in definitions:
            if found.is_complex(each.value) and is_symbol(each.pattern):
                found = replace(found, complex=found.complex | {_bare(kind(each.pattern))})
        return found

    def is_complex(self, term: Term) -> bool:
        if kind(term) in (NORM, PROBABILITY, VARIANCE) or term.op in ("abs", "indicator", "card"):
            return False
        if term.op in BINDERS:
            return self.is_complex(term.args[-1])
        return _bare(kind(term)) in self.complex or any(map(self.is_complex, arguments(term) or term.args))

    def is_set(self, term: Term) -> bool:
        is_made = kind(term) == PRODUCT and any(map(self.is_set, arguments(term)))
        return is_made or term.sort == NUMBER and head(term) in self.sets

    def hidden(self, claim: Term, is_step: bool = False) -> Term:
        """With an unknown function for each operation whose real laws they need not obey."""
        if not self.complex and not self.sets:
            return claim
        if claim.op in ("and", "or", "implies", "forall"):
            return rebuilt(claim, lambda part: self.hidden(part) if part.sort == claim.sort else part)
        result = rebuilt(claim, self._walk)
        is_about_numbers = claim.op in RELATIONS or claim.op == "in" and not head(claim.args[1])
        if is_about_numbers and any(map(self.is_set, result.args)):
            raise NotReal("it compares sets")
        if is_about_numbers and any(map(self.is_complex, claim.args)) and not (is_step and claim.op == "eq"):
            raise NotReal("it orders numbers that are not real")
        return result

    def _walk(self, old: Term) -> Term:
        term = rebuilt(old, self._walk)
        operands = arguments(term) if head(term) else term.args[-1:] if term.op in BINDERS else term.args
        if not head(term) and term.op not in ("abs", "in") and any(map(self.is_set, operands)):
            return self._unknown(term, operands)
        is_whole_power = term.op == "pow" and (term.args[0] is E or (literal(term.args[1]) or 0.5) % 1 == 0)
        if term.op in _FIELD or is_whole_power or not any(map(self.is_complex, operands)):
            return term
        if term.op == "abs" or kind(term) in (NORM, VARIANCE):
            return Term(term.op, (*term.args[:-1], atom(f"{PRODUCT}(|{kind(term)}|)", term.args[-1:])))
        return self._unknown(term, operands) if not head(term) or kind(term) == INNER else term

    @staticmethod
    def _unknown(term: Term, operands: tuple[Term, ...]) -> Term:
        if term.op in BINDERS:
            return Term("sum", (*term.args[:-1], atom(f"{PRODUCT}({term.op})", [term.args[0], *operands])))
        return atom(f"{PRODUCT}({head(term) or term.op} {len(operands)})", operands, term.sort)


def _bare(name: str) -> str:
    """The conjugate of a complex number is complex too."""
    return re.sub("_bar", "", plain_letter(name))
