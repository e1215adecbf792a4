"""The sentences that a display may rest on though its section does not have them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import island
from ltsym.documents.prose.properties import subjects_of
from ltsym.syntax.latex_in.atoms import kind

MAX_ASSUMED = 6  # sentences, for one display
WHOLE = -1  # the level of the document

_STANDING = re.compile(
    r"\b(?:throughout|henceforth|from now on|in (?:what follows|the sequel)|(?:for|in) the (?:rest|remainder) of)\b"
)
_IN_A_PART = re.compile(r"\b(?:(?:sub)?section|proof|example|paragraph|exercise|argument|calculation|derivation)\b")
_SETS_UP = re.compile(r"\b(?:let|suppose|assume|fix|consider)\b")
_ANEW = re.compile(r"\b(?:let|fix|consider|now|general|arbitrary|any|drop\w*|no longer|not)\b")
# Each as a reason names it, and as a declaration does.
_PROPERTIES = {
    r"\bconvexity|\bjensen": r"\bconvex\b|\bconcave\b",
    r"\bsmoothness": r"smooth\b",
    r"\blipschitz(?:ness| (?:prop|cont|cond|assum))": r"lipschitz",
    r"\bindependence\b": r"dependent\b|i\.?i\.?d\b|correlated",
}
_WORTH_READING = re.compile("|".join([_STANDING.pattern, _ANEW.pattern, *_PROPERTIES.values()]))


@dataclass
class Assumptions:
    """Sentences are entered in the order of the text."""

    lasting: dict[str, int] = field(default_factory=dict)  # each with the level of the heading that ends it
    named: dict[str, Sequence[str]] = field(default_factory=dict)  # of an assumption, by its label or number
    described: dict[tuple[str, str], str] = field(default_factory=dict)  # the last word on a letter and a property

    def enter(self, sentence: str, is_enclosed: bool) -> None:
        """`is_enclosed` in an environment whose sentences end with it."""
        said = _words(sentence)
        if not _WORTH_READING.search(said) and "arg" not in sentence:
            return
        subjects = _subjects(sentence)
        if _ANEW.search(said):
            self.described = {key: text for key, text in self.described.items() if key[0] not in subjects}
            if not is_enclosed:
                self.lasting = {old: end for old, end in self.lasting.items() if subjects.isdisjoint(_subjects(old))}
        if is_enclosed:
            return
        for reason, declaration in _PROPERTIES.items():
            if re.search(declaration, said):
                self.described |= {(name, reason): sentence for name in subjects}
        if optima := _optima(sentence):
            self.lasting = {old: end for old, end in self.lasting.items() if optima.isdisjoint(_optima(old))}
            self.lasting[sentence] = WHOLE
        elif subjects and _STANDING.search(said) and not _IN_A_PART.search(said):
            self.lasting[sentence] = WHOLE

    def begin_section(self, level: int, ended: int, sentences: Sequence[str]) -> None:
        """What a section sets up before its first subsection holds in them all."""
        self.lasting = {sentence: end for sentence, end in self.lasting.items() if end < level}
        for sentence in sentences if ended < level else ():
            if _SETS_UP.search(_words(sentence)) and words.DISPLAYED not in sentence:
                self.lasting.setdefault(sentence, ended)

    def at(self, letters: set[str], reasons: str, cited: Collection[str], near: Sequence[str]) -> tuple[str, ...]:
        """For a chain with these letters, whose own words are `reasons`. A property is recalled if they name it."""
        found = [*self.lasting, *[sentence for name in cited for sentence in self.named.get(name, ())]]
        said = _words(reasons)
        found += [
            text for (name, reason), text in self.described.items() if name in letters and re.search(reason, said)
        ]
        found = [text for text in dict.fromkeys(found) if text not in near and _subjects(text) & letters]
        anew = {name for text in near if found and _ANEW.search(_words(text)) for name in _subjects(text)}
        return tuple(text for text in found if anew.isdisjoint(_subjects(text)))[-MAX_ASSUMED:]


@lru_cache(maxsize=1024)
def _words(sentence: str) -> str:
    return words.ISLAND.sub("§", sentence).lower()


@lru_cache(maxsize=1024)
def _subjects(sentence: str) -> frozenset[str]:
    """The letters that it speaks of in its line of text: those that it names, or else all of a relation's."""
    parts = [island(latex, frozenset()) for latex in words.ISLAND.findall(sentence) if words.DISPLAYED not in latex]
    named = [{words.plain_letter(kind(x)) for x in subjects_of(part)} or part.letters for part in parts]
    return frozenset().union(*named, map(words.plain_letter, _optima(sentence)))


def _optima(sentence: str) -> set[str]:
    """The marked letters, such as ĥ, that it defines by an argmin. A definition lasts; an update may not."""
    parts = [island(latex, frozenset()) for latex in words.ISLAND.findall(sentence) if "arg" in latex]
    return {kind(x) for part in parts if part.optimality for x in part.subjects if "_" in kind(x)}
