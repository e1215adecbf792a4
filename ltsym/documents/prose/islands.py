"""One piece of mathematics in a sentence: a relation, a list of symbols, or something else."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ltsym.documents.prose.wording import DISPLAYED, letters_in, respelt
from ltsym.elaborate.conventions import USUAL_CONVENTIONS, Conventions
from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    INNER,
    NORM,
    arguments,
    head,
    is_unexplained,
    kind,
    letter,
    stems,
    subscripts,
)
from ltsym.syntax.latex_in.grammar import Reader
from ltsym.syntax.latex_in.pieces import Piece, Pieces, pieces_of, spell, split
from ltsym.syntax.latex_in.readings import REACH
from ltsym.terms.build import REALS, conjuncts, forall, ge, gt, integer, le, member
from ltsym.terms.definedness import literal
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, subterms, var

EACH = "\\iota"  # the index of the typical member of X_1, ..., X_n
_NUMBERS = re.compile(r"\\math(?:bb|bf)\{([RZN])\}(?:[_^]\{(\+|\+\+|>0|\\ge0|0)\})?")
_ARGUMENT = re.compile(r"\\arg ?\\?(min|max)(_.*)")
EVERY_INDEX = re.compile(r"[a-z](?:=[01],.*|\\in(?:\[|\\\{[01],|\\mathbb).*|(?:\\geq?|>)[01])?|[01]\\leq?[a-z]\\leq?.*")
_SPACE = re.compile(r"\\math(?:bb|bf)\{R\}\^\{(.+)\}")


@dataclass(frozen=True)
class Island:
    latex: str
    letters: frozenset[str]
    subjects: tuple[Term, ...] = ()  # the symbols that it lists, or that stand on the left of its relation
    count: Term | None = None  # the n of X_1, ..., X_n
    claims: tuple[Term, ...] = ()  # what it says, if all of it was read
    signs: tuple[str, ...] = ()
    shape: str = ""  # of the subjects, where it says: "vector", "matrix", "drawn" or "sample"
    law: str = ""  # for "drawn"; for "sample", the symbol whose copies make it up
    dimension: Term | None = None  # of a vector
    optimality: tuple[Term, ...] = ()  # what it says of an argmin or an argmax
    event: Term | None = None  # that it gives its subject for a name
    is_displayed: bool = False
    is_ambiguous: bool = False  # then `claims` holds only its usual reading

    @property
    def is_equation(self) -> bool:
        """Whether it can fix a value, rather than confine it."""
        return (
            bool({"=", tex.DEFINES, "\\sim", "\\equiv", "\\perp", "\\propto"} & set(self.signs)) or "\\{" in self.latex
        )


def is_symbol(term: Term) -> bool:
    """A letter, with any indices and arguments."""
    return (
        bool(head(term)) and kind(term) not in (*AVERAGES, NORM, INNER, "") and not any(a.args for a in arguments(term))
    )


def is_any_point(x: Term) -> bool:
    """x* and x̂ are particular ones, so f(x*) = x* defines no function."""
    return not re.search(r"_(?:star|hat|dagger)", x.name)


def named(term: Term) -> Term:
    """The symbol in a name such as σ̂² or χ²(p, q), which is defined as a whole."""
    return term.base if term.op == "pow" and literal(term.exponent) == 2 and is_symbol(term.base) else term


def is_range(claim: Term) -> bool:
    """Whether it compares a symbol with a number or another symbol, or says which set one lies in."""
    if claim.op in ("in", "or"):
        return is_symbol(claim.args[0]) if claim.op == "in" else all(is_symbol(c.args[0]) for c in claim.args)
    sides = [side for side in claim.args if side.free]
    return claim.op in ("lt", "le", "gt", "ge", "ne") and bool(sides) and all(map(is_symbol, sides))


def is_assignment(claim: Term) -> bool:
    """As w = w − ηg is. Taken as a fact, it would make g vanish."""
    return claim.op == "eq" and claim.left.op == "var" and claim.right.op == "add" and claim.left in claim.right.args


def is_partial(part: Island, symbol: Term) -> bool:
    """Whether a condition leaves out some of the symbol's indices or arguments: i ∈ S, t ≤ T₀, |x| ≤ 1."""
    if part.is_displayed or "=" in part.signs or tex.DEFINES in part.signs or not part.signs:
        return False
    if any(x.op == "var" and x.name in part.letters and x.name not in stems(*part.subjects) for x in arguments(symbol)):
        return part.latex.startswith(("\\lvert", "|", "\\lVert"))
    is_indexed = any(x in part.subjects for x in subscripts(symbol) if x.op == "var" and x.name in INDEX_LETTERS)
    return is_indexed and not EVERY_INDEX.fullmatch(part.latex.replace(" ", ""))


@lru_cache(maxsize=8192)
def island(marked: str, numbers: frozenset[str], conventions: Conventions = USUAL_CONVENTIONS) -> Island:
    latex = marked.removeprefix(DISPLAYED)
    found: dict = {"is_displayed": latex != marked}
    try:
        pieces = tuple(piece for piece in pieces_of(respelt(latex, conventions)) if piece.text not in ("\\quad", "&"))
        while pieces and pieces[-1].text in ".,;":
            pieces = pieces[:-1]
        found["signs"] = tuple(piece.text for piece in pieces if piece.text in tex.RELATIONS)
        _read(pieces, Reader(numbers=numbers), conventions, found)
    except InputError:
        pass
    return Island(latex, frozenset(letters_in(latex)), **found)


def apart(part: Island, numbers: frozenset[str], conventions: Conventions) -> list[Island]:
    """The value and the range in Δ = μ* − μ > 0. Any other formula stays whole."""
    if part.is_displayed or len(part.signs) != 2 or part.signs[0] not in ("=", tex.DEFINES) or len(part.subjects) != 1:
        return [part]
    symbol, *sides = map(spell, split(pieces_of(part.latex.rstrip(".,; ")), tex.RELATIONS))
    value, limit = (
        island(f"{symbol}{sign} {side}", numbers, conventions) for sign, side in zip(part.signs, sides, strict=True)
    )
    return [limit, value] if limit.claims and all(map(is_range, limit.claims)) else [part]


def _read(pieces: Pieces, reader: Reader, conventions: Conventions, found: dict) -> None:
    """Fill in `found` as far as the pieces can be read."""
    left, *rest = split(pieces, tex.RELATIONS)
    if family := _family(left):
        found["count"] = reader.expression(family[1])
        pieces, left = (*family[0], *pieces[len(left) :]), family[0]
    points: list[Term] = []
    if all(part and letter(part[0]) for part in split(left, ",")):
        points = [conventions.applied(reader.expression(part)) for part in split(left, ",")]
        found["subjects"] = tuple(points) if all(map(is_symbol, points)) else ()
    subjects, right = found.get("subjects", ()), spell(rest[0]) if len(rest) == 1 else ""
    if len(points) == len(rest) == 1 and head(points[0]) and found["signs"][0] in ("=", "\\in", tex.DEFINES):
        with suppress(InputError):
            found["optimality"] = _optimality(points[0], rest[0], reader, conventions)
    if len(subjects) == len(rest) == 1 and found["signs"][0] in ("=", tex.DEFINES) and _is_an_event(rest[0]):
        found["event"] = conventions.applied(reader.event(rest[0]))
    match found["signs"]:
        case ():
            return
        case ("\\sim",) if subjects:
            found |= {"shape": "drawn", "law": right}
        case ("\\in",) if subjects and (space := _SPACE.fullmatch(right)) and not _NUMBERS.fullmatch(right):
            found["shape"] = "matrix" if "\\cdot" in space[1] else "vector"
            with suppress(InputError):
                found["dimension"] = reader.expression(pieces_of(space[1]))
        case ("\\in",) if subjects and (numbers := _NUMBERS.fullmatch(right)):
            found["claims"] = tuple(claim for x in subjects for claim in _in_numbers(x, numbers[1], numbers[2] or ""))
        case ("=",) if subjects and len(rest[0]) == 1 and rest[0][0].closing and (of := _family(rest[0][0].inside)):
            found |= {"shape": "sample", "law": kind(reader.expression(of[0])), "count": reader.expression(of[1])}
        case ("=",) if len(subjects) == 1 and (span := reader.span(rest[0])):
            found["claims"] = (member(subjects[0], span),)
        case _:
            claim = reader.statement([Piece("=") if piece.text == tex.DEFINES else piece for piece in pieces])
            claim = conventions.applied(claim)
            found["is_ambiguous"] = any(doubt == REACH for doubt, _ in reader.choices.met)
            found["claims"] = (
                (claim,) if claim.op == "in" and claim.args[1].op != "interval" else tuple(conjuncts(claim))
            )


def _is_an_event(pieces: Pieces) -> bool:
    """A union or an intersection, or a comparison in braces that runs over no variable."""
    if len(pieces) == 1 and pieces[0].text == "\\{" and pieces[0].closing:
        texts = {piece.text for piece in pieces[0].inside}
        return not texts.isdisjoint(tex.COMPARISONS) and texts.isdisjoint([":", "|", "\\mid", ";", "\\dots"])
    return any(piece.text in ("\\bigcup", "\\bigcap", "\\cup", "\\cap") for piece in pieces)


def _optimality(point: Term, value: Pieces, reader: Reader, conventions: Conventions) -> tuple[Term, ...]:
    """That an argmin lies in its set, and does as well as any other member."""
    if not (latex := optimum_in(spell(value))):
        return ()
    best = conventions.applied(Reader(numbers=reader.numbers).expression(pieces_of(latex)))
    if not has_one_variable(best) or best.variable in point.free:
        return ()
    x, domain, body = best.args
    if x.name == kind(point).partition("_")[0]:  # else a_t would seem to vary with a
        x = var(next((name for name in "uvzy" if name not in stems(point, best)), "any"))
        body = substitute(body, {best.variable: x})
    return optimal(point, x, domain, body, best.op == "inf")


def optimum_in(latex: str) -> str:
    """The min or max of which this is the argmin or argmax, if it is one."""
    return found.expand(r"\\\1\2") if (found := _ARGUMENT.match(latex)) else ""


def has_one_variable(best: Term) -> bool:
    """Whether it is an optimum at whose variable any point can be put, as none can at the h of h(z)."""
    parts = [t for t in subterms(best.body) if t.args] if best.op in ("inf", "sup") else None
    return parts is not None and not any(kind(t) == best.variable.name or is_unexplained(t) for t in parts)


def optimal(point: Term, x: Term, domain: Term, body: Term, is_least: bool) -> tuple[Term, ...]:
    return member(point, domain), forall(x, domain, (le if is_least else ge)(substitute(body, {x: point}), body))


def _in_numbers(x: Term, name: str, mark: str) -> list[Term]:
    """Where authors differ on whether 0 belongs, it does."""
    is_positive = mark in (">0", "++") or mark == "+" and name != "R"
    sign = [gt(x, 0)] if is_positive else [ge(x, 0)] if mark or name == "N" else []
    return [member(x, REALS) if name == "R" else integer(x), *sign]


def _family(pieces: Pieces) -> tuple[Pieces, Pieces] | None:
    """The typical member of X_1, ..., X_n, and n."""
    items = [item for item in split(pieces, [",", "\\dots"]) if item]
    if "\\dots" not in [piece.text for piece in pieces] or len(items) < 2:
        return None
    members = {tuple(Piece("_", ((Piece(EACH),),)) if p.text == "_" else p for p in item) for item in items}
    first, last = ([piece.inside for piece in item if piece.text == "_"] for item in (items[0], items[-1]))
    return (members.pop(), last[0]) if len(members) == len(last) == 1 and spell(first[0]) == "1" else None


EACH_INDEX = var(letter(Piece(EACH)))
