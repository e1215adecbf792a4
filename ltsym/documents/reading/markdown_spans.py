"""What stands within Markdown's lines: formulas, code, comments and definitions."""

import re
from dataclasses import dataclass
from typing import Literal

MAX_INLINE, MAX_DISPLAY = 2_000, 20_000  # characters

Kind = Literal["inline", "display", "double", "latex", "comment", "include", "code", "unclosed", "unclosed inline"]
_OPENING = re.compile(
    r"""
      (?P<hidden><!--|<(?:pre|code|script|style)\b|\{%-?\s*(?:comment|highlight)\b)
    | \{\{<\s*include\s+"?(?P<include>[^\n">]{1,400}?)"?\s*>\}\}
    | (?:\$`|\{math\}`|:math:`)(?P<quoted>[^`]{1,2000})`\$?
    | (?P<ticks>`+) | (?P<struck>~~[^~]{1,400}~~)
    | (?P<double>\$\$) | (?P<dollar>\$)
    | \\begin\{(?P<environment>[a-zA-Z]+\*?)\}
    | (?P<definition>\\(?:(?:re)?newcommand|providecommand|[gex]?def|let|Declare[A-Za-z]+|newenvironment)(?![A-Za-z]))
    | (?P<bracket>\\{1,2}[\[(]) | \\.
    """,
    re.VERBOSE,
)
_HIDDEN_ENDS = {"<!--": "-->", "<pre": "</pre>", "<code": "</code>", "<script": "</script>", "<style": "</style>"}
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")
_PROSE_LINE = re.compile(r"^[ \t>]*(?:```|:::|#+ )|^[^\\=\n]*?(?:[A-Za-z]{3}|[^\x00-\u2bff])[^\\=\n]*$", re.MULTILINE)
_TEXT = r"\\(?:text[a-z]*|[mh]box|tag)\{(?:[^{}$]|\$[^$\n]*\$)*\}"  # which may hold formulas of its own
_DOLLARS = re.compile(rf"{_TEXT}|\\.|(\$)", re.DOTALL)
_DOUBLES = re.compile(rf"{_TEXT}|\\.|(\$\$)", re.DOTALL)
_WORDS = re.compile(r"[A-Za-z]{2,}\s|\s[A-Za-z]{2,}|[^\x00-\u2bff]")
_STARTS_A_FORMULA = re.compile(r"\s*(?:\\[A-Za-z]|[A-Za-z]\s*[=<>^])")
_DEFINITION_PARTS = re.compile(r"\\.|[{}]|\n(?![ \t]*\{)", re.DOTALL)


@dataclass(frozen=True)
class Span:
    kind: Kind
    start: int
    end: int
    first: int = 0  # of what it holds
    last: int = 0


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[str, int] = {}  # where each ending was last found, so that no stretch is searched twice

    def next(self, at: int, line_end: int, limit: int) -> Span | None:
        """The first span that opens in the rest of a line, and closes before `limit`."""
        while opening := _OPENING.search(self.text, at, line_end):
            if span := self._span(opening, limit):
                return span
            at = opening.end()
        return None

    def _find(self, ending: str, at: int, limit: int) -> int | None:
        if self._found.get(ending, -1) < at:
            found = self.text.find(ending, at)
            self._found[ending] = len(self.text) if found < 0 else found
        return self._found[ending] if self._found[ending] + len(ending) <= limit else None

    def _span(self, opening: re.Match[str], limit: int) -> Span | None:
        text, (start, at), kind = self.text, opening.span(), opening.lastgroup
        if kind in ("include", "quoted"):
            return Span("include" if kind == "include" else "inline", start, at, *opening.span(kind))
        if kind == "struck":
            return None if text.count("$", start, at) % 2 else Span("code", start, at)
        if kind == "hidden":
            ending = _HIDDEN_ENDS.get(opening[0]) or ("endcomment" if "comment" in opening[0] else "endhighlight")
            last = self._find(ending, at, limit)
            name: Kind = "comment" if ending == "-->" else "code"
            return None if last is None else Span(name, start, last + len(ending), at, last)
        if kind == "environment":
            ending = f"\\end{{{opening[kind]}}}"
            last = text.find(ending, at, min(limit, at + MAX_DISPLAY))
            end = last + len(ending) if last >= 0 else at  # the reader reports a display that is not closed
            is_whole = last >= 0 and not re.match("proof|theorem|lemma|corollary|prop|defin|example", opening[kind])
            return Span("latex", start, end, start, end) if is_whole else Span("latex", start, at, start, at)
        if kind == "definition":
            end = self._end_of_definition(at, min(limit, at + MAX_INLINE))
            return Span("latex", start, end, start, end)
        if kind == "ticks":
            closing = re.compile(f"(?<!`){opening[0]}(?!`)").search(text, at, self._paragraph_end(at, limit))
            return Span("code", start, closing.end()) if closing else None
        if kind == "dollar":
            return self._inline(start, self._paragraph_end(at, limit))
        if kind == "double":
            last = self._closing(_DOUBLES, at, min(limit, at + MAX_DISPLAY))
            if last is None or self._holds_prose(at, last):
                return Span("unclosed", start, at)
            return Span("double", start, last + 2, at, last)
        return self._bracketed(opening, limit) if kind == "bracket" else None

    def _paragraph_end(self, at: int, limit: int) -> int:
        limit = min(limit, at + MAX_INLINE)
        return blank.start() if (blank := _BLANK_LINE.search(self.text, at, limit)) else limit

    def _closing(self, pattern: re.Pattern[str], at: int, limit: int) -> int | None:
        return next((found.start() for found in pattern.finditer(self.text, at, limit) if found[1]), None)

    def _holds_prose(self, first: int, last: int) -> bool:
        """Some renderers let a display hold blank lines, but one with words after them was never closed."""
        blank = _BLANK_LINE.search(self.text, first, last)
        return bool(blank and _PROSE_LINE.search(self.text, blank.start(), last))

    def _inline(self, start: int, limit: int) -> Span | None:
        """Pandoc's rule: no space just inside either $, and no digit after the second.

        Other renderers allow the spaces, so they are allowed around what is plainly no prose.
        """
        text, at = self.text, start + 1
        last = self._closing(_DOLLARS, at, limit)
        if last is not None and text.count("`", at, last) % 2:  # that one stands in code
            last = None
        if last is not None and not text[last + 1 : last + 2].isdigit() and (held := text[at:last]).strip():
            is_plain = "\\" in held or not _WORDS.search(held) or bool(re.search("[=<>^_]", held)) and held[0] == " "
            is_price = held[0].isdigit() and not re.search(r"[\\=<>^]", held)
            if held == held.strip() or is_plain and not is_price and text[last + 1 : last + 2] != "$":
                return Span("inline", start, last + 1, at, last)
        elif last is not None and _STARTS_A_FORMULA.match(text, at, last):
            return Span("inline", start, last + 1, at, last)
        return Span("unclosed inline", start, at) if _STARTS_A_FORMULA.match(text, at, limit) else None

    def _bracketed(self, opening: re.Match[str], limit: int) -> Span | None:
        """A bracket with no partner is only escaped."""
        (start, at), is_display = opening.span(), opening[0][-1] == "["
        ending = opening[0][:-1] + ("]" if is_display else ")")
        last = self._find(ending, at, min(limit, at + MAX_DISPLAY) if is_display else self._paragraph_end(at, limit))
        reopens = last is not None and re.compile(rf"(?<!\\){re.escape(opening[0])}").search(self.text, at, last)
        if last is None or reopens or self._holds_prose(at, last):
            is_alone = is_display and self.text[at : at + 1] == "\n" or _STARTS_A_FORMULA.match(self.text, at)
            return Span("unclosed" if is_display else "unclosed inline", start, at) if is_alone else None
        return Span("display" if is_display else "inline", start, last + len(ending), at, last)

    def _end_of_definition(self, at: int, limit: int) -> int:
        depth = 0
        for found in _DEFINITION_PARTS.finditer(self.text, at, limit):
            depth += (found[0] == "{") - (found[0] == "}")
            if found[0] == "\n" and depth <= 0:
                return found.start()
        return limit if depth <= 0 else at
