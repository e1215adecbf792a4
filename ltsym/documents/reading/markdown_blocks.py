"""The blocks of a Markdown text. markdown-it finds them, with rules for formulas, admonitions and directives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence

from ltsym.documents.reading.markdown_spans import Scanner, Span

_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?|===\+?) +(\S.*)")
_COLONS = re.compile(r"(:{3,})\s*(.*)")
_DIRECTIVE = re.compile(r"\{\s*([\w:=-]+)")
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
_MATH = re.compile(r"math\b|\{math\}")
_CODE = re.compile(r"\{(?:code|literal|raw|eval-rst|mermaid)")
_PROSE = re.compile(
    r"prf:.*|=latex|=tex|block2?|asis|theorem|lemma|corollary|proposition|conjecture|definition|example|exercise|"
    r"hypothesis|proof|remark|solution|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|"
    r"warning|dropdown|margin|sidebar|toggle|topic|card|grid.*|tab-.*|div|container|only|epigraph|aside|figure"
)


@dataclass(frozen=True)
class Leaf:
    """`label` is what opens a division: the words after its colons, its fence or its !!!. A heading has its #s."""

    kind: Literal["paragraph", "heading", "open", "close", "code"]
    start: int
    end: int
    spans: tuple[Span, ...] = ()
    margins: tuple[range, ...] = ()  # the marks of the quotations and lists around it
    label: str = ""


def leaves(text: str) -> Iterator[Leaf]:
    starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
    for token in _PARSER.parse(text, {"scanner": Scanner(text)}):
        if token.type == "leaf":
            yield token.meta["leaf"]
        elif token.map and (token.type == "code_block" or token.type == "fence" and _is_unknown_directive(token.info)):
            yield Leaf("code", starts[token.map[0]], starts[token.map[1]], label=token.info)


def _is_unknown_directive(info: str) -> bool:
    return bool(re.match(r"\{(?!r\b|python|julia|bash|sh\b|=html|tikz)[a-z]", info)) and not _CODE.match(info)


def _first(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _text(state: StateBlock, line: int) -> str:
    return state.src[_first(state, line) : state.eMarks[line]]


def _add(state: StateBlock, leaf: Leaf) -> None:
    state.push("leaf", "", 0).meta["leaf"] = leaf


def _margins(state: StateBlock, first: int, last: int) -> tuple[range, ...]:
    return tuple(range(state.eMarks[line - 1] + 1, _first(state, line)) for line in range(first + 1, last))


def _paragraph(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula holds its lines together, though they start as a quotation, a list or a heading would."""
    scanner, interruptions = state.env["scanner"], state.md.block.ruler.getRules("paragraph")
    line, at, spans, limit = first, _first(state, first), [], state.eMarks[end - 1]
    marks = "".join(re.findall(r"^#{1,6}(?=\s|$)", _text(state, first)))
    outer, state.parentType = state.parentType, "paragraph"
    while True:
        while span := scanner.next(at, state.eMarks[line], limit):
            spans.append(span)
            at = span.end
            while at > state.eMarks[line]:
                line += 1
        line += 1
        if marks or line >= end or state.isEmpty(line):
            break
        is_lazy = state.sCount[line] < 0 or state.sCount[line] - state.blkIndent > 3
        if not is_lazy and any(rule(state, line, end, True) for rule in interruptions):
            break
        at = _first(state, line)
    state.parentType, state.line = outer, line
    place = _first(state, first), state.eMarks[line - 1]
    _add(state, Leaf("heading" if marks else "paragraph", *place, tuple(spans), _margins(state, first, line), marks))
    return True


def _heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return bool(re.match(r"#{1,6}(?:\s|$)", _text(state, line))) and (silent or _paragraph(state, line, end, silent))


def _division(state: StateBlock, label: str, first: int, last: int, indent: int) -> None:
    """The lines from `first` hold Markdown, after any options."""
    place = state.eMarks[first - 1], state.eMarks[first - 1]
    _add(state, Leaf("open", *place, label=label))
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    line = _after_options(state, first, last)
    while (line := state.skipEmptyLines(line)) < last:  # a line may stand to the left of its fence
        state.blkIndent = max(0, min(indent, state.sCount[line]))
        state.md.block.tokenize(state, line, last)
        line = max(state.line, line + 1)
    state.blkIndent, state.lineMax = outer
    _add(state, Leaf("close", *place))


def _after_options(state: StateBlock, first: int, last: int) -> int:
    if first < last and _text(state, first) == "---":
        return next((line + 1 for line in range(first + 1, last) if _text(state, line) == "---"), first)
    return next((line for line in range(first, last) if not _OPTION.match(_text(state, line))), last)


def _formula(state: StateBlock, first: int, last: int) -> None:
    """A math fence, whose formula may start on its own line. Blank lines part it into several."""
    argument = re.search(r"\{math\}\s*(?=\S)", _text(state, first))
    start = (
        _first(state, first) + argument.end() if argument else state.eMarks[_after_options(state, first + 1, last) - 1]
    )
    end = state.eMarks[last - 1]
    gaps = [found.span() for found in re.compile(r"(?<!\\\\)\n[ \t>]*\n").finditer(state.src, start, end)]
    gaps = [] if "\\begin" in state.src[start:end] or "{" not in _text(state, first) else gaps
    parts = zip([start, *(gap[1] for gap in gaps)], [*(gap[0] for gap in gaps), end], strict=True)
    spans = tuple(Span("display", low, high, low, high) for low, high in parts)
    _add(state, Leaf("paragraph", start, end, spans, _margins(state, first, last)))


def _fence(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not fence(state, first, end, silent):
        return False
    if silent:
        return True
    token, following = state.tokens[-1], state.line
    info = token.info = token.info.strip()
    last = following - (following - 1 > first and _text(state, following - 1).startswith(token.markup))
    if _MATH.match(info):
        state.tokens.pop()
        _formula(state, first, last)
    elif (directive := _DIRECTIVE.match(info)) and _PROSE.fullmatch(directive[1]):
        state.tokens.pop()
        _division(state, info, first + 1, last, state.sCount[first])
    elif info.startswith("{include}"):
        at = state.src.index("}", _first(state, first)) + 1
        state.tokens.pop()
        _add(state, Leaf("paragraph", at, at, (Span("include", at, at, at, state.eMarks[first]),)))
    state.line = following
    return True


def _colons(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not (found := _COLONS.match(_text(state, first))) or silent:
        return bool(found)
    label, state.line = found[2].strip(": "), first + 1
    if _MATH.match(label) or _CODE.match(label):
        last = next((line for line in range(first + 1, end) if _text(state, line).startswith(":::")), end)
        state.line = min(last + 1, end)
        if _MATH.match(label):
            _formula(state, first, last)
    else:
        _add(state, Leaf("open" if label else "close", _first(state, first), _first(state, first), label=label))
        state.line = _after_options(state, first + 1, end) if label.startswith("{") else first + 1
    return True


def _admonition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not (found := _ADMONITION.match(_text(state, first))) or silent:
        return bool(found)
    indent = state.sCount[first] + 4
    last = next(
        (line for line in range(first + 1, end) if not state.isEmpty(line) and state.sCount[line] < indent), end
    )
    _division(state, found[1], first + 1, last, indent)
    state.line = last
    return True


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.disable(["normalize", "inline", "html_block", "lheading", "reference"])
    interrupts = ["paragraph", "blockquote", "list"]
    parser.block.ruler.at("paragraph", _paragraph)
    parser.block.ruler.at("heading", _heading, {"alt": interrupts})
    parser.block.ruler.at("fence", _fence, {"alt": interrupts})
    parser.block.ruler.after("fence", "colons", _colons, {"alt": interrupts})
    parser.block.ruler.after("fence", "admonition", _admonition, {"alt": interrupts})
    return parser


_PARSER = _parser()
