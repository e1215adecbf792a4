"""Markdown as the tokens of the LaTeX that says the same, so that one reader serves both."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ltsym.documents.reading.markdown_blocks import Leaf, leaves
from ltsym.documents.reading.markdown_spans import Span
from ltsym.documents.reading.outline import HEADINGS
from ltsym.documents.reading.sources import Library
from ltsym.syntax.latex_in.tokens import PARAGRAPH, Token, placed, tokenize

MAX_DIVISIONS = 20  # inside one another; deeper ones are read as plain text

FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[ \t]*(?:#.*\n\s*)*[\w\"'-]+ *:|---)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?=\n|\Z)")
_HEADER_DEFINITION = re.compile(
    r"^[ \t]*(?:- )?(\\(?:(?:re)?newcommand|providecommand|def|Declare[A-Za-z]+)\b.*)", re.M
)
_MARKUP = re.compile(r"\]\([^)\n]{0,400}\)|\{[#.%:][^}\n]{0,400}\}|</?[a-zA-Z][^>\n]{0,400}>|[\[\]*_#{}%\\$]")
_LABEL = re.compile(r"\s*\{#([\w:.-]+)")  # Quarto's, after a display
_REFERENCE = re.compile(  # MathJax's, bookdown's and Quarto's
    r"(?:\\(?:eq)?ref\{|\\@ref\(|(?<!\w)@(?=(?:eq|thm|lem|cor|prp|def)-))([\w:.-]*\w)(?:[})])?"
)
_DISPLAY_LINE = re.compile(r"^[ \t>]*(\$\$|\\\[|\\begin\{(?:align|equation|gather|multline|eqnarray))", re.MULTILINE)
# What an author types to get a sign past Markdown, and what reaches the formula.
_ESCAPES = {"\\_": "_", "\\*": "*", "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": "", "<br/>": ""}
_BRACES = {"\\\\{": "\\{", "\\\\}": "\\}"}
_BARS, _ROWS = "\\\\|", re.compile(r"\\\\(?![|{}])")  # in a formula with rows, one may start with a bar
_ESCAPE = re.compile(r"\(\\#[\w:-]+\)|\\{2,4}[^\\]?|\\.|&[a-z]+;|<br/?>", re.DOTALL)
_DIVISIONS = {
    "proof": "proof|solution",
    "theorem": "theorem|thm|lemma|lem|proposition|prp|corollary|cor|claim",
    "definition": "definition|def|assumption",
}


def markdown_tokens(library: Library, source: int) -> list[Token]:
    """Each token has its offset in the source's text. Nothing that opens in a notebook's cell reaches the next."""
    file, tokens = library.sources[source], list[Token]()
    starts = file.cells or (0,)
    if not file.cells and (front := FRONT_MATTER.match(file.text)):
        starts = (front.end(),)
        for found in _HEADER_DEFINITION.finditer(front[0]):
            tokens += tokenize(file.text, *found.span(1), source)
    cells = [_Cell(library, source, start, file.text[start:end]) for start, end in pairwise((*starts, len(file.text)))]
    is_jekyll = file.path.suffix.lower() in (".md", ".markdown") and cells[0].has_only_doubles()
    for cell in cells:
        tokens += cell.tokens(doubles_are_inline=is_jekyll)
    return tokens


class _Cell:
    def __init__(self, library: Library, source: int, offset: int, text: str) -> None:
        self.library, self.source, self.offset = library, source, offset
        self.leaves = list(leaves(text))
        characters = list(text)
        for margin in (margin for leaf in self.leaves for margin in leaf.margins):
            characters[margin.start : margin.stop] = " " * len(margin)
        self.text = "".join(characters)

    def _token(self, text: str, at: int) -> Token:
        return Token(text, self.offset + at, self.source)

    def _made(self, latex: str, at: int) -> list[Token]:
        return placed(latex, self._token("", at))

    def has_only_doubles(self) -> bool:
        """Whether $$ serves for inline formulas too, as in Jekyll. One that is a bare symbol, or set off, shows it."""
        spans = [(span, leaf) for leaf in self.leaves for span in leaf.spans]
        return not any(span.kind == "inline" and self.text[span.start] == "$" for span, _ in spans) and any(
            not self._is_in_line(span, leaf) or not re.search(r"[=<>]|\\[lg]e", self.text[span.first : span.last])
            for span, leaf in spans
            if span.kind in ("double", "display", "latex")
        )

    def tokens(self, *, doubles_are_inline: bool) -> Iterator[Token]:
        divisions: list[str] = []
        for before, leaf in zip([None, *self.leaves], self.leaves, strict=False):
            if leaf.kind == "open":
                divisions.append(_division(leaf.label) if len(divisions) < MAX_DIVISIONS else "")
                yield from self._made(f"\\begin{{{divisions[-1]}}}" if divisions[-1] else "\\par", leaf.start)
                if divisions[-1] and (label := re.search(r"[{ ]#([\w:.-]+)", leaf.label)):
                    yield from self._made(f"\\label{{{label[1]}}}", leaf.start)
            elif leaf.kind == "close":
                name = divisions.pop() if divisions else ""
                yield from self._made(f"\\end{{{name}}}" if name else "\\par", leaf.start)
            elif leaf.kind == "code":
                self._report_code(leaf)
            elif leaf.kind == "heading" and before and before.kind == "open" and divisions[-1] == "theorem":
                yield self._token("[", leaf.start)  # its title
                yield from list(self._paragraph(leaf, doubles_are_inline))[:-1]
                yield self._token("]", leaf.end)
                yield self._token(PARAGRAPH, leaf.end)
            else:
                if leaf.kind == "heading" and not divisions:
                    yield self._token(HEADINGS[min(len(leaf.label), len(HEADINGS)) - 1], leaf.start)
                yield from self._paragraph(leaf, doubles_are_inline)
        for name in filter(None, reversed(divisions)):
            yield from self._made(f"\\end{{{name}}}", len(self.text))

    def _report_code(self, leaf: Leaf) -> None:
        if found := _DISPLAY_LINE.search(self.text, leaf.start, leaf.end):
            cause = f"the block {leaf.label} is taken for code" if leaf.label else "its indent makes it code"
            self.library.complain(self._token("", found.start(1)), f"this display is not read: {cause}")

    def _paragraph(self, leaf: Leaf, doubles_are_inline: bool) -> Iterator[Token]:
        at = leaf.start
        for span in [*leaf.spans, Span("code", leaf.end, leaf.end)]:
            yield from self._prose(self.text[at : span.start], at)
            yield from self._translated(span, doubles_are_inline and self._is_in_line(span, leaf))
            at = span.end
        yield self._token(PARAGRAPH, leaf.end)

    def _prose(self, text: str, at: int) -> Iterator[Token]:
        for k, part in enumerate(_REFERENCE.split(text)):
            if k % 2:
                yield from self._made(f"\\ref{{{part}}}", at)
            elif prose := _MARKUP.sub("", part):
                yield self._token(prose.replace("\n", " "), at)

    def _translated(self, span: Span, is_in_line: bool) -> list[Token]:
        held = self.text[span.first : span.last]
        match span.kind:
            case "inline" | "display" | "double":
                is_inline = span.kind == "inline" or span.kind == "double" and is_in_line
                opening, closing = (r"\(", r"\)") if is_inline else (r"\[", r"\]")
                name = None if is_inline else _LABEL.match(self.text, span.end)
                label = self._made(f"\\label{{{name[1]}}}", span.start) if name else []
                return [
                    self._token(opening, span.start),
                    *self._formula(span),
                    *label,
                    self._token(closing, span.start),
                ]
            case "latex":
                return self._formula(span)
            case "comment":
                return [self._token(f"% {line}", span.start) for line in held.splitlines()]
            case "include":
                return [self._token(text, span.start) for text in ("\\input", "{", *held.strip(), "}")]
            case "unclosed" | "unclosed inline":
                return self._made("\\[\\par" if span.kind == "unclosed" else "\\(\\par", span.start)
        return []

    def _formula(self, span: Span) -> list[Token]:
        """Its tokens, with the escapes taken off that Markdown would take off."""
        held = self.text[span.first : span.last]
        is_doubled = self.text.startswith("\\\\", span.start)  # then so are its other backslashes, where need be
        escapes = _ESCAPES | (_BRACES if all(brace in held for brace in _BRACES) else {})
        escapes |= {_BARS: "\\|"} if held.count(_BARS) % 2 == 0 and not _ROWS.search(held) else {}
        escapes |= {} if span.kind == "latex" else {"\\[": "[", "\\]": "]"}

        def plain(found: re.Match[str]) -> str:
            typed = found[0]
            meant = "" if typed[0] == "(" else escapes.get(typed, typed.replace("\\\\", "\\") if is_doubled else typed)
            return meant.rjust(len(typed), "\u200b")  # every character keeps its place

        tokens = tokenize(_ESCAPE.sub(plain, held))
        return [self._token(t.text, span.first + t.offset) for t in tokens if t.text not in (PARAGRAPH, "\u200b")]

    def _is_in_line(self, span: Span, leaf: Leaf) -> bool:
        """Whether a formula on one line shares it with words."""
        before = self.text[max(leaf.start, span.start - 80) : span.start].rpartition("\n")[2]
        after = self.text[span.end : min(leaf.end, span.end + 80)].partition("\n")[0]
        words = before + re.sub(r"\{#.*|\([\w:-]+\)\s*$", "", after)  # but for a label
        return "\n" not in self.text[span.first : span.last] and bool(re.search(r"\w", words))


def _division(label: str) -> str:
    """The environment that a block stands for. Raw LaTeX is none."""
    words = re.findall("[a-z]+", label.lower())[:4]
    named = (name for word in words for name, spellings in _DIVISIONS.items() if re.fullmatch(spellings, word))
    return "" if label.startswith("{=") else next(named, "division")
