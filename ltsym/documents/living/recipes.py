"""A document's `make NAME = COMMAND` comments."""

import re
import shlex
from dataclasses import dataclass

from ltsym.documents.living.labels import Document
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.tokens import is_word, tokenize
from ltsym.terms.errors import InputError

_RECIPE = re.compile(r"([A-Za-z][A-Za-z0-9_-]*)\s*=\s*(?:ltsym\s+)?(\S.*)")
_HARMLESS = {*tex.LETTERS, *tex.SYNONYMS, *tex.SYNONYMS.values(), *tex.GLYPHS, *tex.OPERATORS, *tex.RELATIONS}
_HARMLESS |= tex.FONTS | tex.ACCENTS | tex.SIZES | tex.commands("ref eqref cref Cref cite citep citet LaTeX TeX")
_HARMLESS |= tex.commands("ltsymvalue ltsymformula displaystyle")


@dataclass(frozen=True)
class Recipe:
    name: str
    words: tuple[str, ...]  # the command and its arguments
    place: str


def recipes_of(document: Document) -> dict[str, Recipe]:
    found: dict[str, Recipe] = {}
    for text, token in document.comments("make"):
        place = document.place(token)
        if not (parts := _RECIPE.fullmatch(text)):
            raise InputError(f"{place}: write make NAME = COMMAND, with a name of letters, digits, - and _")
        if (name := parts[1]) in found:
            raise InputError(f"{place}: the result {name} is also made at {found[name].place}")
        words = shlex.shlex(parts[2], posix=True)
        words.whitespace_split, words.commenters, words.escape = True, "", ""  # a backslash is LaTeX's
        try:
            found[name] = Recipe(name, tuple(words), place)
        except ValueError:
            raise InputError(f"{place}: a quotation mark is never closed; put a prime inside double quotes") from None
    return found


def require_inert(latex: str, document: Document) -> None:
    """LaTeX from a comment reaches TeX, so it may hold only signs, fonts, references and the author's own macros."""
    text = "\n".join(re.sub(r"(?<!\\)%.*", "", source.text) for source in document.library.sources)
    own = set(re.findall(r"\\(?:newcommand|DeclareMathOperator)\*?\s*\{?(\\[A-Za-z]+)", text))
    tokens, depth = [token.text for token in tokenize(latex)], 0
    for token in [*re.findall(r"\\[A-Za-z]+|\^\^", latex), *tokens]:
        if is_word(token) and token not in _HARMLESS | own or token[0] in "%#" or token == "^^":
            raise InputError(f"{token[:40].strip()} cannot stand in a comment's LaTeX; define a macro for it")
        if (depth := depth + (token == "{") - (token == "}")) < 0:
            break
    if depth or tokens.count("$") % 2:
        raise InputError(f"the braces or dollar signs of {latex} do not pair up")
