"""Edits that settle a step. Each is tried on a copy of the text, and offered only if it does there what it says."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from ltsym.documents.findings import Finding
from ltsym.documents.reading.outline import DISPLAYS
from ltsym.documents.reading.sources import MARKDOWN
from ltsym.documents.report import located_step
from ltsym.editor.draft import Draft, Position
from ltsym.editor.mending import mendings

MAX_TRIALS = 8  # ways to type one fix
_OUTERMOST = "|".join(name for name in DISPLAYS if not name.endswith(("ed", "edat", "split")))
_OPENING = re.compile(rf"\$\$|(?<!\\)\\\[|\\begin\{{(?:{_OUTERMOST})\*?\}}|(?:```|~~~)+ *\{{?math")
_MARKDOWN_OPENING = re.compile(r"(?:\$\$|\\\[|```+ *\{?math\}?)\s*\Z")


@dataclass(frozen=True)
class Action:
    title: str
    span: range
    text: str


def actions(draft: Draft, step: Position, judge: Callable[[Position], Finding]) -> Iterator[Action]:
    finding, number = judge(step), draft.steps.index(step)
    found = located_step(draft.library, step.chain, step.index, finding)
    is_markdown = draft.path.suffix.lower() in MARKDOWN

    def first(trials: list[Action], works: Callable[[Position], bool]) -> Iterator[Action]:
        for action in trials:
            after = draft.edited(action.span, action.text)
            is_intact = len(after.steps) == len(draft.steps) and len(after.problems) <= len(draft.problems)
            if is_intact and works(after.steps[number]):
                yield action
                return

    if found.fix:
        title = found.fix[0].upper() + found.fix[1:]
        trials = [Action(title, *way) for way in islice(mendings(draft, step, found.fix), MAX_TRIALS)]
        yield from first(trials, lambda after: judge(after).code in ("proved", "needs-hypothesis"))
    if found.comment:
        trials = _above_display(draft, step, f"Add {found.comment}", found.comment)
        yield from first(trials, lambda after: judge(after).code == "proved")
    if found.severity != "note":
        comment = "<!-- ltsym: ignore -->" if is_markdown else "% ltsym: ignore"
        end = (draft.text + "\n").index("\n", draft.sign(step).start)
        trials = [] if is_markdown else [Action("Ignore the steps on this line", range(end, end), f" {comment}")]
        trials += _above_display(draft, step, "Ignore this display", comment)
        yield from first(trials, lambda after: after.index in after.chain.ignored)


def _above_display(draft: Draft, step: Position, title: str, comment: str) -> list[Action]:
    """On a line of its own, indented or quoted as the display is."""
    text = draft.text
    opening = max((found.start() for found in _OPENING.finditer(text, 0, draft.sign(step).start)), default=-1)
    if opening < 0:
        return []
    if outer := _MARKDOWN_OPENING.search(text, max(0, opening - 40), opening):
        opening = outer.start()
    start = text.rfind("\n", 0, opening) + 1
    margin = text[start:opening].removesuffix(text[start:opening].lstrip(" \t>"))
    return [Action(title, range(start, start), f"{margin}{comment}\n")]
