"""A sentence, and the stance that it takes to each relation in it."""

import re
from dataclasses import dataclass, field
from enum import Enum

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import Island, is_symbol, island
from ltsym.elaborate.conventions import USUAL_CONVENTIONS, Conventions

MARK = r"§\d+"  # in a sentence's words, a piece of mathematics by its number
LISTED = rf"(?P<list>{MARK}(?:(?:, and|,| and) {MARK})*)"
IS = r",? (?:be|is|are)"
SOME = r"(?:(?:an?|any|some|two|both|all|each|fixed|arbitrary|given|strictly) )*"
# No words that might qualify a property follow.
PLAIN_END = r"(?=[.;]|$|,? and|, (?:then|so|we|it|i\.e|that is|where|§))"
_GOING_ON = re.compile(rf", we |{MARK},? (?:let|write|define|set|put) ")
_PREPOSITION = "(?:of|to|from|by|at|on|in|than|over|with|under|between|for)"
_NOUN = (
    r"(?!(?:and|but|that|which|if|when\w*|then|so|thus|hence|therefore|since|because|as|where|now|also|let)\b)[a-z]+"
)
_GOVERNED = re.compile(
    rf"\b(?:{_NOUN} {_PREPOSITION}(?: the| an?)?(?: (?!assum|suppos|defin|hypoth|construc|case){_NOUN}){{1,2}}"
    rf"|{_PREPOSITION}|for (?:all|any|each|every)|plus|minus|times|twice|some|most|many|few"
    rf"|(?<!the )(?:mean|variance|radius|constant|parameter)) (?:{MARK}(?:, and|,| and) )*$"
)
_ITSELF = re.compile(r"\b(?:the values?|both|each|all) of (?:the )?$")
_SINGULAR = re.compile(
    r",? (?:is|has|lies|takes|equals|vanishes|be an?)\b(?! (?:sequence|sample|pair|family|collect|set))"
)
_ON_A_CONDITION = re.compile(
    rf"(?:{MARK}|\S)?(?: for(?: [a-z]+)? {MARK})? ?"
    r"\b(?:if|when|whenever|provided|as long as|only (?:if|when|in|for|on|at))\b"
    rf"|(?:{MARK}|\S)?, (?:if|when|provided) [^,;]*$"
)
_INDEXED = re.compile(r"_\{?[ijk]\b")
_DEFINIENS = re.compile(r"\b(?:such that|with|satisf\w+|for which) $")
_HAVING = re.compile(
    r"(?:^|[,:] |\b(?:that|and|so|then|since|suppose|assume) )((?:[a-z-]+ )+)(?:has|have|satisf\w+) (?:\w+ )?$"
)
_EVERYONE = re.compile(
    r"\b(?:we|one|it|they|you|to|also|thus|now|then|must|always|still|will|which) $"
    r"|\b(?:each|every|all(?: the)?|the(?= .*s $)) (?:(?:data|feature|step|loss|training|input|learning) )?[a-z-]+ $"
)
_RANGE_FOLLOWS = re.compile(r"\b(?:which|last|first|second|step|line|above|once)\b|\(")  # in "which holds for x > 0"


class Place(Enum):
    DISTANT, STATEMENT, EARLIER, NEAR, OWN, TRAIL, AFTER, PART = range(8)  # the last is one of several in a theorem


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
        """Those of a list of which a verb after it is said: not the X of "the mean of X is", nor of "X and Y is"."""
        start, end = found.span("list")
        parts = self.listed(found["list"])
        is_singular = _SINGULAR.match(self.words, end)
        governed = _GOVERNED.search(self.words, max(0, start - 80), start)
        if governed and not _ITSELF.search(self.words, 0, start):
            return parts[1:] if len(parts) == 2 and "," in found["list"] else []  # "copies of Z, and σ is"
        return parts[-1:] if is_singular else parts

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
        if self.place in (Place.STATEMENT, Place.EARLIER, Place.NEAR) and _ON_A_CONDITION.match(self.words, position):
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
            return "withheld" if self.place is Place.STATEMENT else "stated"
        return "assumed" if assumed or conditional else "stated"

    def _is_only_mentioned(self, start: int, position: int) -> bool:
        """As is an event, or what picks out the members of a set. "The event A = {...}" does name one."""
        mark = re.compile(MARK).match(self.words, position)
        if not mark or (part := self.at(mark[0])).is_displayed or not part.signs or part.event or part.optimality:
            return False
        before, after = self.words[start:position], self.words[mark.end() :]
        is_a_value = any(claim.op == "eq" and not claim.right.free for claim in part.claims)
        is_an_event = is_a_value and re.match(rf"(?: and {MARK})? (?:is|are) independent", after)
        if is_a_value and words.MEASURE_OF.search(before) and after[:1] in ".,;":
            return True
        having = _HAVING.search(before) if _INDEXED.search(part.latex) else None
        if having and (" of " in having[1] or not _EVERYONE.search(having[1])) and " for " not in after:
            return True  # "the best expert has L_i = 0"
        if is_a_value and _INDEXED.search(part.latex) and words.SOME_MEMBERS.search(before):
            return True
        if _DEFINIENS.search(before) and re.match(r" (?:is|are) (?:called|said|known as)", after):
            return True
        is_settled = before.endswith("the case ") and after.startswith((" is ", " follows", " was "))
        is_a_point = before.endswith(" at ") and not re.search(rf"arriv|{words.ASSUMED.pattern}", before)
        is_a_point = is_a_point and any(claim.op == "eq" and is_symbol(claim.right) for claim in part.claims)
        is_a_number = before.endswith(("probability ", "chance "))  # with probability p > 0
        is_object = words.MENTIONS_NEXT.search(before) and not is_a_number
        return bool(is_an_event or is_settled or is_a_point or is_object or words.MENTIONS_LAST.match(after))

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
