"""A sentence in one spelling, and the phrases from which the patterns that read it are made."""

import re

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import island
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import is_capital
from ltsym.syntax.latex_in.atoms import head
from ltsym.syntax.latex_in.pieces import pieces_of, spell
from ltsym.syntax.latex_in.tokens import Unreadable


def math(pattern: str) -> str:
    return f"{OPEN}(?:{pattern}){CLOSE}"


# The patterns see words in lower case, and mathematics in one spelling.
WITHIN = f"[^{OPEN}{CLOSE}]"
ANY = math(f"{WITHIN}*")
LIST = rf"{ANY}(?:(?:, and|,| and) {ANY})*"
LETTER = r"(?:\\[a-z]+\{)?\\?[A-Za-z]+?\}?"
POINT = r"\\cdot|\.|\\bullet|(?:\\[a-z]+\{)?(?:[A-Za-z]|\\[A-Za-z]+)\}?"
SCRIPTS = r"(?:_\{[^{}]*\})?(?:\^\{[^{}]*\})?"
IS = r"(?:=|\\coloneqq|\\equiv)"
BE = r",? (?:(?:will|shall|now|here|always|also|to) )*(?:be|is|are|denotes?|stands? for|represents?|ranges? over)"
_ADJECTIVES = (
    r"(?:(?!(?:of|in|on|for|to|from|by|with|than|and|that|over|at) )(?:[a-z-]+|" + ANY + r"(?:-[a-z]+)?),? ){0,5}?"
)
_RANGE = math(r"\\?[A-Za-z]+(?:\\geq?|>) ?\d+")
# A comma may go on to something else: "random variables, K ≥ 2", "random variables, A a finite set".
_APPOSING = rf",(?!(?<=s,) {_RANGE}| {LIST} (?:an?|the|be|denotes?)\b)"
# The X of "the event X ≤ x" is no set, nor that of X ∈ S = {...}.
_OF_A_VALUE = re.compile(
    math(rf"{LETTER}{SCRIPTS}(?:(?:[<>]|\\[lg]e(?![a-z])){WITHIN}*|\\in ?{LETTER}={WITHIN}*|=[a-z\d])")
)
MEANS = re.compile(
    r"\b(?:denot|mean(?:s|t)\b|we mean|stands? for|writ(?:e|ten|ing)|refers? to|defin|reserve|understood)"
)


def flattened(sentence: str) -> str:
    def spelt(latex: str) -> str:
        try:
            latex = spell(pieces_of(words.with_ln_apart(latex.removeprefix(words.DISPLAYED))))
        except Unreadable:
            latex = ""
        # Plain bars do not pair around a dot.
        latex = re.sub(r"(?:\\\||\|\|)(\\cdot|\.)(?:\\\||\|\|)", r"\\lVert\1\\rVert", latex)
        return OPEN + latex.replace("|\\cdot|", "\\lvert\\cdot\\rvert").rstrip(".,;") + CLOSE

    parts = words.ISLAND.split(sentence)
    text = "".join(spelt(part) if k % 2 else part.lower().replace("’", "'") for k, part in enumerate(parts))
    return " ".join(re.sub(rf"(?<=[a-z]){OPEN}", f" {OPEN}", text).split())


def first_letter(latex: str) -> str:
    return next(iter(words.letters_in(latex)), "")


def subjects_in(marked: str) -> list[str]:
    """Of all the mathematics in a stretch of text. A function's values are of the kind that is said of it."""
    found = [re.sub(r"^\(([^()]*)\)", r"\1", latex.partition(":")[0]) for latex in words.ISLAND.findall(marked)]
    return [head(x) for latex in found for x in island(latex, frozenset()).subjects]


def letters_named(marked: str) -> list[str]:
    return [re.split(r"[_^]\{|\(", name)[0] for name in subjects_in(marked)]


def sets_in(marked: str) -> list[str]:
    """S may be a set while S_n is a sum, so these keep the shape of their subscripts."""
    return [name for name in subjects_in(_OF_A_VALUE.sub("", marked)) if is_capital(name) and "|" not in name]


def described(text: str, noun: str, before: str | None = None) -> str:
    """The mathematics in "x and y are two such nouns" and in "the nouns x and y"."""
    said = re.findall(rf"({LIST}){BE} {_ADJECTIVES}(?:{noun})\b", text)
    said += re.findall(rf"\bdenote by ({LIST}) {_ADJECTIVES}(?:{noun})\b", text)
    said += re.findall(rf"\b(?:write|use) ({LIST}) (?:for|to denote) {_ADJECTIVES}(?:{noun})\b", text)
    return " ".join([*said, *re.findall(rf"\b(?:{before or noun})(?:{_APPOSING})? (?:by )?({LIST})", text)])
