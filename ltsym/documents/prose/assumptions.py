"""The sentences that a display may rest on though its section does not have them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import is_range, island
from ltsym.documents.prose.properties import subjects_of
from ltsym.documents.reading.outline import HEADINGS
from ltsym.syntax.latex_in.atoms import head, kind
from ltsym.syntax.latex_in.vocabulary import DEFINES

MAX_ASSUMED = 6  # sentences, for one display
WHOLE, CHAPTER = -1, HEADINGS.index("\\chapter")  # levels of headings

_STANDING = re.compile(
    r"\b(?:throughout|henceforth|from now on|in (?:what follows|the sequel)|(?:for|in) the (?:rest|remainder) of)\b"
)
_IN_A_PART = re.compile(r"\b(?:(?:sub)?section|proof|example|paragraph|exercise|argument|calculation|derivation)\b")
_IN_A_CHAPTER = re.compile(r"\b(?:chapter|lecture|part|problem|unit)\b")
_SETS_UP = re.compile(r"\b(?:let|suppose|assume|fix|consider)\b")
_IN_PASSING = re.compile(r"\b(?:of|to) § ?(?![ ,]*(?:is|are|be|to be)\b)")  # the gradient of f
# Each as a reason names it, and as a declaration does.
_PROPERTIES = {
    r"\bconvexity|\bjensen": r"\bconvex\b|\bconcave\b",
    r"\bsmoothness": r"smooth\b",
    r"\blipschitz(?:ness| (?:prop|cont|cond|assum))": r"lipschitz",
    r"\bindependence\b": r"dependent\b|i\.?i\.?d\b|correlated",
}


@dataclass
class Assumptions:
    """Sentences are entered in the order of the text."""

    lasting: dict[str, int] = field(default_factory=dict)  # each with the level of the heading that ends it
    named: dict[str, Sequence[str]] = field(default_factory=dict)  # of an assumption, by its label or number
    described: dict[tuple[str, str], str] = field(default_factory=dict)  # the last word on a letter and a property
    top: int = CHAPTER  # the level of the highest heading so far

    def enter(self, sentence: str, is_enclosed: bool) -> None:
        """`is_enclosed` in an environment whose sentences end with it."""
        said = _words(sentence)
        spoken = _spoken_of(sentence) if self.lasting or self.described else frozenset()
        self.described = {key: text for key, text in self.described.items() if key[0] not in spoken}
        if is_enclosed:
            return
        self.lasting = {old: end for old, end in self.lasting.items() if not _ends(sentence, old)}
        if words.WITHDRAWN.search(said):
            self.described = {}
            return
        for reason, declaration in _PROPERTIES.items():
            if re.search(declaration, said):
                self.described |= {(name, reason): sentence for name in _subjects(sentence)}
        if "arg" in sentence and _optima(sentence):
            self.lasting[sentence] = WHOLE
        elif _STANDING.search(said) and _subjects(sentence) and not _IN_A_PART.search(said):
            self.lasting[sentence] = self.top if _IN_A_CHAPTER.search(said) else WHOLE

    def begin_section(self, level: int, ended: int, sentences: Sequence[str]) -> None:
        """What a section sets up before its first subsection holds in them all."""
        self.top = level if ended == len(HEADINGS) else min(self.top, level)
        self.lasting = {sentence: end for sentence, end in self.lasting.items() if end < level}
        for k, sentence in enumerate(sentences if ended < level else ()):
            is_ended = any(_ends(later, sentence) for later in sentences[k + 1 :])
            if _SETS_UP.search(_words(sentence)) and words.DISPLAYED not in sentence and not is_ended:
                self.lasting.setdefault(sentence, ended)

    def at(self, letters: set[str], reasons: str, cited: Collection[str], near: Sequence[str]) -> tuple[str, ...]:
        """For a chain with these letters, whose own words are `reasons`. A property is recalled if they name it."""
        said = _words(reasons)
        recalled = [text for (name, why), text in self.described.items() if name in letters and re.search(why, said)]
        found = [text for text in [*self.lasting, *recalled] if text not in near and _subjects(text) & letters]
        found = [text for text in found if not any(_ends(later, text) for later in [*near, reasons])]
        named = [sentence for name in cited for sentence in self.named.get(name, ()) if sentence not in near]
        found += [] if is_set_aside(reasons) else named
        return tuple(text for text in dict.fromkeys(found) if _subjects(text) & letters)[-MAX_ASSUMED:]


def is_set_aside(text: str) -> bool:
    """Whether the words that cite an assumption may do without it, or take only a part of it."""
    said = _words(text)
    return bool(
        words.WITHDRAWN.search(said) or words.DENIED.search(said) or re.search(r"(?:\(ref\)|\d) ?\(\w+\)", said)
    )


def _ends(later: str, sentence: str) -> bool:
    """What comes from afar gives way to any new word on its letters. A definition is only ended by another."""
    if optima := "arg" in sentence and _optima(sentence):
        return not optima.isdisjoint(_spoken_of(later, is_marked=True))
    return bool(words.WITHDRAWN.search(_words(later))) or not _subjects(sentence).isdisjoint(_spoken_of(later))


@lru_cache(maxsize=4096)
def _spoken_of(sentence: str, is_marked: bool = False) -> frozenset[str]:
    """The letters that it names, or gives a range or a value, in a way that may say something new of them."""
    said, found = _words(sentence), set[str]()
    for mark, latex in zip(re.finditer("§", said), words.ISLAND.findall(sentence), strict=False):
        part, start = island(latex, frozenset()), max(0, mark.start() - 3)
        if not _IN_PASSING.match(said, start) or part.signs:
            is_named = not part.is_displayed or part.signs[:1] in (("=",), (DEFINES,)) and is_marked
            found |= {kind(x) for x in subjects_of(part) if is_named and (part.signs or "(" not in head(x))}
            is_ranged = part.claims and all(map(is_range, part.claims))
            is_family = not part.signs and latex.startswith(("(", "\\{"))
            found |= part.letters if (is_ranged or is_family) and not is_marked else set()
    return frozenset(found if is_marked else map(words.plain_letter, found))


@lru_cache(maxsize=1024)
def _words(sentence: str) -> str:
    return words.blanked(sentence.replace("§", ""))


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
