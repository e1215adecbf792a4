"""What a theorem claims, where no "then" marks it. Its proof must not assume that."""

import re

_TITLE = r"^(?:\W*(?:theorem|lemma|proposition|corollary|claim|fact)\b[ \d.]*)?(?:[\[(][^\])]*[\])])?[\W_]*?(?=[\w§])"
_SETS_UP = re.compile(
    rf"{_TITLE}(?:(?:now|also|further\w*|moreover|in addition|additionally|finally|we|and),? )*"
    r"(?:let|fix|consider|define|denote|write|set|put|take|choose|pick|recall|suppose|assume|here|where)\b",
    re.IGNORECASE,
)
_THEN = re.compile(rf"{_TITLE}then\b", re.IGNORECASE)
_WE_HAVE = re.compile(r"\b(?:we (?:\w+ )?have|one has|it (?:\w+ )?holds)\b|, so (?!that)|^\W*consequently")
_VERB = re.compile(
    r"\b(?:guarantees?|ensures?|achieves?|attains?|enjoys?|leads? to|satisf(?:y|ies)|there (?:is|are|exists?))\b"
)
_INTRODUCING = re.compile(r"\b(?:there (?:is|are|exists?)(?: (?!that)[a-z]+){0,3}|is at) $")  # "there is a c > 0"
_CONJUNCTION = r"(?:(?<!only )if(?! and only)|when\w*|where|provided|since|as long as|let|assume|suppose)\b"
_PREPOSITION = r"(?:for|given(?! by| as)|with|under|(?!following)\w+ing(?= §| (?:the|an?|that)\b))\b"
_MORE = r"(?:(?:and )?§\d+(?: and §\d+)?, )+(?=(?!and|where|for|if)[a-z])"  # of a list of conditions
_LEADING = re.compile(rf"{_TITLE}(?:(?:and |then )?(?:{_CONJUNCTION}|{_PREPOSITION})[^,]*, (?:{_MORE})?)*")
_CLAUSE = re.compile(rf"\b(?:{_CONJUNCTION}|(?P<preposition>{_PREPOSITION}))")
_FINITE = re.compile(r"(?<!which )(?<!that )\b(?:is|are|equals?|has|have|holds?|becomes?|can|reads)\b")


def may_conclude(statement: tuple[str, ...]) -> tuple[str, ...]:
    """All but those that stand between the first "Then" and the last supposition before it."""
    then = next((k for k, text in enumerate(statement) if _THEN.match(text)), 0)
    supposed = max((k for k, text in enumerate(statement[:then]) if sets_up(text)), default=0)
    return (*statement[:supposed], *statement[then:])


def sets_up(sentence: str) -> bool:
    return bool(_SETS_UP.match(sentence))


def is_concluded(clause: str, position: int, relations: list[int]) -> bool:
    """Whether this lies in the main part of the clause. `relations` are the places of its relations."""
    is_set_up, marks = sets_up(clause), _WE_HAVE.finditer(clause)
    said = [found.end() for found in marks if not is_set_up or "," in clause[found.start() - 2 : found.end()]]
    if is_set_up and not said:
        return False
    leading = _LEADING.match(clause)
    opening = leading.end() if leading else 0
    verbs = [found.end() for found in _VERB.finditer(clause, opening)]
    start = said[-1] if said else verbs[0] if verbs else opening

    def is_main(at: int) -> bool:
        for found in _CLAUSE.finditer(clause, start, at):
            has_ended = found["preposition"] and _FINITE.search(clause, found.end(), at)
            is_trailing = any(start <= place < found.start() for place in relations)
            if is_trailing or not has_ended and not any(found.end() <= place < at for place in relations):
                return False
        return at >= start and not _INTRODUCING.search(clause, 0, at)

    is_all_that_is_left = relations[-1:] == [position] and not re.search(rf"\bfor\b|\b{_CONJUNCTION}", clause)
    return is_main(position) or is_all_that_is_left and not any(map(is_main, relations))
