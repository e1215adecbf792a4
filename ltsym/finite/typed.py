"""Numbers as people and spreadsheets type them."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

_NUMBER = re.compile(
    r"[-+]?(?:(?:[0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:e[-+]?[0-9]{1,3})?|[0-9]{1,400}/0*[1-9][0-9]{0,400})"
)
_WORDS = {"true": "1", "false": "0"}
_ASCII = str.maketrans("−–‐‑－＋．０１２３４５６７８９", "-----+.0123456789")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\1[0-9]{3})*(?![0-9])")


@lru_cache(maxsize=4_096)
def plain_number(text: str) -> Fraction | None:
    text = text.strip().translate(_ASCII).lower()
    return Fraction(_WORDS.get(text, text)) if text in _WORDS or _NUMBER.fullmatch(text) else None


def _number(text: str, mark: str) -> Fraction | None:
    """With this decimal mark. The other one may group thousands."""
    if text.endswith("%"):
        share = _number(text[:-1].rstrip("% \xa0"), mark) if text.count("%") == 1 else None
        return None if share is None else share / 100
    if (whole := _GROUPED.match(text)) and whole[1] != mark:
        text = whole[0].replace(whole[1], "") + text[whole.end() :]
    return None if ("," if mark == "." else ".") in text else plain_number(text.replace(",", "."))


def readings(text: str) -> dict[str, Fraction]:
    """By decimal mark. `1,000` has two that differ."""
    text = text.translate(_ASCII)
    if "," not in text and "." not in text:
        return {} if (value := _number(text, ".")) is None else {".": value, ",": value}
    return {mark: value for mark in ".," if (value := _number(text, mark)) is not None}


def marks_shown(cells: Iterable[dict[str, Fraction]]) -> set[str]:
    """The decimal marks of the cells that can be read in one way only."""
    return {mark for found in cells if len(found) == 1 for mark in found}
