"""A letter with its marks, indices and arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ltsym.spellings import SPELLINGS
from ltsym.syntax.latex_in import atoms, typed
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import TRANSPOSE, arguments, as_array, atom, head, kind, letter, pattern, unexplained
from ltsym.syntax.latex_in.pieces import DOUBTFUL, Piece, Pieces, spell, split
from ltsym.syntax.latex_in.readings import CALL, INDEX
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.syntax.names import GRADIENT
from ltsym.terms.build import PI, E
from ltsym.terms.operators import FUNCTIONS
from ltsym.terms.tree import Term, node, var

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.expressions import Cursor

_MARKS = {"*": "_star", "\\prime": "'", "'": "'", "\\dagger": "_dagger", "+": "_plus", "-": "_minus"}
_ORDERS = tex.words("O o calO O_tilde calO_tilde bbO Theta Omega Theta_tilde Omega_tilde poly polylog")
_CALLED_WORD = re.compile(
    r"(VCdim|[LP]dim|Var|Cov|Vol|Rad|Reg|KL|Pr|[tT]r|sgn|err|diag|exp|log|ln|max|min|sup|inf|det|dim)$"
)
_WORD = re.compile(r"[A-Z]{0,2}(?=[a-z]*[aeiou])[a-z]{4,}|[A-Z][a-z]*[aeiou][a-z]{2,}|log|exp")
_INDICES = re.compile("[i-n]+")
_CALLED = {spelling.latex: op for op, spelling in SPELLINGS.items() if "_" in spelling.latex and op in FUNCTIONS}
_CALLED |= {op: op for op, spelling in SPELLINGS.items() if spelling.is_standard}
_SEPARATORS = (",", ";", "\\mid", "|", "\\|", ":")


def with_words(pieces: Sequence[Piece]) -> list[Piece]:
    """Names that were typed as plain letters, such as Var(X) and log, made one piece each."""
    groups = [list(run) for _, run in groupby(pieces, lambda p: len(p.text) == 1 and p.text.isalpha())]
    result: list[Piece] = []
    for run, following in zip(groups, [*groups[1:], [Piece("")]], strict=False):
        text = "".join(piece.text for piece in run) if len(run) > 1 and run[0].text.isalpha() else ""
        called = _CALLED_WORD.search(text) if following[0].text in ("(", "[", "\\{", "_") else None
        if found := called or not _INDICES.fullmatch(text) and _WORD.fullmatch(text):
            command = tex.SYNONYMS.get("\\" + found[0], "\\" + found[0])
            word = Piece(command) if command in tex.OPERATORS else Piece("\\mathrm", words=found[0])
            run = [*run[: found.start()], word]
        result += run
    return result


def is_label(script: Pieces) -> bool:
    """Whether a superscript cannot be an exponent: (t), *, a word, or a list."""
    if any(piece.text == DOUBTFUL for piece in script):
        return False
    if len(script) == 1 and (script[0].words or script[0].text in tex.OPERATORS or script[0].closing == ")"):
        return script[0].closing != ")" or not any(piece.text in ("/", "\\frac") for piece in script[0].inside)
    marks = all(piece.text in (*_MARKS, "\\perp", "\\circ", "\\infty", "\\sharp") for piece in script)
    return marks or len(split(script, ",")) > 1 or any(piece.text == "\\otimes" for piece in script)


def read(cursor: Cursor) -> Term:
    start, reader = cursor.at, cursor.reader
    is_gradient = reader.alone and bool(letter(cursor.ahead(1))) and cursor.take("\\nabla")
    if cursor.next.text in ("\\nabla", "\\partial"):
        return _gradient(cursor)
    if cursor.next.text == "\\Delta" and atoms.as_increment(letter(cursor.ahead(1))) in reader.numbers:
        whole = [cursor.pop(), cursor.pop()]
        return unexplained([*whole, cursor.pop()] if cursor.next.text == "_" else whole)
    name = letter(cursor.pop()) + (f"_{GRADIENT}" if is_gradient else "")
    lower: Pieces = ()
    upper: Pieces = ()
    while cursor.next.text in ("'", "_", "^"):
        piece = cursor.next
        if piece.text == "'":
            name += "'"
        elif piece.text == "_" and not lower:
            lower = piece.inside
        elif piece.text == "^" and piece.inside and all(p.text in _MARKS for p in piece.inside):
            marks = "".join(
                "_Star" if reader.alone and p.token.text == "\\star" else _MARKS[p.text] for p in piece.inside
            )
            name = name.rstrip("'") + marks + name[len(name.rstrip("'")) :] if reader.alone else name + marks
        elif piece.text == "^" and not upper and spell(piece.inside) in ("*\\top", "*T") and not reader.alone:
            name, upper = name + _MARKS["*"], piece.inside[1:]
        elif piece.text == "^" and not upper and piece.inside:
            upper = piece.inside
        else:
            break
        cursor.pop()
    if name in _ORDERS and cursor.next.text in ("(", "[") and name not in reader.numbers | reader.functions:
        raise Unreadable(f"{spell(cursor.pieces[start : start + 1])}(...) stands for no one number")
    op = _CALLED.get(f"{name}_{{{spell(lower)}}}" if lower else name)
    if op and cursor.next.text == "(" and not upper:
        return node(op, reader.expression(cursor.pop().inside))
    if reader.alone:
        return typed.symbol(cursor, name, lower, upper)
    args: list[Term] = []
    if lower:
        text, args = _indices(cursor, lower)
        name += f"_{{{text}}}"
    is_number = name in reader.numbers or name == "e"
    is_transposed = spell(upper) == "\\top" or spell(upper) == "T" and not is_number and _may_be_vector(cursor, start)
    is_factor = is_number or as_array(name) in reader.numbers or _must_multiply(cursor, start)
    if upper and not is_transposed and _is_index(cursor, start, upper, is_number, is_factor):
        text, more = _indices(cursor, upper[0].inside if upper[0].closing == ")" and len(upper) == 1 else upper)
        name, args, upper = f"{name}^{{({text})}}", args + more, ()
    if not is_transposed and _is_called(cursor, start, name, is_factor):
        while True:
            text, more = _listed(cursor, (bracket := cursor.pop()).inside)
            name, args = f"{name}{bracket.text}{text}{bracket.closing}", args + more
            if not (cursor.next.text == "(" and cursor.next.closing and _is_point(cursor.next.inside)):
                break
    term = {"e": E, "pi": PI}.get(name) or atom(name, args)
    return atom(TRANSPOSE, [term]) if is_transposed else term ** reader.expression(upper) if upper else term


def _may_be_vector(cursor: Cursor, start: int) -> bool:
    return cursor.pieces[start].text not in tex.LETTERS or cursor.at_factor()


def _gradient(cursor: Cursor) -> Term:
    start = cursor.at
    cursor.pop()
    if letter(cursor.next):
        value = read(cursor)
        if head(value).endswith("(#)"):  # the function stays an argument, as a sum may bind it
            return atom(f"{atoms.GRADIENT}{head(value)[len(kind(value)) :]})", [var(kind(value)), *arguments(value)])
        cursor.at = start + 1
    while cursor.take("_", "^"):
        pass
    cursor.factor()
    return unexplained(cursor.pieces[start : cursor.at])


def _indices(cursor: Cursor, script: Pieces) -> tuple[str, list[Term]]:
    if all(letter(piece) or piece.text in (*tex.OPERATORS, "*", "\\infty") for piece in script) and len(script) != 1:
        return pattern(script)
    if len(script) == 1 and (script[0].words or not letter(script[0]) and not script[0].text.isdigit()):
        return pattern(script)
    return _listed(cursor, script)


def _listed(cursor: Cursor, pieces: Pieces) -> tuple[str, list[Term]]:
    signs = [piece.text for piece in pieces if piece.text in _SEPARATORS]
    args = [cursor.reader.argument(part) for part in split(pieces, _SEPARATORS)]
    return "#" + "".join(f"{sign}#" for sign in signs), args


def _is_point(pieces: Pieces) -> bool:
    """Whether a bracket holds what no one would bracket as a factor: a list, or one symbol with its indices."""
    rest = [piece for piece in pieces[1:] if piece.text not in ("_", "'") and not _is_mark(piece)]
    return len(split(pieces, _SEPARATORS)) > 1 or not rest


def _is_mark(piece: Piece) -> bool:
    return piece.text == "^" and is_label(piece.inside)


def _must_multiply(cursor: Cursor, start: int) -> bool:
    """Whether a bracket after this letter is a factor: in p(1 − p) it has the letter, and xᵀA(y − z) is a number."""
    own, bracket = cursor.pieces[start], cursor.next
    if not bracket.closing or own.words or _is_point(bracket.inside):
        return False
    places = [at for at, piece in enumerate(bracket.inside) if piece == own]
    after = [next((p for p in bracket.inside[at + 1 :] if p.text not in "_^'"), Piece("")) for at in places]
    is_plain = cursor.pieces[start + 1].text != "_" and not any(piece.text == "_" for piece in bracket.inside)
    before = cursor.pieces[start - 1] if start else Piece("")
    follows_a_row = before.text == "^" and spell(before.inside) in ("T", "\\top") and letter(own)[-1:].isupper()
    return follows_a_row or is_plain and any(piece.text not in ("(", "[") for piece in after)


def _is_index(cursor: Cursor, start: int, upper: Pieces, is_number: bool, is_factor: bool) -> bool:
    if is_number and (cursor.pieces[start].text == "e" or upper[0].text == "(" or not is_label(upper)):
        return False
    if is_label(upper):
        return True
    if cursor.next.text == "(" and cursor.next.closing and _is_point(cursor.next.inside):  # V^π(s), f^{-1}(x), f^2(x)
        return not (len(upper) == 1 and upper[0].text.isdigit()) or cursor.unusual(INDEX, start, 0)
    if cursor.next.text == "(" and cursor.next.closing and not is_factor and not spell(upper).isdigit():
        return not cursor.reader.choices.unusual(CALL, letter(cursor.pieces[start]))  # F^{-1}(1 − δ) is no reciprocal
    shifted = len(upper) == 3 and upper[1].text in "+-" and upper[2].text.isdigit()
    could_be = bool(letter(upper[0])) and (_is_point(upper) or shifted)
    if could_be and atoms.as_round(letter(upper[0])) in cursor.reader.numbers and cursor.pieces[start].text.isalpha():
        return True
    return could_be and cursor.reader.choices.unusual(INDEX, cursor.pieces[start].text)


def _is_called(cursor: Cursor, start: int, name: str, is_number: bool) -> bool:
    bracket = cursor.next
    if bracket.text not in ("(", "[") or not bracket.closing or name == "e":
        return False
    if len(split(bracket.inside, _SEPARATORS)) > 1 or any(piece.text in tex.RELATIONS for piece in bracket.inside):
        return True
    if cursor.pieces[start].words or _is_point(bracket.inside) and not (is_number and cursor.ahead(1).text == "^"):
        return True
    return not is_number and not cursor.reader.choices.unusual(CALL, letter(cursor.pieces[start]))
