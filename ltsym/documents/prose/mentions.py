"""The relations that a sentence only speaks of, and the symbols of which its verb is not said."""

import re

from ltsym.documents.prose.islands import Island, is_symbol
from ltsym.documents.prose.wording import ASSUMED, SOME_MEMBERS

_PREPOSITION = "(?:of|to|from|by|at|on|in|than|over|with|under|between|for)"
_NOUN = (
    r"(?!(?:and|but|that|which|if|when\w*|then|so|thus|hence|therefore|since|because|as|where|now|also|let)\b)[a-z]+"
)
_GOVERNED = re.compile(
    rf"\b(?:{_NOUN} {_PREPOSITION}(?: the| an?)?(?: (?!assum|suppos|defin|hypoth|construc|case){_NOUN}){{1,2}}"
    rf"|{_PREPOSITION}|for (?:all|any|each|every)|plus|minus|times|twice|some|most|many|few"
    rf"|(?<!the )(?:mean|variance|radius|constant|parameter)) (?:§\d+(?:, and|,| and) )*$"
)
_ITSELF = re.compile(r"\b(?:the values?|both|each|all) of (?:the )?$")
_SINGULAR = re.compile(
    r",? (?:is|has|lies|takes|equals|vanishes|be an?)\b(?! (?:sequence|sample|pair|family|collect|set))"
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
# A relation is spoken of, and not asserted, after the first of these or before the second.
_MENTIONS_NEXT = re.compile(
    r"\b(?:(?:events?|probability|chance|odds|is (?:rare|(?:un)?likely|possible)|indicator(?: function)?)"
    r"(?: of| that)?|(?:test|reject)s? the hypothesis"
    r"|until|according to|(?:^|is |order |try |remains )to (?:get|obtain|have)|(?:compare|contrast) \w+ with"
    r"|the (?:statement|notation|region|line|curve|half-?(?:space|plane))"
    r"|(?:the (?:set|number|fraction|first|last|smallest|largest)|(?:of|over|among) all|those)\b"
    r"(?:(?! be | is | are )[^,;:])*"
    r"(?:such that|s\.t\.|(?:for|in|at|on) which|§\d+ (?:with|where|satisfying)|time that)) (?:§\d+ and )?$"
)
MEASURE_OF = re.compile(r"\bthe (mean|expectation|variance|norm|length|derivative|gradient|determinant|trace|sum) of $")
_MENTIONS_LAST = re.compile(
    r" (?:happens|occurs|denotes the event|only if|has probability|has \w+ (?:solution|root)s?"
    r"|is (?:(?:very )?(?:un)?likely|rare|(?:prove[dn]|shown) (?:below|later|next)))\b"
)


def subject_in(before: str, marks: str, after: str) -> str:
    """Of a list of marks: not the X of "the mean of X is", nor that of "X and Y is"."""
    last = marks[marks.rindex("§") :]
    if _GOVERNED.search(before, max(0, len(before) - 80)) and not _ITSELF.search(before):
        return last if marks.count("§") == 2 and "," in marks else ""  # "copies of Z, and σ is"
    return last if _SINGULAR.match(after) else marks


def is_mentioned(part: Island, before: str, after: str) -> bool:
    """As is an event, or what picks out the members of a set. "The event A = {...}" does name one."""
    if part.is_displayed or not part.signs or part.event or part.optimality:
        return False
    is_a_value = any(claim.op == "eq" and not claim.right.free for claim in part.claims)
    is_an_event = is_a_value and re.match(r"(?: and §\d+)? (?:is|are) independent", after)
    is_measured = is_a_value and MEASURE_OF.search(before) and after[:1] in ".,;"
    is_named = _DEFINIENS.search(before) and re.match(r" (?:is|are) (?:called|said|known as)", after)
    is_settled = before.endswith("the case ") and after.startswith((" is ", " follows", " was "))
    is_a_point = before.endswith(" at ") and not re.search(rf"arriv|{ASSUMED.pattern}", before)
    is_a_point = is_a_point and any(claim.op == "eq" and is_symbol(claim.right) for claim in part.claims)
    is_a_number = before.endswith(("probability ", "chance "))  # with probability p > 0
    is_object = _MENTIONS_NEXT.search(before) and not is_a_number or _MENTIONS_LAST.match(after)
    is_of_some = _INDEXED.search(part.latex) and (_is_had(before, after) or is_a_value and SOME_MEMBERS.search(before))
    return any((is_an_event, is_measured, is_named, is_settled, is_a_point, is_object, is_of_some))


def _is_had(before: str, after: str) -> bool:
    """By some members only, as in "the best expert has L_i = 0"."""
    having = _HAVING.search(before)
    return bool(having and (" of " in having[1] or not _EVERYONE.search(having[1])) and " for " not in after)
