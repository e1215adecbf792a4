"""LaTeX source as TeX sees it: control sequences and single characters, each with its place."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ltsym.terms.errors import InputError

PARAGRAPH = "\\par"
MAX_OPTION = 400  # tokens in an optional argument

UNREADABLE = "\\unreadable"  # stands for what could not be read; its argument says why

_TOKEN, _AT_TOKEN = (
    re.compile(
        r"(?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)|(?P<paragraph>[ \t]*\n[ \t]*\n\s*)|(?P<space>\s+)"
        r"|(?P<verbatim>\\(?:url|href|nolinkurl)\{[^{}\n]{0,2000}\}"
        r"|\\(?:verb\*?|Verb|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w+\})"
        r"(?:(?P<mark>[^A-Za-z\s*{}\\[])[^\n]{0,500}?(?P=mark)|\{[^{}\n]{0,500}\}))"
        r"|(?P<listing>\\begin\{(?:[BL]?[Vv]erbatim|lstlisting|minted|filecontents)\*?\})"
        rf"|(?P<word>\\[{letters}]+)[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?|\\.|.",
        re.DOTALL,
    )
    for letters in ("A-Za-z", "A-Za-z@")
)
_AT_CODE = re.compile(r"`\\?@ *=? *(\d+)")


class Unreadable(InputError):
    """A formula, or a part of it, that cannot be read. No part of such a formula is ever used."""


class Token(NamedTuple):
    text: str
    offset: int = 0
    source: int = 0  # which file, where several are read


def tokenize(text: str, start: int = 0, end: int | None = None, source: int = 0, *, at: bool = False) -> list[Token]:
    """The tokens of `text[start:end]`, where `at` says whether @ starts as a letter.

    Space becomes " ", and none follows a control word. A blank line is `\\par`, a comment is one token, and verbatim
    text is `\\relax`.
    """
    spelt = {"paragraph": PARAGRAPH, "space": " ", "verbatim": "\\relax", "listing": "\\relax"}
    tokens, end = [], len(text) if end is None else end
    while start < end and (match := (_AT_TOKEN if at else _TOKEN).match(text, start, end)):
        kind = match.lastgroup or ""
        tokens.append(Token(spelt.get(kind) or match["word"] or match[0], start, source))
        start = match.end()
        if kind == "word" and match[kind] in ("\\makeatletter", "\\makeatother"):
            at = match[kind] == "\\makeatletter"
        elif kind == "word" and match[kind] == "\\catcode" and (code := _AT_CODE.match(text, start)):
            at = code[1] == "11"
        elif kind == "listing":
            ending = match[0].replace("begin", "end", 1)
            if (found := text.find(ending, start, end)) >= 0:
                start = found + len(ending)
            else:
                tokens[-1:] = placed(match[0].replace("{", " {"), tokens[-1])  # the reader reports it
    return tokens


def placed(latex: str, at: Token) -> list[Token]:
    """Tokens that all have the place of another."""
    return [Token(token.text, at.offset, at.source) for token in tokenize(latex, at=True)]


def unreadable(reason: str, at: Token) -> list[Token]:
    """A mark that keeps the formula around it from being read."""
    return [at._replace(text=text) for text in (UNREADABLE, "{", *re.sub(r"[{}%$]", "", reason), "}")]


def is_word(text: str) -> bool:
    """Whether a token is a control word, such as `\\alpha`."""
    return text[:1] == "\\" and text[1:2].isalpha()


def join(texts: Iterable[str]) -> str:
    """Source that gives these tokens again."""
    parts = [""]
    for text in texts:
        if text[:1].isalpha() and _ENDS_IN_WORD.search(parts[-1]):
            parts.append(" ")
        parts += [text] if text else []
    return "".join(parts)


_ENDS_IN_WORD = re.compile(r"\\[A-Za-z]+$")


class Stream:
    """Tokens to be read once, in front of which a macro's expansion can be put back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._stack = list(tokens)[::-1]

    def __len__(self) -> int:
        return len(self._stack)

    def pop(self) -> Token:
        return self._stack.pop()

    def push(self, tokens: list[Token]) -> None:
        self._stack.extend(reversed(tokens))

    def peek(self) -> Token | None:
        return self._stack[-1] if self._stack else None

    def rest(self) -> list[Token]:
        """All that is left, which is passed over."""
        rest, self._stack = self._stack[::-1], []
        return rest

    def ahead(self, count: int = 0) -> str:
        """The text of a coming token; empty at the end."""
        return self._stack[-1 - count].text if count < len(self._stack) else ""

    def skip_space(self) -> None:
        while self.ahead() == " " or self.ahead()[:1] == "%":
            self._stack.pop()

    def take(self, text: str) -> bool:
        """Pass over `text`, if it comes next after any space."""
        count = 0
        while self.ahead(count) == " " or self.ahead(count)[:1] == "%":
            count += 1
        if self.ahead(count) != text:
            return False
        del self._stack[-1 - count :]
        return True

    def until(self, *ends: str, within: int | None = None) -> list[Token] | None:
        """The tokens before the first of `ends` outside braces, which is passed over. None if there is none."""
        depth = 0
        for count, token in enumerate(islice(reversed(self._stack), within)):
            if depth == 0 and token.text in ends:
                taken = self._stack[: -count - 1 : -1] if count else []
                del self._stack[-count - 1 :]
                return taken
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                break
        return None

    def argument(self) -> list[Token]:
        """One token, or what one pair of braces holds."""
        self.skip_space()
        if self.ahead() in ("", "}"):
            raise Unreadable("an argument is missing")
        if (first := self.pop()).text != "{":
            return [first]
        if (inside := self.until("}")) is None:
            raise Unreadable("a { is never closed")
        return inside

    def option(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        """An optional argument, if there is one."""
        if (first := self.peek()) is None or not self.take(opening):
            return None
        if (inside := self.until(closing, within=MAX_OPTION)) is None:
            self.push([first._replace(text=opening)])
        return inside

    def name(self) -> str:
        """An argument as plain text, such as an environment's name."""
        return text_of(self.argument()).strip()


def text_of(tokens: Iterable[Token]) -> str:
    return join(token.text for token in tokens if token.text[0] != "%")
