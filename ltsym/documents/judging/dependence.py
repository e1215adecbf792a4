"""Letters that vary with another though they are not written with it, as η does after "let η = 1/√t"."""

import re
from collections.abc import Iterable, Sequence

from ltsym.documents.prose.said import Definition, Pairs
from ltsym.elaborate.conventions import rebuilt
from ltsym.syntax.latex_in.atoms import BOUND, GRADIENT, arguments, atom, head, is_unexplained
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term

_BINDING = re.compile(r"\\(?:sum|prod|min|max|sup|inf|lim)_\{#(?==|\\in|\\to|\})")


def hidden_dependences(definitions: Sequence[Definition], said: Iterable[tuple[str, str]]) -> Pairs:
    """Of plain letters, by their definitions and by what is `said` in words."""
    plain = [each for each in definitions if each.pattern.op == "var"]
    found = {*said, *[(each.pattern.name, x.name) for each in plain for x in _free(each.value)]}
    for _ in plain:
        found |= {(y, x) for y, middle in found for other, x in found if other == middle}
    return frozenset((y, x) for y, x in found if y != x)


def _free(term: Term) -> frozenset[Term]:
    """What is not understood, as an argmin is not, is a function of all its letters, even of those that it binds."""
    if not is_unexplained(term):
        return term.free & frozenset().union(*map(_free, term.args)) if term.args else term.free
    letters = arguments(term)
    places = [head(term).count("#", 0, found.end()) - 1 for found in _BINDING.finditer(head(term))]
    return term.free - {letters[k] for k in places if letters.index(letters[k]) == k}


def spelt_out(term: Term, moving: Pairs, bound: tuple[Term, ...] = ()) -> Term:
    """With each such letter a function of the variables that are bound around it."""
    if term.op in BINDERS:
        x, *domains, body = term.args
        outside = [spelt_out(domain, moving, bound) for domain in domains]
        return Term(term.op, (x, *outside, spelt_out(body, moving, (*bound, x))))
    if head(term).startswith(GRADIENT):  # its first letter names a function
        f, *points = arguments(term)
        return atom(head(term), [f, *[spelt_out(x, moving, bound) for x in points]], term.sort)
    if term.op != "var":
        return rebuilt(term, lambda part: spelt_out(part, moving, bound))
    xs = [
        x
        for x in bound
        if (term.name, x.name.removesuffix(BOUND)) in moving and term not in bound and term.sort == NUMBER
    ]
    return atom(f"{term.name}[{','.join('#' * len(xs))}]", xs) if xs else term
