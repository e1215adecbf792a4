"""Users' text in LaTeX. What has a command in plain LaTeX gets it, and other letters stay as typed."""

import re
import unicodedata
from functools import cache
from typing import Any

_SPECIALS = {
    **{c: "\\" + c for c in "{}$%&#_"},
    "\\": r"\textbackslash{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "—": "---",
    "†": r"\ensuremath{\dagger}",
    "‡": r"\ensuremath{\ddagger}",
}
_IN_T1 = re.compile(r"\\(k\b|guil|quotedblbase|quotesinglbase|[dD][hHjJ]\b|th\b|TH\b|ng\b|NG\b)")
_NEEDS_FONTS = re.compile(rf"{_IN_T1.pattern}|\\(cyr|CYR|ding)")
_FOREIGN = ("cyrillic", "chinese")
_PUNCTUATION = "–—“”‘’…№·"  # known to plain LaTeX, but those scripts set it in their own way
_CHINESE = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")


def escaped(text: str) -> str:
    text = re.sub(r"\s+", " ", unicodedata.normalize("NFC", text))
    typed = _PUNCTUATION if any(_script(letter) in _FOREIGN for letter in set(text) if not letter.isascii()) else ""
    return re.sub(rf"[!-~]{{25,}}|[^{typed}A-Za-z0-9 .,:;!?()'=+/*@-]", lambda found: _escaped(found[0]), text)


def _escaped(text: str) -> str:
    """A character, or a word so long that it must be free to break anywhere."""
    if len(text) > 1:
        return r"\allowbreak{}".join("".join(map(_escaped, piece)) for piece in re.findall(".{1,8}", text))
    if text in _SPECIALS:
        return _SPECIALS[text]
    latex: str = _encoder().unicode_to_latex(text)
    if latex and not _NEEDS_FONTS.search(latex) and _script(text) not in _FOREIGN:
        return latex
    is_writing = not text.isascii() and (unicodedata.category(text)[0] in "LMNP" or text in "\u200c\u200d")
    return text if is_writing else f"{{[}}U+{ord(text):04X}{{]}}"


def _script(letter: str) -> str:
    if _CHINESE.match(letter):
        return "chinese"
    if unicodedata.name(letter, "").startswith("CYRILLIC"):
        return "cyrillic"
    return "latin" if _IN_T1.search(_encoder().unicode_to_latex(letter)) else "other"


def scripts(latex: str) -> dict[str, list[str]]:
    """The letters that were left as typed, as hexadecimal codes, by the fonts that pdflatex needs for them."""
    found: dict[str, list[str]] = {}
    for letter in sorted(set(re.findall(r"[^\0-~]", latex)) - set(_PUNCTUATION)):
        found.setdefault(_script(letter), []).append(f"{ord(letter):04X}")
    return found


@cache
def _encoder() -> Any:
    from pylatexenc.latexencode import UnicodeToLatexEncoder

    return UnicodeToLatexEncoder(
        unknown_char_policy="ignore", unknown_char_warning=False, replacement_latex_protection="braces-all"
    )
