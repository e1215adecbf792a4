"""Expanded tokens to a row of blocks: prose, displays, the author's comments to ltsym, and the limits of scopes."""

import re
from dataclasses import dataclass

from ltsym.documents.reading.meanings import undecided
from ltsym.documents.reading.sources import Library
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.tokens import PARAGRAPH, UNREADABLE, Stream, Token, Unreadable, is_word, text_of

OPEN, CLOSE = "⟦", "⟧"  # around mathematics in prose
UNREAD = f"{OPEN}\\unreadable{CLOSE}"  # in prose, for what could not be read: it may say anything
REFERENCE = "(ref)"  # in prose, for the number of an equation or a theorem
DISPLAYS = tex.words(
    "equation align alignat flalign eqnarray gather multline displaymath dmath IEEEeqnarray empheq aligned split "
    "xalignat xxalignat alignedat gathered"
)
DOUBT, SURE = "\\doubt ", "\\sure "  # around the branches of an undecided test; the first is followed by its name
MAX_DISPLAY, MAX_PARAGRAPHS = 100_000, 12  # tokens; blank lines inside an environment
_OTHER_DISPLAYS = tex.words("numcases subnumcases mathpar dseries darray mini maxi argmini argmaxi subeqnarray")
_LETTERS = tex.commands("i j l L o O ss ae oe aa AE OE AA relax")  # that may stand inside a word
HEADINGS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection")
_BREAKS = tex.commands("par item paragraph subparagraph")
_SILENT = tex.commands("vspace hspace index url color textcolor includegraphics cite citep citet")
_SETTERS = tex.commands("setlength addtolength setcounter addtocounter")
REFERENCES = tex.commands("ref eqref cref Cref autoref")
_TRANSPARENT = tex.words("itemize enumerate description center subequations document small quote columns column")
_DIRECTIVE = re.compile(r"%+\s*ltsym\s*:\s*(.*)")


@dataclass(frozen=True)
class Block:
    kind: str  # "prose", "display", "directive", "section", "begin" or "end"
    text: str = ""  # the prose, what a directive says, or an environment's name
    tokens: tuple[Token, ...] = ()  # of a display; for a directive, its comment
    doubt: str = ""  # why none of a display's steps can be read
    labels: tuple[str, ...] = ()  # that are set in the prose, or that name an environment
    references: tuple[str, ...] = ()  # the label of each REFERENCE in the prose
    formulas: tuple[tuple[Token, ...], ...] = ()  # those of the prose
    level: int = 0  # of a section's heading


def directive(token: Token) -> Block | None:
    found = _DIRECTIVE.match(token.text)
    return Block("directive", found[1].strip(), (token,)) if found else None


def outline(tokens: list[Token], library: Library) -> list[Block]:
    return _Outliner(Stream(tokens), library).run()


def prose_of(tokens: list[Token]) -> str:
    """The words of a reason or a label, with its mathematics marked."""
    return " ".join(block.text for block in outline(tokens, Library()) if block.kind == "prose")


class _Outliner:
    def __init__(self, stream: Stream, library: Library) -> None:
        self.stream, self.library = stream, library
        self.blocks: list[Block] = []
        self.words: list[str] = []
        self.labels: list[str] = []
        self.references: list[str] = []
        self.formulas: list[tuple[Token, ...]] = []
        self.braces: list[Token] = []
        self.tests: list[str] = []  # the undecided ones whose branches are open
        self.met = ""  # such a test, if one bears on the last formula

    def run(self) -> list[Block]:
        while self.stream:
            token = self.stream.pop()
            try:
                self._read(token)
            except Unreadable as error:
                self.library.complain(token, error)
        for brace in filter(self._is_typed, self.braces):
            self.library.complain(brace, "this { is never closed")
        self._add()
        return self.blocks

    def _add(self, *blocks: Block) -> None:
        if text := " ".join("".join(self.words).split()):
            labels, references, formulas = tuple(self.labels), tuple(self.references), tuple(self.formulas)
            self.blocks.append(Block("prose", text, labels=labels, references=references, formulas=formulas))
            self.labels = []
        self.words, self.references, self.formulas = [], [], []
        self.blocks += blocks

    def _is_typed(self, token: Token) -> bool:
        """A macro's own braces may pair in ways that only TeX can follow."""
        return self.library.sources[token.source].text.startswith(token.text, token.offset)

    def _say(self, words: str) -> None:
        """Words that may not be there at all may say anything."""
        if not self.tests or not any(map(str.isalnum, words)):
            self.words.append(words)
        elif UNREAD not in self.words[-8:]:
            self.words.append(UNREAD)

    def _is_mark(self, token: Token) -> bool:
        if token.text.startswith(DOUBT):
            self.tests.append(token.text.removeprefix(DOUBT))
            self.met = self.met or self.tests[0]
        elif token.text == SURE:
            del self.tests[-1:]
        return token.text.startswith((DOUBT, SURE))

    def _read(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text[0] not in "\\%${}":
            self._say(re.sub(f"[~{OPEN}{CLOSE}]", " ", text) if len(text) > 1 or text in "~⟦⟧" else text)
        elif text[0] == "%":
            if (found := directive(token)) and (found.text in ("ignore", "require", "require all") or not self.tests):
                self.blocks.append(found)
        elif text == "{":
            self.braces.append(token)
        elif text == "}":
            if not self.braces and self._is_typed(token):
                raise Unreadable("this } closes nothing")
            del self.braces[-1:]
        elif text == "$" and stream.ahead() == "$":
            stream.pop()
            self._display([], self._mathematics("$$", ("$", "$")))
        elif text == "\\[":
            self._display([], self._mathematics(text, ("\\]",)))
        elif text in ("$", "\\("):
            self._inline(self._mathematics(text, ("$" if text == "$" else "\\)",)))
        elif text == "\\ensuremath":
            self.met = ""
            self._inline([each for each in stream.argument() if not self._is_mark(each)])
        elif text in ("\\begin", "\\end"):
            self._environment(token, stream.name())
        elif text in _BREAKS:
            self._add()
        elif text in HEADINGS:
            self._add(Block("section", level=HEADINGS.index(text)))
            self._end_title(token)
        elif text in _SETTERS:
            stream.argument()
            stream.argument()
        elif text in _SILENT or text in REFERENCES or text in (UNREADABLE, "\\label"):
            stream.take("*")
            stream.option()
            self._note(text, text_of(stream.argument()))
        elif not self._is_mark(token):
            is_space = text in ("\\ ", "\\\\", "\\,", "\\\n", "\\footnote") or is_word(text) and stream.ahead() != "{"
            self.words.append(" " if is_space and text not in _LETTERS else "")

    def _end_title(self, heading: Token) -> None:
        """It is no part of the sentence that follows it."""
        self.stream.take("*")
        self.stream.option()
        if self.stream.ahead() == "{":
            self.stream.push([*self.stream.argument(), heading._replace(text=PARAGRAPH)])

    def _note(self, command: str, argument: str) -> None:
        if command == UNREADABLE:
            self._say(UNREAD)
        elif command == "\\label":
            self.labels.append(argument)
        elif command in REFERENCES:
            self.references.append(argument)
            self._say(REFERENCE)

    def _inline(self, inside: list[Token]) -> None:
        if inside and inside[0].text in REFERENCES and inside[-1].text == "}":
            self._note(inside[0].text, text_of(inside[2:-1]))
            return
        self.formulas.append(tuple(inside))
        self._say(UNREAD if self.met else OPEN + re.sub(f"[{OPEN}{CLOSE}]", "?", text_of(inside)) + CLOSE)

    def _display(self, opening: list[Token], inside: list[Token]) -> None:
        if len(inside) > MAX_DISPLAY:
            self.words.append(UNREAD)
            raise Unreadable(f"this display is not read: it is longer than the limit of {MAX_DISPLAY:,} tokens")
        doubt = self.met and f"it depends on {undecided(self.met)}"
        self._add(Block("display", tokens=(*opening, *inside), doubt=doubt))

    def _environment(self, token: Token, name: str) -> None:
        if token.text == "\\begin" and name.rstrip("*") in DISPLAYS:
            opening, ending = [token._replace(text=t) for t in ("\\begin", "{", *name, "}")], ("\\end", "{", *name, "}")
            self._display(opening, self._mathematics(f"\\begin{{{name}}}", ending))
        elif token.text == "\\begin" and name == "math":
            self._inline(self._mathematics("\\begin{math}", ("\\end", "{", *name, "}")))
        elif token.text == "\\begin" and name.rstrip("*") in _OTHER_DISPLAYS:
            self._mathematics(f"\\begin{{{name}}}", ("\\end", "{", *name, "}"))
            self.words.append(UNREAD)
            raise Unreadable(f"this display is not read: the layout of {name} is not known")
        elif name in _TRANSPARENT:
            self._add(*([Block("begin", name)] if name == "document" and token.text == "\\begin" else []))
        else:
            self._add(Block(token.text[1:], name.rstrip("*").lower()))
            self.labels = []

    def _mathematics(self, opening: str, ending: tuple[str, ...]) -> list[Token]:
        """Up to `ending`. As in TeX, a formula ends with its paragraph, but an environment is allowed a few."""
        stream, depth, paragraphs, level = self.stream, 0, 0, int(opening.startswith("\\begin"))
        inside: list[Token] = []
        resumes = None  # after the first $ in braces, should they never be closed
        while stream and len(inside) <= 2 * MAX_DISPLAY:
            if opening in ("$", "\\(") and self._display_comes(inside):
                break
            if paragraphs and (stream.ahead() == "\\[" or opening == "\\begin" + self._coming_name()):
                break
            if stream.ahead() == ending[0] and all(stream.ahead(k) == text for k, text in enumerate(ending)):
                if depth <= 0 or opening != "$":
                    for _ in ending:
                        stream.pop()
                    self.met = self.tests[0] if self.tests else ""
                    return [token for token in inside if not self._is_mark(token)]
                resumes = resumes or len(inside) + 1
            inside.append(stream.pop())
            depth += (inside[-1].text == "{") - (inside[-1].text == "}")
            level += (inside[-1].text == "\\begin") - (inside[-1].text == "\\end")
            if inside[-1].text == PARAGRAPH and (paragraphs := paragraphs + 1) > (MAX_PARAGRAPHS if level > 0 else 0):
                break
        resumes = resumes or next((k for k, token in enumerate(inside) if token.text == PARAGRAPH), len(inside))
        stream.push(inside[resumes:])
        for token in inside[:resumes]:
            self._is_mark(token)
        self.words.append(UNREAD)
        raise Unreadable("a { in this formula is never closed" if depth > 0 else f"this {opening} is never closed")

    def _coming_name(self) -> str:
        """That of an environment that begins here, in its braces."""
        if self.stream.ahead() != "\\begin":
            return ""
        return "".join(map(self.stream.ahead, range(1, 18))).partition("}")[0] + "}"

    def _display_comes(self, inside: list[Token]) -> bool:
        """An inline formula that was left open does not take the next display with it."""
        stream = self.stream
        if stream.ahead() == "\\begin":
            name = self._coming_name().strip("{*}")
            return name in DISPLAYS and not name.endswith(("ed", "edat", "split"))
        if stream.ahead() == stream.ahead(1) == "$" and inside and inside[-1].text == " ":
            closing = next((k for k in range(2, 2_000) if stream.ahead(k) in ("$", "")), 0)
            return stream.ahead(closing) == stream.ahead(closing + 1) == "$"
        return stream.ahead() == "\\["
