"""What the subscript of an expectation names: the things drawn, or the measure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ltsym.syntax.latex_in.atoms import arguments, head, kind, pattern
from ltsym.syntax.latex_in.pieces import pieces_of
from ltsym.terms.tree import Term


@dataclass(frozen=True)
class Item:
    """One of the items between its commas: S', P_1, x_t ~ p_t."""

    letter: str  # the first, with its primes
    spelling: str  # as far as the ~
    law: str  # after the ~, as `law_name` has it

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
        spelling, _, law = _filled(text, own).partition("\\sim")
        if text.startswith("#"):
            found.append(Item(kind(own[0]) + "'" * spelling.count("'"), spelling.strip(), _of_one_draw(law)))
    if "\\dots" not in name:
        return found
    runs = {x.letter: x for x in found}.values()
    return [x if x.is_plain else replace(x, spelling=f"{x.spelling}\\dots") for x in runs]


def law_name(latex: str) -> str:
    """One name for a law, whether it stands in the prose or in a subscript."""
    return _of_one_draw(_filled(*pattern(pieces_of(latex))))


def _of_one_draw(law: str) -> str:
    return re.sub(r"\^\{(?:\\otimes ?)?[nmNT]\}$", "", law.strip())


def _filled(text: str, letters: list[Term]) -> str:
    names = map(kind, letters)
    return re.sub("#", lambda _: next(names), text)


def _at_commas(text: str) -> Iterable[str]:
    """Those outside all brackets."""
    depth = start = 0
    for at, sign in enumerate(text):
        depth += (sign in "({") - (sign in ")}")
        if sign == "," and not depth:
            yield text[start:at]
            start = at + 1
    yield text[start:]
