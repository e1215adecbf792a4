"""Which steps the author requires to be proved."""

from collections.abc import Sequence

from ltsym.documents.reading.outline import Block, directive
from ltsym.documents.reading.sources import Library, Problem
from ltsym.syntax.latex_in.tokens import Token

REQUIRE, REQUIRE_ALL = "require", "require all"


def required_signs(blocks: Sequence[Block], signs: Sequence[Token], library: Library) -> set[Token]:
    """`require` covers the steps on its own line, or else its display, or else the next one.

    `require all` covers the rest of its environment, or of the document, as `require` does in the preamble.
    """
    comments = [block.tokens[0] for block in blocks if block.kind == "directive" and block.text == REQUIRE]
    if not comments and not any("require" in t.text for block in blocks for t in block.tokens if t.text[0] == "%"):
        return set()
    by_line: dict[tuple[object, ...], list[Token]] = {}
    for sign in signs:
        by_line.setdefault(library.place(sign)[:2], []).append(sign)
    by_place = {(sign.source, sign.offset): sign for sign in signs}
    required: set[Token] = set()
    waiting: list[Token] = []
    scopes = [("", False)]  # each open environment, and whether all of it is required
    for block in blocks:
        for found in filter(None, (directive(token) for token in block.tokens if token.text[0] == "%")):
            if found.text == REQUIRE_ALL:
                scopes[-1] = scopes[-1][0], True
            elif found.text == REQUIRE and (beside := by_line.get(library.place(found.tokens[0])[:2])):
                required.update(beside)
            elif found.text == REQUIRE:
                waiting += found.tokens
        if block.kind == "display":
            steps = {by_place[place] for t in block.tokens if (place := (t.source, t.offset)) in by_place}
            if waiting or scopes[-1][1]:
                required |= steps
            if not steps:
                _report_unmet(waiting, "no step is read in its display", library)
            if not steps and scopes[-1][1] and _is_unread(block, library):
                _report_unmet(block.tokens[:1], "this display is not read", library)
            waiting = []
        elif block.text == "document" and block.kind != "prose":
            if waiting and _is_in_preamble(waiting[-1], library):
                scopes[0], waiting = ("", True), []
        elif block.kind == "begin":
            scopes.append((block.text, scopes[-1][1]))
        elif block.kind == "end" and block.text in [name for name, _ in scopes[1:]]:
            while scopes.pop()[0] != block.text:
                pass
    _report_unmet(waiting, "no display follows", library)
    return required


def standing_comments(before: Sequence[Token], root: int, library: Library) -> list[Token]:
    """Of a root's comments before a chapter, those that still hold in it."""
    standing = []
    for token in before:
        if token.text[0] == "%" and token.source == root and (found := directive(token)):
            if found.text == REQUIRE and _is_in_preamble(token, library):
                standing.append(token._replace(text=f"% ltsym: {REQUIRE_ALL}"))
            elif found.text not in (REQUIRE, "ignore"):
                standing.append(token)
    return standing


def _is_in_preamble(comment: Token, library: Library) -> bool:
    return library.sources[comment.source].text.find("\\begin{document}") > comment.offset


def _is_unread(display: Block, library: Library) -> bool:
    places = {library.place(token) for token in display.tokens[:40]}
    return any((problem.path, problem.line, problem.column) in places for problem in library.problems)


def _report_unmet(comments: Sequence[Token], reason: str, library: Library) -> None:
    for comment in comments:
        library.problems[Problem(*library.place(comment), f"a proof is required, but {reason}", "error", REQUIRE)] = (
            None
        )
