"""The sentences that hold long after their paragraph, and the headings under which a later display finds them."""

import re

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.notation import Declaration, Extent, declared
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.conventions import NORMS, USUAL, Matter

OF_LETTERS = (Matter.CONSTANT, Matter.SUPERSCRIPT, Matter.VALUES, Matter.RANDOMNESS)
_SIGNS = {
    Matter.BRACKETS: ("[", "\\{"),
    Matter.LOG: ("log", "lg", "exp"),
    Matter.NORM: NORMS,
    Matter.INNER: ("",),
    Matter.BARS: ("",),
    Matter.RELATION: "=<",
}
_WAYS = ("standing", "usual", "unusual")
_DISPLAY = re.compile(f"{OPEN}{words.DISPLAYED}[^{CLOSE}]*{CLOSE}")
# A sentence with none of these declares nothing.
NATURES = re.compile(
    rf"{words.KINDS.pattern}|{OPEN}|log|norm|base|bits|identify|sides|nats|banach|superscript|upper ind"
    r"|equal|identit|equation|arithmetic|mod|field|对数",
    re.IGNORECASE,
)


def symbols_in(prose: str) -> list[str]:
    """The headings under which a sentence is kept, each for its latest sentence; or those that a display looks up."""
    letters = list(dict.fromkeys(name for latex in words.ISLAND.findall(prose) for name in words.letters_in(latex)))
    if not _DISPLAY.fullmatch(prose):
        lasting = [each for each in declared(prose) if each.extent is not Extent.PASSING]
        return [*letters * bool(words.KINDS.search(prose)), *[key for each in lasting for key in _headings(each)]]
    keys = [f"{matter.name} {sign} {way}" for matter, signs in _SIGNS.items() for sign in signs for way in _WAYS]
    names = [name + mark for name in dict.fromkeys([*letters, "", "e", "i", "j"]) for mark in ("", "_")]
    return [*letters, *keys, *[f"{matter.name} {name}" for matter in OF_LETTERS for name in names]]


def _headings(declaration: Declaration) -> list[str]:
    """A standing convention replaces all that was said before. Any other may have ended, and replaces its like."""
    override = declaration.override
    if override.matter in OF_LETTERS:
        letter, *marks = re.split(r"[_^]\{|\(", override.subject)
        return [f"{override.matter.name} {words.plain_letter(letter)}{'_' * bool(marks)}"]
    ways = _WAYS if declaration.extent is Extent.STANDING else ["usual" if override.meaning == USUAL else "unusual"]
    return [f"{override.matter.name} {override.subject} {way}" for way in ways]
