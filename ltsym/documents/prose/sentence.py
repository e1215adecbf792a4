"""A sentence, and the stance that it takes to each relation in it."""

import re
from dataclasses import dataclass, field
from enum import Enum

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.conclusions import is_concluded
from ltsym.documents.prose.islands import Island, island
from ltsym.documents.prose.mentions import is_mentioned, subject_in
from ltsym.elaborate.conventions import USUAL_CONVENTIONS, Conventions
from ltsym.syntax.latex_in.vocabulary import DEFINES

MARK = r"§\d+"  # in a sentence's words, a piece of mathematics by its number
LISTED = rf"(?P<list>{MARK}(?:(?:, and|,| and) {MARK})*)"
IS = r",? (?:be|is|are)"
SOME = r"(?:(?:an?|any|some|two|both|all|each|fixed|arbitrary|given|strictly) )*"
# No words that might qualify a property follow.
PLAIN_END = r"(?=[.;]|$|,? and|, (?:then|so|we|it|i\.e|that is|where|§))"
_GOING_ON = re.compile(rf", we |{MARK},? (?:let|write|define|set|put) ")
_ON_A_CONDITION = re.compile(
    rf"(?:{MARK}|\S)?(?: for(?: [a-z]+)? {MARK})? ?"
    r"\b(?:if|when|whenever|provided|as long as|only (?:if|when|in|for|on|at))\b"
    rf"|(?:{MARK}|\S)?, (?:if|when|provided) [^,;]*$"
)
_RANGE_FOLLOWS = re.compile(r"\b(?:which|last|first|second|step|line|above|once)\b|\(")  # in "which holds for x > 0"


class Place(Enum):
    DISTANT, EARLIER, NEAR, OWN, TRAIL, AFTER = range(6)
    STATEMENT, CLAIM, PART = range(6, 9)  # in the theorem being proved: its set-up, the rest; and another part or case


IN_THE_THEOREM = (Place.STATEMENT, Place.CLAIM)


@dataclass
class Sentence:
    text: str
    place: Place
    age: int
    islands: list[Island]
    words: str
    read: set[int] = field(default_factory=set)
    understood: list[tuple[int, int]] = field(default_factory=list)  # stretches of `words`

    def at(self, mark: str) -> Island:
        return self.islands[int(mark[1:])]

    def listed(self, marks: str) -> list[Island]:
        return [self.at(mark) for mark in re.findall(MARK, marks)]

    @property
    def opens_a_calculation(self) -> bool:
        """Whether it is "For n ≥ d, we ...", which the next few displays may well go on from."""
        goes_on = bool(_GOING_ON.search(self.words)) or any(part.is_displayed for part in self.islands)
        return self.place is Place.NEAR and self.words.startswith("for ") and goes_on

    def subject(self, found: re.Match[str]) -> list[Island]:
        """Those of a list of which the verb after it is said."""
        start, end = found.span("list")
        return self.listed(subject_in(self.words[:start], found["list"], self.words[end:]))

    def stance(self, position: int) -> str:
        """Whether what stands here is "assumed", "stated" in passing, or "withheld"."""
        start, end = self.words.rfind(";", 0, position) + 1, (self.words + ";").index(";", position)
        phrase_end = min(end, (self.words + ",").index(",", position))
        before = self.words[start:position]
        if self.place in (Place.DISTANT, Place.PART) or words.UNCERTAIN.search(self.words, start, end):
            return "withheld"
        likely = words.LIKELY.search(self.words, start, end)
        if self.place in (Place.EARLIER, Place.NEAR) and words.OTHER_SCRIPT.search(self.words):
            return "withheld"  # it may be a case, or a denial
        if self.place in (Place.EARLIER, Place.NEAR) and words.REPORTED.search(self.words, start, position):
            return "withheld"
        if self.place in (*IN_THE_THEOREM, Place.EARLIER, Place.NEAR) and _ON_A_CONDITION.match(self.words, position):
            return "withheld"
        explained = max(start, self.words.rfind(" where ", start, position))  # what is to be shown, where ...
        is_wished = words.WISHED.search(self.words, explained, position)
        is_withheld = is_wished or words.DENIED.search(self.words, explained, phrase_end)
        if is_withheld or self._is_only_mentioned(start, position) or likely and not self._is_set_up(likely, position):
            return "withheld"
        assumed, conditional, concluded = (
            max((found.end() for found in pattern.finditer(before)), default=0)
            for pattern in (words.ASSUMED, words.CONDITIONAL, words.CONCLUDED)
        )
        if self.place in (Place.TRAIL, Place.AFTER):  # the sentence may be on its way to the next display
            goes_on = concluded or re.search(r"\b(?:so|choos|tak|sett|plug|substitut|lett)(?:ing)?\b", before)
            is_about_it = self.place is Place.TRAIL or words.BACKWARD.search(before)
            is_its_range = conditional and words.BARE.fullmatch(_RANGE_FOLLOWS.sub("", before[:conditional]))
            return "assumed" if is_about_it and not goes_on and (assumed or is_its_range) else "withheld"
        if conditional and self.place in (Place.EARLIER, Place.NEAR):  # a case that ended with its sentence
            is_aside = assumed and not re.search(r"\b(?:if|when|case)\b", before) and assumed > concluded
            return "assumed" if is_aside or self.opens_a_calculation and not concluded else "withheld"
        if concluded > max(assumed, conditional):
            return "withheld" if self.place in IN_THE_THEOREM else "stated"
        if self.place is Place.CLAIM and self.concludes(position):
            return "withheld"
        return "assumed" if assumed or conditional else "stated"

    def concludes(self, position: int) -> bool:
        """Whether this is what the sentence claims, if it claims anything. What comes before a "then" is not."""
        start, end = self.words.rfind(";", 0, position) + 1, (self.words + ";").index(";", position)
        clause = self.words[start:end]
        relations = [mark.start() for mark in re.finditer(MARK, clause) if self.at(mark[0]).signs]
        is_a_premise = re.search(r"\b(?:then|implies)\b", self.words[position:])
        here = re.compile(MARK).match(self.words, position)
        if here and self.at(here[0]).signs == (DEFINES,):
            return False
        return not is_a_premise and is_concluded(clause, position - start, relations)

    def _is_only_mentioned(self, start: int, position: int) -> bool:
        mark = re.compile(MARK).match(self.words, position)
        return bool(mark and is_mentioned(self.at(mark[0]), self.words[start:position], self.words[mark.end() :]))

    def _is_set_up(self, likely: re.Match[str], position: int) -> bool:
        """Whether this is a parameter in "let δ > 0; with probability 1 - δ, ...", not the likely thing itself."""
        value = re.compile(f" ({MARK})").match(self.words, likely.end())
        is_its_value = bool(value and self.at(value[1]).subjects and self.at(value[1]).signs)  # with probability p > 0
        since = self.words[likely.end() if position > likely.end() else 0 : position].rpartition(" then ")[2]
        since = re.split(r"\b(?:suppos|assum)", since)[-1] if position < likely.start() else since
        return is_its_value or bool(re.search(r"\b(?:let|fix|for (?:any|all|every|each))\b", since))


def read_sentence(
    text: str, place: Place, age: int, numbers: frozenset[str], conventions: Conventions = USUAL_CONVENTIONS
) -> Sentence:
    islands: list[Island] = []

    def mark(found: re.Match[str]) -> str:
        latex, is_iid = words.IID_SIGN.subn(r"\\sim ", found[1], count=1)
        islands.append(island(latex, numbers, conventions))
        return f" §{len(islands) - 1} {'are i.i.d. ' if is_iid else ''}"

    marked = " ".join(words.ISLAND.sub(mark, text.replace("§", "")).lower().replace("’", "'").split())
    marked = words.BOUND_TO_COME.sub("", marked) if place is Place.OWN else marked
    return Sentence(text, place, age, islands, re.sub(r" (?=[,.;:)])", "", marked))
