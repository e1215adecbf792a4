"""What the subscript of an expectation names: the things drawn, or the measure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ltsym.syntax.latex_in.atoms import arguments, head, kind
from ltsym.terms.tree import Term


@dataclass(frozen=True)
class Item:
    """One of the items between its commas: S', P_1, x_t ~ p_t."""

    letter: str  # the first, with its primes
    spelling: str  # as far as the ~
    letters: tuple[Term, ...]  # all of them
    has_law: bool

    @property
    def is_plain(self) -> bool:
        return self.spelling == self.letter

    @property
    def is_one_member(self) -> bool:
        """X_1 or X_i, but neither X_{1:n} nor X_1^n."""
        return "_{" in self.spelling[len(self.letter.rstrip("'")) :] and not re.search(r"[:^]|\\dots", self.spelling)


def items(average: Term) -> list[Item]:
    """None for a conditional expectation. X_1, ..., X_n is one item."""
    name, letters = head(average)[1:], list(arguments(average)[:-1])
    found: list[Item] = []
    for text in _at_commas(name[2:-1]) if letters and "[" not in name else ():
        own, letters = letters[: text.count("#")], letters[text.count("#") :]
        left, sign, _ = text.partition("\\sim")
        spelling = left.replace("#", "\0")
        for x in own:
            spelling = spelling.replace("\0", kind(x), 1)
        if text.startswith("#"):
            found.append(Item(kind(own[0]) + "'" * left.count("'"), spelling.strip(), tuple(own), bool(sign)))
    if "\\dots" not in name:
        return found
    runs = {x.letter: x for x in found}.values()
    return [x if x.is_plain else Item(x.letter, f"{x.spelling}\\dots", x.letters, x.has_law) for x in runs]


def _at_commas(text: str) -> Iterable[str]:
    """Those outside all brackets."""
    depth = start = 0
    for at, sign in enumerate(text):
        depth += (sign in "({") - (sign in ")}")
        if sign == "," and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]
