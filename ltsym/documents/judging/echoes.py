"""What the formulas around a step agree on, and it alone differs from. They are compared as they are spelt."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ltsym.documents.prose.in_force import passages
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.scope import Role
from ltsym.documents.prose.wording import DISPLAYED, ISLAND
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.pieces import pieces_of, spell, split
from ltsym.terms.clock import tick
from ltsym.terms.errors import InputError

# The signs around a changed one that must be echoed: by two formulas, by both neighbouring lines, by an equal line.
TWICE, BETWEEN, ONCE = 4, 7, 10
EDGE = "§"  # of a side
_TOKEN = re.compile(r"\\(?:text|mathrm|begin|end)\{[^{}]*\}|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")
_LISTING = re.compile(r"\\dots|\\begin")  # whose members differ by one sign on purpose
_ADDING = re.compile(r"\b(?:together|combin|add|split|union|both|two|twice|doubl)", re.IGNORECASE)
_SILENT = frozenset([*"{}_^", EDGE])
_OPENING, _CLOSING = frozenset([*tex.BRACKETS, "{", EDGE]), frozenset([*tex.BRACKETS.values(), "}", EDGE])
_SQUARED = ("^", "{", "2", "}")

Line = tuple[str, ...]


def sides_around(task: Task) -> list[str]:
    """The sides of the formulas in its passage, and of the facts that it may lean on."""
    marked = [latex for text, _, _ in passages(task) for latex in ISLAND.findall(text)]
    marked += [fact.marked for fact in task.facts if fact.role is not Role.OWN]
    formulas = dict.fromkeys(_sides(latex.removeprefix(DISPLAYED)) for latex in marked)
    return [side for sides in formulas for side in sides]


@lru_cache(maxsize=4096)
def _sides(latex: str) -> tuple[str, ...]:
    with suppress(InputError):
        return tuple(map(spell, split(pieces_of(latex.rstrip(".,; ")), tex.RELATIONS)))
    return ()


@lru_cache(maxsize=4096)
def line_of(latex: str) -> Line:
    return (EDGE, *_TOKEN.findall(latex), EDGE)


def weight(tokens: Sequence[str]) -> int:
    return sum(token not in _SILENT for token in tokens)


def _text(tokens: Sequence[str]) -> str:
    text = re.sub(r"(?<![A-Za-z]) | (?![A-Za-z])", "", " ".join(token for token in tokens if token != EDGE))
    return text.rstrip("^_{(")


@dataclass(frozen=True)
class Retyping:
    """A line may have been meant to have `meant` between `start` and `end`."""

    start: int
    end: int
    meant: Line
    part: tuple[int, int] | None = None  # what the slip would have brought in: a number, x_{i+1}, a bracket
    is_covered: bool = False  # whether an echo must reach over all of that part
    least: int = TWICE  # of the signs around it that are echoed


@dataclass(frozen=True)
class Echo:
    behind: int  # tokens
    ahead: int
    weight: int


def miscopied(task: Task, step: int) -> tuple[str, str] | None:
    """A stretch of the step's right side, and what the formulas around it have in its place."""
    own = line_of(task.sides[step + 1])
    neighbours = list(map(line_of, task.sides[step : step + 3 : 2]))
    others = [line_of(side) for k, side in enumerate(task.sides) if k != step + 1]
    others += map(line_of, sides_around(task))
    for change in _retypings(own) if not _LISTING.search(task.sides[step + 1]) else ():
        tick()
        if _may_be_meant(task, step, own, change):
            continue
        echoes = _telling_echoes(own, change, others)
        weights = sorted((echo.weight for _, echo in echoes), reverse=True)
        beside = [max((echo.weight for line, echo in echoes if line == other), default=0) for other in neighbours]
        equal = [size for size, sign in zip(beside, task.relations[step:], strict=False) if sign == "="]
        is_attested = weights[1:2] >= [change.least] or max(equal, default=0) >= ONCE and not change.is_covered
        is_attested = is_attested and (max(beside) > 0 or not _moves_its_index(neighbours[0], own, change))
        if len(beside) == 2 and min(beside) >= BETWEEN or is_attested and _is_new(own, change, others):
            _, echo = max(echoes, key=lambda pair: pair[1].weight)
            before = own[change.start - min(echo.behind, ONCE) : change.start]
            after = own[change.end : change.end + min(echo.ahead, ONCE)]
            return _text([*before, *own[change.start : change.end], *after]), _text([*before, *change.meant, *after])
    return None


def _may_be_meant(task: Task, step: int, own: Line, change: Retyping) -> bool:
    """A value is compared with the next, bounds are added up, or a factor is multiplied through."""
    left, written = line_of(task.sides[step]), own[change.start : change.end]
    meant = (*own[: change.start], *change.meant, *own[change.end :])
    if meant != left and _count(meant[1:-1], left):  # the change is what the rest of the left side comes to
        return True
    if task.relations[step] != "=":
        is_doubled = all(x.isdigit() for x in (*written, *change.meant)) and _ADDING.search(task.lead)
        if is_doubled and written or meant == left:
            return True
        is_coefficient = own[change.start - 1] in (EDGE, "+", "-") and _bracket(own, change.start)[0] == 0
        if is_coefficient and written[:1] and written[0].isdigit() and _has_a_new_term_for(left, own):
            return True
    if written == ("2",) and left[-6:-1] == (")", "^", "{", "2", "}") and left[1] == "(":  # that of a cross term
        return True
    base = own[change.start - 1]
    return written[:1] == ("^",) and base.isalpha() and own.count(base) > left.count(base) > 0


def _moves_its_index(left: Line, own: Line, change: Retyping) -> bool:
    """Whether an index is off by one where the left side adds to that letter too, or takes from it."""
    is_an_index = own[change.start - 3 : change.start - 1] == ("_", "{")
    return is_an_index and any(_count((own[change.start - 1], sign), left) for sign in "+-")


def _has_a_new_term_for(left: Line, own: Line) -> bool:
    """Whether the left side has a term with a coefficient that the right side lacks: 2R ≤ 4√d, from R ≤ 2√d."""
    starts = [k + 1 for k, token in enumerate(left[:-2]) if token in (EDGE, "+", "-") and left[k + 1].isdigit()]
    return any(not _count(left[k : k + TWICE], own) for k in starts)


def _retypings(line: Line) -> Iterator[Retyping]:
    scripts: list[str] = []  # for each open brace, the mark before it
    for k, token in enumerate(line):
        if token == "{":
            scripts.append("_" if line[k - 2] in tex.BIG_OPERATORS or _is_a_limit(line, k) else line[k - 1])
        elif token == "}":
            scripts = scripts[:-1]
        if "_" in scripts:
            continue
        if line[k : k + 2] == ("_", "{"):
            yield from _of_an_index(line, k)
        if line[k - 2 : k + 2] == ("^", "{", token, "}") and token.isdigit():
            others = [(), *[("^", "{", n, "}") for n in "234" if n != token]]
            yield from (Retyping(k - 2, k + 2, meant, (k - 2, k + 2), least=ONCE) for meant in others)
        elif token.isdigit():
            n = int(token)
            near = {n - 1, n + 1, 2 * n, n if n % 2 else n // 2} - {n, -1}
            yield from (Retyping(k, k + 1, (str(other),), (k, k + 1), least=BETWEEN) for other in sorted(near))
        opening = k - (token in ("+", "-"))
        if line[opening - 1 : opening + 1] == ("^", "{") and line[opening - 2] != "e":
            pass  # its sign changes when a power leaves a denominator
        elif token in ("+", "-") and line[k - 1] not in tex.RELATIONS:
            is_leading = line[k - 1] in _OPENING
            yield Retyping(k, k + 1, () if is_leading else ("-" if token == "+" else "+",), _bracket(line, k), True)
        elif token in _OPENING and k + 1 < len(line) and line[k + 1] not in ("+", "-"):
            yield Retyping(k + 1, k + 1, ("-",), _bracket(line, k + 1), True)
        if k + 1 < len(line) and line[k + 1] != "^" and (token in _CLOSING or token not in _SILENT) and k:
            yield Retyping(k + 1, k + 1, _SQUARED)


def _is_a_limit(line: Line, k: int) -> bool:
    """The upper one of a sum, which changes when a term is split off."""
    return line[k - 2 : k] == ("}", "^") and line[_bracket(line, k - 2)[0] - 2] in tex.BIG_OPERATORS


def _of_an_index(line: Line, k: int) -> Iterator[Retyping]:
    """Off by one, in the subscript that starts here."""
    first = _bracket(line, k - 1)[0] - 1 if line[k - 1] == "}" else k - 1  # of its symbol
    match line[k + 2 : k + 6]:
        case (letter, "}", *_) if letter.isalpha():
            yield from (Retyping(k + 3, k + 3, (sign, "1"), (first, k + 4)) for sign in "+-")
        case (letter, "+" | "-" as sign, "1", "}") if letter.isalpha():
            others = [(), ("-" if sign == "+" else "+", "1")]
            yield from (Retyping(k + 3, k + 5, meant, (first, k + 6)) for meant in others)


def _bracket(line: Line, k: int) -> tuple[int, int]:
    """The innermost one that holds this place or ends at it."""

    def reach(places: range, inner: frozenset[str], outer: frozenset[str]) -> int:
        depth = 0
        for at in places:
            if line[at] in outer and not depth or line[at] == EDGE:
                return at
            depth += (line[at] in inner) - (line[at] in outer)
        return k

    return reach(range(k - 1, -1, -1), _CLOSING, _OPENING), reach(range(k, len(line)), _OPENING, _CLOSING) + 1


def _echoes(own: Line, change: Retyping, middle: Line, other: Line) -> Iterator[Echo]:
    """Where another line has `middle` between the tokens that stand on either hand of the change."""
    before, after = own[change.start - 1 :: -1], own[change.end :]
    for at in (k + 1 for k, token in enumerate(other[:-1]) if token == before[0]):
        if other[at : at + len(middle)] == middle and (rest := other[at + len(middle) :]):
            behind, ahead = _shared(before, other[at - 1 :: -1]), _shared(after, rest)
            if ahead or after[0] == EDGE and rest[0] in ("+", "-", *_CLOSING):
                yield Echo(behind, ahead, weight(before[:behind]) + weight(after[:ahead]))


def _shared(first: Line, second: Line) -> int:
    return next(
        (k for k, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def _telling_echoes(own: Line, change: Retyping, others: Sequence[Line]) -> list[tuple[Line, Echo]]:
    """The best in each line. None tells if the line as it stands is echoed as well, or has both forms itself."""

    def is_whole(echo: Echo) -> bool:
        first, last = change.start - echo.behind, change.end + echo.ahead
        if change.is_covered and change.part and (first > change.part[0] or last < change.part[1]):
            return False
        is_inside = min(weight(own[first : change.start]), weight(own[change.end : last])) >= 2
        return echo.weight >= TWICE and (is_inside or not first or last >= len(own) - 1)

    whole = ((line, list(filter(is_whole, _echoes(own, change, change.meant, line)))) for line in others)
    found = [(line, max(echoes, key=lambda echo: echo.weight)) for line, echoes in whole if echoes]
    if not found:
        return []
    written = own[change.start : change.end]
    rival = max((echo.weight for line in others for echo in _echoes(own, change, written, line)), default=0)
    again = max((echo.weight for echo in _echoes(own, change, change.meant, own)), default=0)
    return [(line, echo) for line, echo in found if echo.weight > rival + 2 and again < min(echo.weight, BETWEEN - 1)]


def _is_new(own: Line, change: Retyping, others: Sequence[Line]) -> bool:
    """A number, a power or an index that the passage has elsewhere is too often changed on purpose."""
    if not change.part:
        return False
    part = own[slice(*change.part)]
    if "_" in part and _count(part[part.index("_") :], own) > 1:  # all its indices are shifted
        return False
    return change.is_covered or sum(_count(part, line) for line in (own, *others)) == 1


def _count(tokens: Line, line: Line) -> int:
    return sum(line[k : k + len(tokens)] == tokens for k, token in enumerate(line) if token in tokens[:1])
