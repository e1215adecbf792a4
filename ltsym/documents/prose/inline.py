"""The relations that a sentence asserts in its line of text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from ltsym.documents.prose.wording import DISPLAYED, ISLAND, blanked, letters_in
from ltsym.documents.reading.chains import Chain, read_display
from ltsym.syntax.latex_in.pieces import nest, spell
from ltsym.syntax.latex_in.tokens import Token, Unreadable, text_of

_SIGN = re.compile(r"[=<>≤≥≈]|\\(?:[lg]eq?(?:slant)?|approx)(?![A-Za-z])")
_CONCLUDES = re.compile(r"\b(?:then|(?:we|one) ha(?:ve|s)|holds)(?: that)?[,:]? $")
_ASSERTS = re.compile(
    r"\b(?:thus|hence|therefore|so|get|obtain|gives|yields|implies|since|because|using|is|about|inequality|identity"
    r"|(?:note|notice|observe|recall|fact|follows|see|know) that)[,:]? $"
)
_HOLDS = re.compile(r",? (?:holds|whenever|for (?:all|every|each|any))\b")
_QUANTIFIES = re.compile(r"\b(?:if|whenever|for (?:all|every|each|any))\b")
_SUPPOSES = re.compile(r"\b(?:let|suppose|assume|if|such that|so that)\b(?!.*\b(?:then|have|has|holds)\b)")


@dataclass(frozen=True)
class Inline:
    marked: str
    chain: Chain
    lead: str
    trail: str
    is_passing: bool  # it is no statement's conclusion


def asserted_inline(sentence: str, formulas: Sequence[Sequence[Token]], in_statement: bool) -> Iterator[Inline]:
    """In passing, a relation is taken for a claim only if its sides share a letter, or have none."""
    for found in ISLAND.finditer(sentence):
        marked, lead, trail = found[1], sentence[: found.start()], sentence[found.end() :]
        if marked.startswith(DISPLAYED) or not _SIGN.search(marked):
            continue
        before, after = map(blanked, (lead, trail))
        concludes = _CONCLUDES.search(before) or _HOLDS.match(after) or re.fullmatch(r"for (?:all|every).*, ", before)
        if _SUPPOSES.search(before) or not (concludes or _ASSERTS.search(before)):
            continue
        is_conclusion = bool(concludes and (in_statement or _QUANTIFIES.search(before + after)))
        tokens = next((each for each in formulas if text_of(each) == marked), ())
        with suppress(Unreadable):
            for chain in read_display(nest(list(tokens))).chains[:1]:
                if chain.relations and (_is_calculation(chain) or is_conclusion and not _is_range(chain)):
                    yield Inline(marked, chain, lead, trail.strip(), not is_conclusion)


def _is_calculation(chain: Chain) -> bool:
    letters = [set(letters_in(spell(side))) - {"e", "pi"} for side in chain.sides]
    return any(left & right or not left | right for left, right in pairwise(letters))


def _is_range(chain: Chain) -> bool:
    return all(len(side) <= 2 for side in chain.sides)
