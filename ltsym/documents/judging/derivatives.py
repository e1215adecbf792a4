"""The derivatives in a step, worked out by the kernel's rules. What they do not reach stays an unknown function."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ltsym.documents.prose.said import Definition, Pairs
from ltsym.elaborate.conventions import rebuilt
from ltsym.kernel.calculus import derivative, is_smooth
from ltsym.syntax.latex_in.atoms import AVERAGES, DERIVATIVE, arguments, atom, head, is_unsaid, kind, stems
from ltsym.terms.build import ZERO, add
from ltsym.terms.definedness import is_finite_range
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, subterms, var

_OTHERS = (*AVERAGES, "tr", "Tr", "det")  # no functions of a number


def dependences(terms: Iterable[Term], definitions: Sequence[Definition]) -> Pairs:
    """A letter depends on what it is defined from, and on x if dy/dx is written. Any other is held fixed."""
    found = {
        (name, _letter(f.variable))
        for term in terms
        for t in subterms(term)
        if kind(t) == DERIVATIVE and t.args and (f := t.args[-1]).variable not in f.body.free
        for name in stems(f.body)
    }
    direct = [
        (name, stems(each.value) - stems(*each.parameters))
        for each in definitions
        for name in stems(each.pattern) - stems(*arguments(each.pattern))
    ]
    for _ in direct:
        found |= {(name, x) for name, made_of in direct for x in made_of | {x for y, x in found if y in made_of}}
    return frozenset(found)


def differentiated(term: Term, moving: Pairs, arrays: set[str]) -> Term:
    """`arrays` are the letters of vectors and matrices."""
    if DERIVATIVE not in stems(term):
        return term
    term = rebuilt(term, lambda part: differentiated(part, moving, arrays))
    if kind(term) != DERIVATIVE:
        return term
    *indices, point, f = arguments(term)
    x, body = f.variable, f.body
    letters = frozenset([_letter(x), *[y for y, on in moving if on == _letter(x)]])
    direction = _Direction(x, head(term), tuple(indices), letters)
    is_opaque = x not in body.free and bool(body.free) or _letter(x) in arrays
    return substitute(direction.unknown(body) if is_opaque else direction.slope(body), {x: point})


def _letter(x: Term) -> str:
    return x.name.removeprefix(DERIVATIVE).rstrip("'")


@dataclass(frozen=True)
class _Direction:
    x: Term
    name: str  # of the derivative's atom, which has that of the author's variable
    indices: tuple[Term, ...]  # of that variable
    letters: frozenset[str]  # that may vary with it

    def slope(self, term: Term) -> Term:
        """By the chain rule, with a variable for each part that is no elementary function."""
        parts: dict[Term, Term] = {}

        def flattened(t: Term) -> Term:
            if t is self.x or self._is_fixed(t):
                return t
            is_plain = not head(t) and t.op not in BINDERS and all(arg.sort == NUMBER for arg in t.args)
            if is_plain and is_smooth(Term(t.op, (self.x,) * len(t.args)), self.x):
                return rebuilt(t, flattened)
            return parts.setdefault(t, var(f"part {len(parts)}"))

        flat = flattened(term)
        terms = [derivative(flat, self.x), *[derivative(flat, u) * self._of_part(t) for t, u in parts.items()]]
        return substitute(add(t for t in terms if t is not ZERO), {u: t for t, u in parts.items()})

    def _is_fixed(self, term: Term) -> bool:
        """So is β₀, in a derivative by β₁."""
        own = arguments(term)
        is_another = self.name == f"{DERIVATIVE}({head(term)})" and own != self.indices
        is_another = is_another and all(index.op == "num" for index in (*own, *self.indices))
        names = {name.rstrip("'") for name in stems(term)}
        return self.x not in term.free and (is_another or self.letters.isdisjoint(names))

    def _of_part(self, term: Term) -> Term:
        is_termwise = term.op == "sum" and (is_finite_range(term.domain) or is_unsaid(term.domain))
        if is_termwise and self._is_fixed(term.domain) and self._is_fixed(term.variable):
            return Term("sum", (*term.args[:2], self.slope(term.body)))
        if head(term) == f"{kind(term)}(#)" and kind(term).isalpha() and kind(term) not in (*self.letters, *_OTHERS):
            return atom(f"{kind(term)}'(#)", arguments(term)) * self.slope(term.args[1])
        return self.unknown(term)

    def unknown(self, term: Term) -> Term:
        """Named by its formula, as equal values do not make equal derivatives."""
        names = sorted(name for name in stems(term) - {*_OTHERS} if name[:1].isalpha())
        return atom(f"(d/d{self.name} {term!r})".replace("#", ""), [self.x, *self.indices, *map(var, names)])
