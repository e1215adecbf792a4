"""The conventions that are in force at a display."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.conclusions import may_conclude
from ltsym.documents.prose.islands import is_range, is_symbol
from ltsym.documents.prose.lasting import OF_LETTERS
from ltsym.documents.prose.notation import Declaration, Extent, declared
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.sentence import MARK, Place, read_sentence
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import OF_CAPITALS, UNKNOWN, USUAL, Conventions, Matter, Override
from ltsym.syntax.latex_in.atoms import head

NEAR = 6  # sentences before a display within which words that name no symbol still raise a doubt
_CASE = re.compile(
    rf"(?:[\[(][^\])]*[\])] ?)*(?:[Ii]f|[Ww]hen|[Ff]or|(?<=\) )Let|(?<=\) )Suppose) {OPEN}([^{CLOSE}]*){CLOSE}"
)
_FURTHER = re.compile(r"\b(?:if|suppose|assume),? (?:moreover|in addition|further|also|additionally)", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(?:if|when|whenever|provided)\b.*\bthen\b", re.IGNORECASE)


def passages(task: Task) -> Iterator[tuple[str, Place, int]]:
    """Each sentence, with where it stands and how far back."""
    far = len(task.before) + 1
    yield from ((text, Place.DISTANT, far) for text in task.distant if text not in (*task.before, *task.assumed))
    yield from ((text, Place.EARLIER, max(far, NEAR + 1)) for text in task.assumed)
    places = _places(task.statement)
    yield from ((text, places.get(text, Place.STATEMENT), 0) for text in task.statement)
    ended = dict.fromkeys(task.claimed, Place.CLAIM) | dict.fromkeys(task.closed, Place.PART)
    for age, text in zip(range(len(task.before), 0, -1), task.before, strict=True):
        yield text, ended.get(text, Place.NEAR if age <= NEAR else Place.EARLIER), age
    yield task.lead, Place.OWN, 0
    yield from ((text, Place.OWN, 0) for text in task.remarks)
    yield task.trail, Place.TRAIL, 0
    yield from ((text, Place.AFTER, 0) for text in task.after)
    yield from ((f"let {OPEN}{latex}{CLOSE}", Place.OWN, 0) for latex in task.given)


def prose_of(task: Task) -> str:
    return " ".join(text for text, _, _ in passages(task))


@lru_cache(maxsize=256)
def _places(statement: tuple[str, ...]) -> dict[str, Place]:
    return dict.fromkeys(may_conclude(statement), Place.CLAIM) | dict.fromkeys(_parts(statement), Place.PART)


def _parts(statement: tuple[str, ...]) -> set[str]:
    """The sentences of a theorem that hold for one of its claims only. Which is being proved is not read."""
    cases = {text: words.letters_in(found[1])[:1] for text in statement if (found := _CASE.match(text))}
    rivals = {text for text, letter in cases.items() if list(cases.values()).count(letter) > 1}
    claims = (k for k, text in enumerate(statement) if words.CONCLUDED.search(text) or words.DISPLAYED in text)
    first = next(claims, len(statement))
    later = [text for k, text in enumerate(statement) if k > first or k and text.startswith("If")]
    return {*rivals, *filter(_FURTHER.search, later), *filter(_CONDITIONAL.search, statement[first + 1 :])}


def conventions_at(task: Task) -> Conventions:
    """The nearest word on each matter. Where it is not sure that it reaches the display, the meaning is unknown."""
    found = [(text, place, age) for text, place, age in passages(task) if text]
    conventions = _from_afar([each for text, place, _ in found if place is Place.DISTANT for each in declared(text)])
    for text, place, age in found:
        if place is Place.DISTANT:
            continue
        if any(override.matter is Matter.VALUES for override in conventions.overrides):
            for name in _given_a_range(text, place, age):
                conventions = conventions.overridden(Override(Matter.VALUES, name, USUAL))
        looks_ahead = place is Place.AFTER and not words.BACKWARD.search(text)
        for each in declared(text):
            new = each.override
            if each.extent is Extent.PASSING and place is Place.EARLIER and new.matter not in OF_LETTERS:
                continue
            if looks_ahead and new.meaning != conventions.meaning(new.matter, new.subject):
                if new.matter in OF_LETTERS:
                    continue
                new = replace(new, meaning=UNKNOWN)
            conventions = conventions.overridden(new)
    return conventions


def _from_afar(declarations: list[Declaration]) -> Conventions:
    """These come in no order. One that is not a standing convention may have ended with its section or its example."""
    conventions = Conventions()
    for each in declarations:
        new = each.override
        if each.extent is Extent.PASSING or new.meaning == USUAL:
            continue
        if new.matter not in OF_LETTERS:
            rivals = [d for d in declarations if (d.override.matter, d.override.subject) == (new.matter, new.subject)]
            is_sure = all(d.override == new for d in rivals) and any(d.extent is Extent.STANDING for d in rivals)
            new = new if is_sure or new.meaning == OF_CAPITALS and len(rivals) == 1 else replace(new, meaning=UNKNOWN)
        conventions = conventions.overridden(new)
    return conventions


def _given_a_range(text: str, place: Place, age: int) -> Iterator[str]:
    """The letters that a sentence brings in anew as real numbers."""
    sentence = read_sentence(text, place, age, frozenset())
    for mark in re.finditer(MARK, sentence.words):
        for claim in sentence.at(mark[0]).claims if sentence.stance(mark.start()) == "assumed" else ():
            is_numeric = claim.op != "ne" and (claim.op != "in" or not head(claim.args[1]))
            if is_range(claim) and is_numeric and sum(bool(side.free) for side in claim.args) == 1:
                yield from (head(side) for side in claim.args if is_symbol(side))
