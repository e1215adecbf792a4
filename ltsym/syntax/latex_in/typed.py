"""A formula that is typed with no document around it. Nothing in it may stay unexplained.

The grammar builds terms, and cannot know their sorts. So what is no plain arithmetic is held as a `form`, which
`to_tree` turns into the part of a syntax tree that it names.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ltsym.letters import FUNCTION_LETTERS
from ltsym.syntax.calls import call, is_function, other_norm
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import INNER, NORM, SET, TRANSPOSE, arguments, atom, head, letter, stem
from ltsym.syntax.latex_in.pieces import Piece, Pieces, spell, split, walk
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.syntax.names import GRADIENT, GREEK, LETTERED, NUMBERED, Name
from ltsym.syntax.surface import DOUBTFUL, LOWERED, Tree, entry, leaf, named, tree
from ltsym.terms.sorts import BINDERS, NUMBER, Sort
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, lift, var, variables

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.expressions import Cursor
    from ltsym.syntax.latex_in.grammar import Reader

_FORM = "§"
_SIGNS = {
    "*": "star", "+": "plus", "-": "minus", "++": "plus_plus", ">0": "pos", "\\ge0": "nonneg", "\\ge1": "pos",
    "\\infty": "infty",
}  # fmt: skip
_SEPARATORS = (",", ";", "\\mid", "|", "\\|")


def form(op: str, *args: Term, sort: Sort = NUMBER) -> Term:
    return atom(_FORM + op, args, sort)


UNSAID = form("unsaid", sort=SET)


def symbol(cursor: Cursor, name: str, lower: Pieces, upper: Pieces) -> Term:
    """A letter with its marks, once its scripts have been gathered: a name, an entry, a call or a power of one."""
    reader, parts = cursor.reader, Name.of(name.replace("-", ""))
    if re.search(r"(^|-)\w-|-\w(_|$)", name):
        raise Unreadable(f"{name} could be one word or a difference")
    is_operator = parts.letter in ("E", "Pr") and parts.marks or parts.font[0] == "bb" or _is_word(parts)
    if cursor.next.text == "[" and is_operator or cursor.next.text == "(" and parts.letter in ("bbE", "bbP", "Var"):
        raise Unreadable(f"{name}{cursor.next.text}...{cursor.next.closing} is not a known average")
    indices: list[Term] = []
    if len(upper) == 1 and upper[0].words.isalpha():
        parts, upper = replace(parts, label=upper[0].words), ()
    elif len(upper) == 1 and upper[0].text == "(" and upper[0].closing and _numbers(reader, parts, upper[0].inside):
        parts, indices, upper = replace(parts, marks=(*parts.marks, NUMBERED)), [reader.expression(upper[0].inside)], ()
    labels = [_label(part) for part in split(lower, ",")] if lower else []
    if all(labels) and not indices:
        parts = Name.of(str(replace(parts, lowered=(*parts.lowered, *labels))))
    elif lower:
        indices += [reader.expression(part) for part in split(lower, ",")]
    term = form(LOWERED, var(str(parts)), *indices) if indices else var(str(parts))
    if spell(upper) == "\\top":
        return atom(TRANSPOSE, [term])
    if spell(upper) == "-\\top":
        return atom(TRANSPOSE, [term ** -lift(1)])
    if cursor.next.text == "[" and cursor.next.closing and not upper and _is_entry(reader, parts, cursor.next.inside):
        term = form("index", term, *map(reader.expression, split(cursor.pop().inside, ",")))
    if (kind := _call(cursor, parts)) and (
        indices[:1] and NUMBERED in parts.marks and indices[0].op == "num" or upper and not spell(upper).isdigit()
    ):
        raise Unreadable(f"what stands above {name} could be a power, an inverse, a derivative or a label")
    while kind:
        term = form(kind, term, *map(reader.expression, split(cursor.pop().inside, _SEPARATORS)))
        kind = "apply" if cursor.next.text == "(" and cursor.next.closing and is_point(cursor.next.inside) else ""
    return term ** reader.expression(upper) if upper else term


def weighted(cursor: Cursor, bracket: Piece) -> Term | None:
    """A norm or an inner product with a matrix below it. A single letter below a norm may also be its order."""
    script, read = cursor.ahead(1 if cursor.next.text == "^" else 0), cursor.reader.expression
    names = [letter(piece) for piece in walk(script.inside)] if script.text == "_" else []
    if not any(name[:1].isupper() or name.startswith("bf") for name in names):
        return None
    if bracket.text == "\\langle":
        if script is not cursor.next or names == ["F"] or len(pair := split(bracket.inside, ",")) != 2:
            return None
        return form("dot", read(pair[0]), read(cursor.script("_")) * read(pair[1]))
    if len(script.inside) == 1:
        return None
    power = cursor.script("^")
    norm = form("weighted_norm", read(bracket.inside), read(cursor.script("_")))
    return norm ** read(power) if power else norm


def mentioned(*terms: Term) -> set[str]:
    """The names that the terms depend on, those in a subscript among them: a_ij mentions a, i and j."""
    found: set[str] = set()
    for term in terms:
        if term.op in BINDERS or head(term) in (_FORM + "E", _FORM + "Pr"):
            x, domain, body = term.args[-3:]
            found |= mentioned(domain) | mentioned(body) - {head(x)}
        elif term.op == "var":
            name = Name.of(term.name)
            letters = [letter for part in name.lowered if len(part) == 2 and part not in GREEK for letter in part]
            found |= {term.name, name.sequence, *name.lowered, *letters}
        else:
            found |= mentioned(*term.args)
    return found


def with_entries(terms: list[Term]) -> list[Term]:
    """In a_1 + ... + a_n, the names that differ from term to term as entries."""
    changing = {Name.of(x.name).sequence for x in terms[-1].free - terms[-2].free if Name.of(x.name).lowered}
    entries = {
        x: form(LOWERED, var(name.sequence), *[lift(int(i)) if i.isdigit() else var(i) for i in name.lowered])
        for x in variables(*terms)
        if (name := Name.of(x.name)).lowered and name.sequence in changing
    }
    return [substitute(term, entries) for term in terms]


def _is_word(parts: Name) -> bool:
    return len(parts.font[1]) > 1 and f"\\{parts.font[1]}" not in tex.LETTERS and parts.font[1] != "eps"


def _numbers(reader: Reader, parts: Name, above: Pieces) -> bool:
    """Whether a bracket above a letter is an index, as in w^{(t)}. In p^{(n-1)} it is one only beside a p^{(n)}."""
    return parts.letter != "e" and (
        len(above) == 1 or str(replace(parts, marks=(*parts.marks, NUMBERED))) in reader.numbered
    )


def _label(script: Pieces) -> str:
    """A subscript as part of a name. Empty if it is a formula."""
    if spell(script) in _SIGNS:
        return _SIGNS[spell(script)]
    names = [p.text[1:] if p.text in tex.OPERATORS else p.text if p.text.isdigit() else letter(p) for p in script]
    if not all(names) or any("_" in name for name in names) or len(names) > 1 and names[0].isdigit():
        return ""
    return "".join(names).replace("-", "")


def is_point(pieces: Pieces) -> bool:
    """Whether a bracket holds what no one would bracket as a factor: a list, or one symbol with its marks."""
    if len(split(pieces, _SEPARATORS)) > 1 or any(piece.text in tex.RELATIONS for piece in pieces):
        return True
    marks = [
        p.text in ("_", "'") or p.text == "^" and (spell(p.inside) == "*" or spell(p.inside)[:1] == "(")
        for p in pieces[1:]
    ]
    return all(marks) and bool(pieces and (letter(pieces[0]) or pieces[0].text[-1].isdigit()))


def _is_entry(reader: Reader, parts: Name, inside: Pieces) -> bool:
    shifted = len(inside) == 3 and inside[1].text in "+-" and bool(letter(inside[0])) and inside[2].text.isdigit()
    return is_point(inside) or shifted and letter(inside[0]) in "ijknt"


def _call(cursor: Cursor, parts: Name) -> str:
    """The form of a bracket that comes next and holds arguments. Empty if it is a factor, as in n(1 - p)."""
    reader, bracket, names = cursor.reader, cursor.next, {str(parts), parts.sequence}
    if bracket.text != "(" or not bracket.closing or str(parts) == "e":
        return ""
    if str(parts) in reader.functions or names & reader.functions and str(parts) not in reader.numbers:
        return "apply"
    if str(parts) in reader.numbers:
        return ""
    if is_point(bracket.inside) and (str(parts) != "pi" or cursor.ahead(1).text != "^"):
        return "apply"
    if names & reader.operands or str(parts) == "pi" or any(letter(piece) == str(parts) for piece in bracket.inside):
        return ""
    needs_brackets = cursor.ahead(1).text in ("^", "!") or any(
        p.text in ("+", "-", "/", "\\frac") for p in bracket.inside
    )
    return (
        DOUBTFUL
        if _is_word(parts)
        or parts.font[0] not in ("", "bf")
        or GRADIENT in parts.marks
        or parts.letter in FUNCTION_LETTERS
        or str(parts) in LETTERED.values()
        or not needs_brackets
        else ""
    )


def to_tree(term: Term) -> Tree:
    name, args = head(term), arguments(term)
    if term.op in ("e", "pi"):
        return named(term.op)
    if not name:
        op = {"abs": "bars"}.get(term.op, term.op)
        return Tree(op, tuple(map(to_tree, term.args)), term.data) if term.args else leaf(term)
    if name.startswith(_FORM):
        return _formed(name.removeprefix(_FORM), [*map(to_tree, args)])
    if name == "set(#)":
        return to_tree(args[0])
    if name in (NORM, NORM + "_{2}", INNER):
        return tree("dot" if name == INNER else "norm", *map(to_tree, args))
    if not args and re.fullmatch(r"[\w'-]+", name):
        return named(name)
    if stem(name) == NORM:
        label = re.sub(r"^(\d+)/(?=\d+$)", r"\1over", name[len(NORM) + 2 : -1].replace("#", head(args[0]), 1))
        if (
            len(args) < 3
            and (label := _SIGNS.get(label, re.sub(r"\\(mathrm|text)|[{}]", "", label))).replace("_", "").isalnum()
        ):
            return other_norm(label, to_tree(args[-1]))
    if stem(name) in (NORM, INNER):
        raise Unreadable("the subscript of this norm or inner product is not understood")
    if name in (TRANSPOSE, "det(#)", "trace(#)"):
        return tree("transpose" if name == TRANSPOSE else stem(name), to_tree(args[0]))
    if name.startswith("(all "):
        return tree("implied")
    if stem(name):
        raise Unreadable(f"{stem(name)} is not a known function")
    letters = iter([head(x) for x in args])
    raise Unreadable(f"{re.sub('#', lambda _: ' ' + next(letters, ''), name[1:-1]).strip()} is not understood")


def _formed(op: str, args: Sequence[Tree]) -> Tree:
    if op in (LOWERED, "index"):
        return entry(args[0], args[1:], LOWERED if op == LOWERED else None)
    if op not in ("apply", DOUBTFUL):
        if op in BINDERS and args[0].op != "name":
            raise Unreadable("only a variable can be drawn or bound")
        return tree(op, *args)
    if args[0].op == "name" and args[0].data == "signs":
        return tree("iid", tree("signs"), args[1])
    if args[0].op == "name" and is_function(args[0].data) and len(Name.of(args[0].data).letter) > 1:
        return call(args[0].data, args[1:])
    return Tree("apply", tuple(args), DOUBTFUL if op == DOUBTFUL else None)
