"""Each chain with the prose that may bear on it: all that is needed to judge it, as plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ltsym.documents.prose.lasting import NATURES, symbols_in
from ltsym.documents.prose.wording import DISPLAYED, ISLAND, MAX_SENTENCE, letters_in, sentences
from ltsym.documents.reading.chains import Chain, Display, read_display
from ltsym.documents.reading.directives import Directives
from ltsym.documents.reading.outline import CLOSE, OPEN, UNREAD, Block, directive
from ltsym.documents.reading.requirements import REQUIRE, REQUIRE_ALL, required_signs
from ltsym.documents.reading.sources import Library
from ltsym.settings import Settings
from ltsym.syntax.latex_in.pieces import BLOCK, Piece, Pieces, nest, spell
from ltsym.syntax.latex_in.tokens import UNREADABLE, Token, Unreadable, unreadable
from ltsym.syntax.latex_in.vocabulary import COMPARISONS

REACH_BEFORE, REACH_AFTER = 24, 3  # sentences
OPENING = 3  # sentences before a display that may belong to its statement
_STATEMENT = re.compile(r"th(eore)?m|lem|prop|cor|claim|fact|exercise|problem")
_PROOF = re.compile(r"proof|pf|solution")


@dataclass(frozen=True)
class Task:
    sides: tuple[str, ...]
    relations: tuple[str, ...]
    before: tuple[str, ...] = ()  # whole sentences, the nearest last
    lead: str = ""  # the words that run into the display
    remarks: tuple[str, ...] = ()
    trail: str = ""  # the rest of the display's sentence
    after: tuple[str, ...] = ()
    statement: tuple[str, ...] = ()  # of the theorem being proved
    distant: tuple[str, ...] = ()  # earlier sentences that say what kind of thing one of the chain's symbols is
    given: tuple[str, ...] = ()  # by the author, for ltsym
    arrow: str = ""  # that joins it to the relation before it
    premise: str = ""  # that relation
    is_defining: bool = False  # it stands in a definition or an assumption
    older: tuple[str, ...] = ()  # letters of it and of its opening that the document has used before that


@dataclass(frozen=True)
class Located:
    task: Task
    signs: tuple[Token, ...]
    ignored: frozenset[int] = frozenset()  # steps, by position
    required: frozenset[int] = frozenset()
    sides: tuple[Pieces, ...] = field(default=(), compare=False)  # with their places in the source


@dataclass
class _Scope:
    name: str
    sentences: list[str] = field(default_factory=list)
    statement: tuple[str, ...] = ()
    given: list[str] = field(default_factory=list)


def tasks(blocks: list[Block], library: Library, chosen: Settings) -> Iterator[Located]:
    chains = list(_Walk(blocks, library, Directives(library, chosen)).run())
    required = required_signs(blocks, [sign for chain in chains for sign in chain.signs], library)
    for chain in chains:
        yield replace(chain, required=frozenset(k for k, s in enumerate(chain.signs) if s in required) - chain.ignored)


def _read_whole(block: Block) -> Display:
    pieces = nest(list(block.tokens))
    display = read_display(pieces)
    if block.doubt:
        mark = nest(unreadable(block.doubt, Token("")))
        for side in (side for chain in display.chains for side in chain.sides):
            side += mark
        display.remarks = [UNREAD]
    if not any(chain.relations for chain in display.chains):
        if marks := [piece for piece in pieces if piece.text == UNREADABLE]:
            raise Unreadable(marks[0].words)
        if holder := _holder([piece for piece in pieces if not piece.is_stray and piece.text not in ".,&"]):
            raise Unreadable(f"its relations stand inside {holder}")
    return display


def _holder(pieces: Sequence[Piece]) -> str:
    """What a display with no step keeps a comparison in, if that is all that the display holds."""
    if len(pieces) != 1 or not (pieces[0].closing or pieces[0].text == BLOCK):
        return ""
    if pieces[0].text in ("(", "[", BLOCK) and any(held.text in COMPARISONS for held in pieces[0].inside):
        return f"the environment {pieces[0].words}" if pieces[0].words else "brackets"
    return _holder(pieces[0].inside)


def _letters(texts: Sequence[str]) -> set[str]:
    return {name for text in texts for latex in ISLAND.findall(text) for name in letters_in(latex)}


class _Walk:
    def __init__(self, blocks: list[Block], library: Library, directives: Directives) -> None:
        self.blocks, self.library, self.directives = blocks, library, directives
        self.scopes = [_Scope("", given=directives.standing()), _Scope("")]
        self.lead = ""
        self.last_statement: tuple[str, ...] = ()
        self.natures: dict[str, str] = {}
        self.ignoring = False
        self.recent: list[str] = []  # the last few sentences, whatever their scope
        self.used: set[str] = set()  # the letters of all before those

    def run(self) -> Iterator[Located]:
        at = 0
        while at < len(self.blocks):
            block, at = self.blocks[at], at + 1
            if block.kind == "display":
                display, ignored = self._display(block)
                while at < len(self.blocks) and self._is_continued(display, self.blocks[at], ignored):
                    at += 1
                yield from self._chains(display, ignored, at)
            elif block.kind == "prose":
                *whole, self.lead = sentences(f"{self.lead} {block.text}")
                self._remember(whole)
                if self._next(at).kind == "prose":
                    self._end_sentence()
            elif block.kind == "directive":
                self._obey(block)
            else:
                self._end_sentence()
                self._rescope(block)

    def _remember(self, whole: list[str]) -> None:
        self.scopes[-1].sentences += whole
        self.recent += whole
        self.used |= _letters(self.recent[:-OPENING])
        self.recent = self.recent[-OPENING:]
        for sentence in filter(NATURES.search, whole):
            self.natures |= dict.fromkeys(symbols_in(sentence), sentence)

    def _end_sentence(self) -> None:
        self._remember([self.lead] if self.lead.strip() else [])
        self.lead = ""

    def _obey(self, block: Block) -> None:
        if block.text == "ignore":
            self.ignoring = True
        elif block.text not in (REQUIRE, REQUIRE_ALL):
            self.scopes[-1].given += self.directives.read(block.text, block.tokens[0])

    def _rescope(self, block: Block) -> None:
        scopes = self.scopes
        if block.kind == "section" or block.text == "document":
            if block.text == "document" or not any(scope.sentences for scope in scopes):
                scopes[0].given += scopes[-1].given  # said before the text begins, it holds throughout
            self.scopes, self.last_statement = [scopes[0], _Scope("")], ()
        elif block.kind == "begin":
            scopes.append(_Scope(block.text, statement=self.last_statement if _PROOF.match(block.text) else ()))
        elif block.text in [scope.name for scope in scopes[2:]]:
            while (closed := scopes.pop()).name != block.text:
                pass
            if _STATEMENT.match(closed.name):
                self.last_statement = tuple(closed.sentences[-REACH_BEFORE:])
            elif _PROOF.match(closed.name):
                self.last_statement = ()
            elif closed.name.startswith(("def", "assum", "frame", "block")):  # what they set up stays in force
                scopes[-1].sentences += closed.sentences

    def _display(self, block: Block) -> tuple[Display, set[tuple[object, ...]]]:
        """The display, and the lines on which the author asks to ignore its steps."""
        ignored: set[tuple[object, ...]] = set()
        for found in filter(None, (directive(token) for token in block.tokens if token.text[0] == "%")):
            if found.text == "ignore":
                ignored.add(self.library.place(found.tokens[0])[:2])
            else:
                self._obey(found)
        try:
            return _read_whole(block), ignored
        except Unreadable as error:
            first = next(token for token in block.tokens if token.text != " ")
            self.library.complain(first, f"this display is not read: {error}")
            return Display(remarks=[UNREAD]), ignored

    def _is_continued(self, display: Display, block: Block, ignored: set[tuple[object, ...]]) -> bool:
        """Join the next display to this one if it starts with a relation or a sign."""
        first = next((t.text for t in block.tokens if t.text not in (" ", "&", "\\quad", "\\qquad")), "")
        if block.kind != "display" or not display.chains or display.ends_sentence:
            return False
        if first != "\\begin" and not re.fullmatch(r"[=<>+≤≥]|\\[lg]eq?(slant)?", first):
            return False
        following, more = self._display(block)
        head = following.chains[0] if following.chains else Chain([[]])
        if not following.chains or head.sides[0] and head.sides[0][0].text != "+":
            return False
        display.chains[-1].sides[-1] += head.sides[0]
        display.chains[-1].sides += head.sides[1:]
        display.chains[-1].relations += head.relations
        display.chains += following.chains[1:]
        display.remarks += following.remarks
        display.ends_sentence = following.ends_sentence
        ignored |= more
        return True

    def _chains(self, display: Display, ignored: set[tuple[object, ...]], at: int) -> Iterator[Located]:
        before: list[str] = []
        for scope in self.scopes:
            before += scope.sentences[-REACH_BEFORE:]
        trail, *after = self._following(at, display.ends_sentence)
        shared = Task(
            sides=(),
            relations=(),
            before=tuple(before[-REACH_BEFORE:]),
            lead=self.lead.strip(),
            trail=trail,
            after=tuple(after),
            statement=next((scope.statement for scope in reversed(self.scopes) if scope.statement), ()),
            given=tuple(text for scope in self.scopes for text in scope.given),
            is_defining=any(scope.name.startswith(("def", "assum", "cond", "alg")) for scope in self.scopes),
        )
        chains = [chain for chain in display.chains if chain.relations]
        shown = [f"{OPEN}{DISPLAYED}{chain.latex}{CLOSE}" for chain in chains]
        used = self.used | _letters([text for text in self.recent if text not in shared.before[-OPENING:]])
        for position, chain in enumerate(chains):
            others = [*shown[max(0, position - 8) : position], *shown[position + 1 : position + 4]]
            task = replace(
                shared,
                sides=tuple(map(spell, chain.sides)),
                relations=tuple(relation.text for relation in chain.relations),
                remarks=(*display.remarks, *others),
                distant=tuple(dict.fromkeys(filter(None, map(self.natures.get, symbols_in(shown[position]))))),
                older=tuple(sorted(used & _letters([*shared.before[-OPENING:], shared.lead, trail, shown[position]]))),
                arrow=chain.arrow,
                premise=chains[position - 1].latex if position and chain.arrow else "",
            )
            signs = tuple(relation.token for relation in chain.relations)
            lines = [self.library.place(sign)[:2] for sign in signs]
            skipped = frozenset(k for k, line in enumerate(lines) if self.ignoring or line in ignored)
            yield Located(task, signs, skipped, sides=tuple(map(tuple, chain.sides)))
        self.ignoring = False
        self.lead = " ".join([self.lead, *shown[:8], *display.remarks[:8]])
        self.lead = self.lead if len(self.lead) < MAX_SENTENCE else UNREAD
        if display.ends_sentence:
            self._end_sentence()

    def _next(self, at: int) -> Block:
        return next((block for block in self.blocks[at : at + 4] if block.kind != "directive"), Block(""))

    def _following(self, at: int, ends_sentence: bool) -> list[str]:
        """The rest of the sentence, then the next few."""
        block = self._next(at)
        found = sentences(block.text)[:REACH_AFTER] if block.kind == "prose" else [""]
        return ["", *found] if ends_sentence or found[0][:1].isupper() else found
