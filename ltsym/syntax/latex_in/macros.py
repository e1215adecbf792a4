"""The macros of `ltsym.toml`, which every formula may use."""

import re
from collections.abc import Mapping

from ltsym.syntax.latex_in.tokens import Stream, Unreadable, join, tokenize

_MAX_ROUNDS, _MAX_LENGTH = 20, 50_000

# What formulas are pasted with, without the preamble that defined it.
USUAL = {
    **{letter: rf"\mathbb{{{letter}}}" for letter in "EPRNZ"},
    "Var": r"\operatorname{Var}",
    "abs": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
}


def arity(body: str) -> int:
    """How many arguments a macro with this body takes."""
    return max(map(int, re.findall(r"(?<!\\)#(\d)", body)), default=0)


def expanded(latex: str, macros: Mapping[str, str]) -> str:
    for _ in range(_MAX_ROUNDS):
        tokens = tokenize(latex) if macros else []
        if not any(token.text[0] == "\\" and token.text[1:] in macros for token in tokens):
            return latex
        if len(latex := _once(Stream(tokens), macros)) > _MAX_LENGTH:
            break
    raise Unreadable("a macro in ltsym.toml is defined in terms of itself")


def _once(stream: Stream, macros: Mapping[str, str]) -> str:
    texts, length = [], 0
    while stream and length <= _MAX_LENGTH:
        text = stream.pop().text
        if text[0] == "\\" and (body := macros.get(text[1:])) is not None:
            args = [join(token.text for token in stream.argument()) for _ in range(arity(body))]
            pieces = re.split(r"(?<!\\)#([1-9])", body)
            text = "{" + join(args[int(piece) - 1] if k % 2 else piece for k, piece in enumerate(pieces)) + "}"
        texts.append(text)
        length += len(text)
    return join(texts)
