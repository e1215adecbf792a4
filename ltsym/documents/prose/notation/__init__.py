"""What a sentence declares of the notation: a base, a norm, that e is a variable, that z is complex.

A declaration that is missed can make a verdict wrong, and one that is imagined can only leave a step undecided. So
these patterns are wide, and what they find but cannot name has the meaning UNKNOWN.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from ltsym.documents.prose.notation.letters import constants, randomness, superscripts, values
from ltsym.documents.prose.notation.phrases import LETTER, flattened, sets_in
from ltsym.documents.prose.notation.signs import brackets, logarithms, norms, relations
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import SET, UNKNOWN, USUAL, Matter, Override


class Extent(IntEnum):
    PASSING = 0  # a case or a remark, which bears on the next few displays at most
    OPEN_ENDED = 1  # nothing says where it ends
    STANDING = 2  # for the rest of the document


@dataclass(frozen=True)
class Declaration:
    override: Override
    extent: Extent = Extent.OPEN_ENDED


_STANDING = re.compile(
    r"\b(?:throughout|henceforth|hereafter|always|everywhere|from (?:now|here) on|in what follows|in the sequel"
    r"|convention|unless|by default|all (?:\w+ )?(?:log|norm|number|scalar|variable|vector|superscript)"
    r"|(?:this|these|the) (?:notes|paper|book|course|thesis|text|document|article))"
)
_LOCAL = re.compile(r"\b(?:this|the next|the following) (?:\w*section|chapter|example|exercise|proof|lemma|theorem)")
_HEDGED = re.compile(
    r"\b(?:if|when|whenever|for example|for instance|e\.g|such as|taking|both sides|some (?:authors|books|texts)"
    r"|(?:with respect to|w\.r\.t)(?!\.? (?:a|some|any|an arbitrary) norm))\b"
)
_DENIED = re.compile(r"\b(?:not|never|no longer|\w+n't|non-?euclid\w+)\b")


@lru_cache(maxsize=8192)
def declared(sentence: str) -> tuple[Declaration, ...]:
    text = flattened(sentence)
    is_standing = bool(_STANDING.search(text)) and not _LOCAL.search(text)
    usual = Extent.STANDING if is_standing else Extent.OPEN_ENDED
    found = []
    for override in (*logarithms(text), *norms(text), *brackets(text)):
        if _DENIED.search(text):
            override = replace(override, meaning=UNKNOWN)
        if is_standing or "dual" in text or not _HEDGED.search(text):
            found.append(Declaration(override, usual))
        elif override.meaning != USUAL:
            found.append(Declaration(replace(override, meaning=UNKNOWN), Extent.PASSING))
    for override in (*constants(text), *superscripts(text), *values(text), *randomness(text), *relations(text)):
        if override.meaning != USUAL or not (_HEDGED.search(text) or _DENIED.search(text)):
            found.append(Declaration(override, usual))
    containers = re.findall(rf"\\in ?({LETTER}){CLOSE}", text)
    sets = [Override(Matter.VALUES, name, SET) for x in containers for name in sets_in(OPEN + x + CLOSE)]
    return (*found, *[Declaration(override, Extent.PASSING) for override in sets])
