"""The project's own prose, written as strings. Users' text never passes through here.

`$a <= b$` is a formula and `$$a <= b$$.` a display; `` `f: calZ → [0, 1]` `` is mathematics that is no formula;
`E[X]` averages over everything random; `{massart|Massart's lemma}` points to a label; `*word*` is emphasised.
"""

import re
from collections.abc import Mapping

from ltsym.elaborate.reading import parse
from ltsym.render.exposition import SYMBOLS, Block, Chain, Paragraph, Ref, Styled, Symbols, Words
from ltsym.terms.sorts import Sort
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, var

_INLINE = re.compile(r"\$(?P<formula>[^$]+)\$|`(?P<symbols>[^`]+)`|\{(?P<label>[\w-]+)\|(?P<name>[^}]*)\}|\*([^*]+)\*")
_SYMBOL = re.compile(rf"\s*([{re.escape(''.join(SYMBOLS))}])\s*")


def prose(text: str, scope: Mapping[str, Sort] | None = None, /, **values: Term) -> Words:
    """Running text. `values` are put for the variables of those names."""
    text, position = " ".join(text.split()), 0
    parts: list[Words] = []
    for found in _INLINE.finditer(text):
        parts.append(text[position : found.start()])
        position = found.end()
        if found["formula"]:
            parts.append(_formula(found["formula"], scope, values))
        elif found["symbols"]:
            pieces = filter(None, _SYMBOL.split(found["symbols"]))
            parts.append(Symbols(tuple(p if p in SYMBOLS else _formula(p, scope, values) for p in pieces)))
        elif found["label"]:
            parts.append(Ref(found["label"], found["name"]))
        else:
            parts.append(Styled("emphasis", found[5]))
    return tuple(filter(None, [*parts, text[position:]]))


def blocks(text: str, scope: Mapping[str, Sort] | None = None, /, **values: Term) -> list[Block]:
    """Paragraphs, which blank lines separate, and displays."""
    found: list[Block] = []
    for paragraph in re.split(r"\n\s*\n", text):
        for words, display, end in re.findall(r"(?s)(.*?)(?:\$\$(.+?)\$\$([.,;]?)|\Z)", paragraph):
            if words.strip():
                found.append(Paragraph(prose(words, scope, **values)))
            if display:
                found.append(Chain(_formula(display, scope, values), end=end))
    return found


def _formula(text: str, scope: Mapping[str, Sort] | None, values: Mapping[str, Term]) -> Term:
    return substitute(parse(text, scope), {var(name, term.sort): term for name, term in values.items()})
