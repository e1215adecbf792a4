"""The sizes of a step's vectors and matrices: as the text gives them, or else as general as its products allow."""

from collections.abc import Callable, Iterable
from itertools import count

from ltsym.syntax.latex_in.atoms import INNER, NORM, TRANSPOSE, arguments, head, kind
from ltsym.terms.build import ONE
from ltsym.terms.definedness import literal
from ltsym.terms.sorts import BINDERS
from ltsym.terms.tree import Term, var

Shape = tuple[Term, Term]  # a vector is a column
IDENTITIES = ("I", "bfI")
OF_SQUARES = ("tr", "Tr", "trace", "det")
_UNSAID = "size"


class Shapes:
    """`rank` is 0 for a symbol that is a number, 1 for a vector and 2 for a matrix."""

    def __init__(self, rank: Callable[[Term], int], terms: Iterable[Term]) -> None:
        self.rank, self.numbers = rank, count()
        self.symbols: dict[str, Shape] = {}
        self.same: dict[Term, Term] = {}
        for term in terms:
            self.of(term)

    def size(self, n: Term) -> Term:
        return self.size(self.same[n]) if n in self.same else n

    def equate(self, n: Term, m: Term) -> None:
        """Two sizes that the text gives stay apart: the elaborator refuses what does not fit."""
        unsaid, other = sorted((self.size(n), self.size(m)), key=lambda size: not head(size).startswith(_UNSAID))
        if unsaid is not other and head(unsaid).startswith(_UNSAID):
            self.same[unsaid] = other

    def _new(self) -> Term:
        return var(_UNSAID + "abcdefghijklmnopqrstuvwxyz"[(k := next(self.numbers)) % 26] * (1 + k // 26))

    def of(self, term: Term) -> Shape | None:
        """None for a number."""
        name = kind(term)
        parts = [self.of(part) for part in (term.args[-1:] if term.op in BINDERS else arguments(term) or term.args)]
        arrays = [shape for shape in parts if shape]
        if name in IDENTITIES:
            is_sized = head(term).endswith("_{#}") and term.argument.op == "var"
            return (n := term.argument if is_sized else self._new()), n
        if name == TRANSPOSE:
            return arrays[0][::-1] if arrays else None
        if head(term) and (rank := self.rank(term)):
            return self.symbols.setdefault(head(term), (self._new(), self._new() if rank == 2 else ONE))
        if term.op == "mul" and arrays:
            for (_, columns), (rows, _) in zip(arrays, arrays[1:], strict=False):
                self.equate(columns, rows)
            shape = arrays[0][0], arrays[-1][1]
            return None if tuple(map(self.size, shape)) == (ONE, ONE) else shape
        if arrays and (name in OF_SQUARES or term.op == "pow" and literal(term.exponent) != 1):
            self.equate(*arrays[0])
        if name == NORM and len(arrays) == 2:  # weighted by a matrix
            self.equate(*arrays[0])
            self.equate(arrays[0][0], arrays[1][0])
        if name == INNER or term.op in ("add", "eq"):
            for other in arrays[1:]:
                self.equate(arrays[0][0], other[0])
                self.equate(arrays[0][1], other[1])
        is_kept = not head(term) and term.op not in ("abs", "eq") or name == "𝔼"
        return arrays[-1] if arrays and is_kept else None
