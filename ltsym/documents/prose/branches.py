"""The sentences that no longer hold: those of an earlier case or direction, goals, and the constraints of a problem."""

import re
from collections.abc import Sequence

from ltsym.documents.prose.wording import DISPLAYED, ISLAND, blanked
from ltsym.documents.reading.outline import REFERENCE

NEAR = 8  # sentences that a case with no heading may have
_ARROW = r"\W*(?:\(\w+\) )?⟦\\(?:(?:Long|long)?[RrLl](?:ight|eft)arrow|implie(?:s|dby))\W*⟧"
_DIRECTION = re.compile(
    rf"{_ARROW}|\W*(?:conversely|(?:for|to \w+|in|now) the (?:converse|(?:other|reverse|opposite) (?:direct|impl))"
    r"|necessity|sufficiency|(?:only )?if(?: part| direction)?\W*$)",
    re.IGNORECASE,
)
_OTHER_CASE = re.compile(
    r"\W*(?:otherwise|else\b|if not\b|(?:\w+ ){1,2}(?:both|the two|all) cases"
    r"|in the (?:other|second|third|last|remaining|latter|opposite) case)"
)
_CASE = re.compile(r"\W*case\b")
_SUPPOSING = re.compile(r"[^§]{0,24}?\b(?:suppose|assume)\b(?!.*(?:loss of gen|w\.?l\.?o\.?g))")
_IF = re.compile(r"\W*(?:if|when)\b")
_CONSEQUENCE = re.compile(r"\W*(?:then|so|thus|hence|therefore|in (?:this|that) case)\b")
_PROOF_FOLLOWS = re.compile(
    r"\W*(?:indeed|to (?:see|prove|show|check|verify)|proof|why"
    r"|this (?:(?:is|holds|follows) (?:because|since)|is what we (?:will|shall|want|need))"
    r"|(?:we(?: will| shall| now| next)+|let us(?: now)?) (?:prove|show|verify) (?:this|it)(?! implies| is| holds))\b"
)
_TO_SHOW = (
    r"\b(?:(?:must|will|shall|we|(?:wants?|wish|needs?|have|suffices|remains|enough|going) to)(?: now| next| first)?"
    r" (?:show|prove|verify|check|establish|argue|claim)|our (?:claim|goal|aim)|wts|reduces to|done (?:once|if)"
    r"|desired (?:\w+ )?is|which we (?:\w+ )?(?:prove|show)|^\W*(?:\d\W* )?(?:derive|step \d+: §\W*$|proof that))"
)
_GOAL = re.compile(rf"(?!\W*(?:thus|hence|so|therefore|\w+ing)\b)[^§]*?(?:{_TO_SHOW})|.*which we (?:now|will|shall)")
_ANNOUNCED = re.compile(r"[^§]*\b(?:the following|things|claims|facts)\W*$")
_RESTATING = re.compile(r"\W*(?:or,? )?(?:equivalently|in other words|that is|i\.e|(?:\w+ing, )?(?:this|which) is)")
_ITEM = re.compile(r"\W*(?:(?:first|second|third|finally|[a-c\d]|i+)\W+)?§\W*$")
_PROVING = re.compile(
    r"\b(?:(?:to|we(?: \w+)?|let us) (?:prove|show|establish|verify)|to (?:get|obtain)|proof of) $", re.IGNORECASE
)
_CONSTRAINT = re.compile(rf"subject to|\b[Tt]he constraints?(?: is| are)? ⟦{DISPLAYED}|⟦{DISPLAYED}[^⟧]*⟧ s\.t\.")
_FEASIBLE = re.compile(r"\bfeasib\w+\b(?! or not)|\bconstraint")


def ended_by(sentence: str, earlier: Sequence[str]) -> Sequence[str]:
    """Those of the same scope whose reach ends where this sentence begins."""
    said, earlier = blanked(sentence), earlier[-3 * NEAR :]
    start = len(earlier)

    def places(pattern: re.Pattern[str], since: int = 0) -> list[int]:
        return [k for k in range(max(since, 0), len(earlier)) if pattern.match(blanked(earlier[k]))]

    if _DIRECTION.match(sentence):
        turns = [k for k, text in enumerate(earlier) if _DIRECTION.match(text)]
        start = [*turns[-1:], *places(_SUPPOSING)[:1], start][0]
    elif _CASE.match(said):
        start = max(places(_CASE), default=start)
    elif _OTHER_CASE.match(said):
        start = max(places(_CASE) + places(_SUPPOSING, start - NEAR) + places(_IF, start - NEAR), default=start)
    elif _IF.match(said) and (last := places(_IF)[-1:]):
        start = last[0] if all(_CONSEQUENCE.match(blanked(text)) for text in earlier[last[0] + 1 :]) else start
    return earlier[start:]


def claimed_by(sentence: str, earlier: Sequence[str]) -> Sequence[str]:
    """The one before it, if this begins to prove that."""
    return earlier[-1:] if _PROOF_FOLLOWS.match(blanked(sentence)) else ()


def is_a_goal(sentence: str, earlier: Sequence[str]) -> bool:
    """Whether it says what is yet to be shown, or says it again."""
    said = blanked(sentence)
    if _GOAL.match(said):
        return True
    before = blanked(earlier[-1]) if earlier else ""
    goes_on = _RESTATING.match(said) or _ANNOUNCED.match(before) or _ITEM.match(said) and _ITEM.match(before)
    return bool(earlier and goes_on) and is_a_goal(earlier[-1], earlier[-NEAR:-1])


def to_be_proved(prose: str, references: Sequence[str]) -> list[str]:
    """The references in "to prove (3)" and "proof of (3)"."""
    return [label for before, label in zip(prose.split(REFERENCE), references, strict=False) if _PROVING.search(before)]


def constraints(earlier: Sequence[str], lead: str) -> list[str]:
    """The sentences that pose a problem, unless the text is at a feasible point."""
    posed = [text for text in earlier if _CONSTRAINT.search(text)]
    near = [text for text in (*earlier[-3:], lead) if text not in posed]
    return [] if any(_FEASIBLE.search(ISLAND.sub("", text).lower()) for text in near) else posed
