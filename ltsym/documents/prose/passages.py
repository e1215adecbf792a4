"""Each chain with the prose that may bear on it: all that is needed to judge it, as plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ltsym.documents.prose import branches
from ltsym.documents.prose.assumptions import Assumptions, is_set_aside
from ltsym.documents.prose.conclusions import sets_up
from ltsym.documents.prose.inline import asserted_inline
from ltsym.documents.prose.lasting import NATURES, symbols_in
from ltsym.documents.prose.scope import Extent, Fact, Ledger, Role
from ltsym.documents.prose.wording import DISPLAYED, ISLAND, MAX_SENTENCE, letters_in, sentences
from ltsym.documents.reading.chains import Chain, Display, read_display
from ltsym.documents.reading.directives import Directives
from ltsym.documents.reading.headings import with_environments
from ltsym.documents.reading.outline import CLOSE, HEADINGS, OPEN, REFERENCE, UNREAD, Block, directive
from ltsym.documents.reading.references import Titles, labels_by_row, references_in
from ltsym.documents.reading.requirements import REQUIRE, REQUIRE_ALL, required_signs
from ltsym.documents.reading.sources import Library
from ltsym.settings import Settings
from ltsym.syntax.latex_in.pieces import BLOCK, Piece, Pieces, nest, spell
from ltsym.syntax.latex_in.tokens import UNREADABLE, Token, Unreadable, unreadable
from ltsym.syntax.latex_in.vocabulary import COMPARISONS

REACH_BEFORE, REACH_AFTER = 24, 3  # sentences
OPENING = 3  # sentences before a display that may belong to its statement
FORWARDS = ("", "\\implies", "\\therefore")  # the arrows after which a relation is asserted
_STATEMENT = re.compile(r"th(eore)?m|lem|prop|cor|claim|fact|exercise|problem")
_LASTING = re.compile(r"def|assum|frame|block")  # what they set up stays in force
_ASSUMPTION = re.compile(r"assum")
_OF = re.compile(r"\[(?:proof )?of (?:\[[^\]]*\]|[^\]])*(?:\(ref\)|\d)[^\]]*\]", re.IGNORECASE)  # a proof's title
_OF_A = re.compile(r"\[(?:proof )?of [^\]]*?\b(theorem|lemma|proposition|corollary|claim)", re.IGNORECASE)
_NEXT_INDEX = re.compile(r"[_^]\{\(?[a-z][+-]1\)?\}")
_PROOF = re.compile(r"proof|pf|solution")


@dataclass(frozen=True)
class Task:
    sides: tuple[str, ...]
    relations: tuple[str, ...]
    before: tuple[str, ...] = ()  # whole sentences, the nearest last
    closed: tuple[str, ...] = ()  # those of them that no longer hold
    claimed: tuple[str, ...] = ()  # and those that are being proved
    lead: str = ""  # the words that run into the display
    remarks: tuple[str, ...] = ()
    trail: str = ""  # the rest of the display's sentence
    after: tuple[str, ...] = ()
    statement: tuple[str, ...] = ()  # of the theorem being proved
    distant: tuple[str, ...] = ()  # earlier sentences that say what kind of thing one of the chain's symbols is
    assumed: tuple[str, ...] = ()  # sentences of other sections that still hold
    given: tuple[str, ...] = ()  # by the author, for ltsym
    arrow: str = ""  # that joins it to the relation before it
    premise: str = ""  # that relation
    is_defining: bool = False  # it stands in a definition or an assumption
    older: tuple[str, ...] = ()  # letters of it and of its opening that the document has used before that
    facts: tuple[Fact, ...] = ()  # that it may lean on: those that it cites, then the nearest
    is_inline: bool = False
    is_passing: bool = False  # it is inline, and is no statement's conclusion: only a slip in it is worth a word


@dataclass(frozen=True)
class Located:
    task: Task
    signs: tuple[Token, ...]
    ignored: frozenset[int] = frozenset()  # steps, by position
    required: frozenset[int] = frozenset()
    sides: tuple[Pieces, ...] = field(default=(), compare=False)  # with their places in the source
    document: list["Located"] = field(default_factory=list, compare=False, repr=False)  # the sources of its facts


def tasks(blocks: list[Block], library: Library, chosen: Settings, inline: bool = False) -> Iterator[Located]:
    """Those of the displays and, if asked, of the relations that are asserted in a line of text."""
    chains = _Walk(list(with_environments(blocks)), library, Directives(library, chosen), inline).run()
    required = required_signs(blocks, [s for chain in chains if not chain.task.is_inline for s in chain.signs], library)
    for number, chain in enumerate(chains):
        own = frozenset(k for k, sign in enumerate(chain.signs) if sign in required)
        chains[number] = replace(chain, required=own - chain.ignored, document=chains)
    return iter(chains)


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


def _marked(chain: Chain) -> str:
    return f"{OPEN}{DISPLAYED}{chain.latex}{CLOSE}"


def _restates(row: str, chain: Chain) -> bool:
    """Whether a later row may be a lone equation put another way, or solved, and so cannot be what it rests on."""
    if [relation.text for relation in chain.relations] != ["="]:
        return False
    symbol = letters_in(spell(chain.sides[0]))[:1] if len(chain.sides[0]) <= 3 else []
    return _letters([row]) <= _letters([_marked(chain)]) or not _letters([row]).isdisjoint(symbol)


def _last_displayed(task: Task) -> str:
    """The chain before a display, if it is no further back than the last sentence."""
    last = [text for text in task.before[-1:] if text not in (*task.closed, *task.claimed)]
    found = [latex for latex in ISLAND.findall(" ".join([*last, task.lead])) if latex.startswith(DISPLAYED)]
    return found[-1].removeprefix(DISPLAYED) if found else ""


def _each(references: Sequence[str]) -> list[str]:
    return [label.strip() for listed in references for label in listed.split(",")]


def _letters(texts: Sequence[str]) -> set[str]:
    return {name for text in texts for latex in ISLAND.findall(text) for name in letters_in(latex)}


class _Walk:
    def __init__(self, blocks: list[Block], library: Library, directives: Directives, inline: bool) -> None:
        self.blocks, self.library, self.directives, self.inline = blocks, library, directives, inline
        self.chains: list[Located] = []
        self.scopes = [Extent("", given=directives.standing()), Extent("")]
        self.ledger, self.titles, self.assumptions = Ledger(), Titles(), Assumptions()
        self.level = len(HEADINGS)  # of the last heading
        self.lead = ""
        self.cited: list[str] = []  # since the last display
        self.theorem = Extent("")  # the last one, until its proof is over
        self.theorems: dict[str, Extent] = {}  # by label, number or title
        self.natures: dict[str, str] = {}
        self.ignoring = False
        self.recent: list[str] = []  # the last few sentences, whatever their scope
        self.used: set[str] = set()  # the letters of all before those

    def run(self) -> list[Located]:
        at = 0
        while at < len(self.blocks):
            block, at = self.blocks[at], at + 1
            if block.kind == "display":
                first, (display, ignored) = at - 1, self._display(block)
                while at < len(self.blocks) and self._is_continued(display, self.blocks[at], ignored):
                    at += 1
                self._add_display(display, ignored, range(first, at))
            elif block.kind == "prose":
                self._add_prose(block, self._next(at))
            elif block.kind == "directive":
                self._obey(block)
            else:
                self._end_sentence()
                self._rescope(block)
        while len(self.scopes) > 2:
            self._close(self.scopes.pop())
        return self.chains

    def _add_prose(self, block: Block, following: Block) -> None:
        scope = self.scopes[-1]
        if not scope.sentences and not self.lead:
            self._read_title(scope, block)
        scope.names += block.labels
        goals = _each(branches.to_be_proved(block.text, block.references))
        scope.goals |= {fact.sentence for label in goals for fact in self.ledger.named.get(label, ())}
        self.cited += [*_each(block.references), *self.titles.cited_in(block.text)]
        scope.cited += self.cited if _STATEMENT.match(scope.name) and not is_set_aside(block.text) else []
        *whole, lead = sentences(f"{self.lead} {block.text}")
        if following.kind != "display" and lead.strip():
            whole, lead = [*whole, lead], ""
        for sentence, after in zip(whole, [*whole[1:], lead], strict=False):
            if self.inline and not self.ignoring:
                self._add_inline(sentence, after, block)
            self._remember(sentence)
        self.lead = lead
        if following.kind == "prose":
            scope.end_paragraph()
            self.cited = []

    def _read_title(self, scope: Extent, block: Block) -> None:
        """A statement's title names it, and a proof's says which statement it proves."""
        if _STATEMENT.match(scope.name):
            scope.names += self.titles.of(block.text)
        if _PROOF.match(scope.name) and (title := _OF.match(block.text)):
            names = [*block.references[: title[0].count(REFERENCE)], *self.titles.cited_in(title[0])]
            self._begin_proof(scope, next((self.theorems[name] for name in names if name in self.theorems), None))
        elif _PROOF.match(scope.name) and (kind := _OF_A.match(block.text)):
            self._begin_proof(scope, self.theorem if kind[1].lower()[:2] == self.theorem.name[:2] else None)

    def _add_inline(self, sentence: str, after: str, block: Block) -> None:
        in_statement = bool(_STATEMENT.match(self.scopes[-1].name))
        for found in asserted_inline(sentence, block.formulas, in_statement):
            task = replace(self._context(found.lead, found.trail, [after]), is_inline=True, is_passing=found.is_passing)
            self._add_chain(task, found.chain, [], set(), found.lead)
            self.ledger.pending[found.marked] = len(self.chains) - 1, []

    def _remember(self, sentence: str) -> None:
        own = self.scopes[-1]
        own.closed.update(branches.ended_by(sentence, self._own()))
        own.closed.discard(sentence)  # two cases may begin alike
        own.claimed.update(branches.claimed_by(sentence, self._own()))
        own.claimed |= {sentence} if branches.is_a_goal(sentence, self._before()) else set()
        self.ledger.enter(sentence, self.scopes)
        self.assumptions.enter(sentence, any(each.name and not _LASTING.match(each.name) for each in self.scopes))
        self.scopes[-1].sentences.append(sentence)
        self.recent.append(sentence)
        self.used |= _letters(self.recent[:-OPENING])
        self.recent = self.recent[-OPENING:]
        if NATURES.search(sentence):
            self.natures |= dict.fromkeys(symbols_in(sentence), sentence)

    def _before(self) -> list[str]:
        return [sentence for scope in self.scopes for sentence in scope.sentences[-REACH_BEFORE:]][-REACH_BEFORE:]

    def _own(self) -> list[str]:
        """A slide goes on from the one before it."""
        return self._before() if _LASTING.match(self.scopes[-1].name) else self.scopes[-1].sentences

    def _closed(self, lead: str) -> set[str]:
        ended = [*branches.ended_by(lead, self._own()), *branches.constraints(self._before(), lead)]
        return {text for scope in self.scopes for text in scope.closed}.union(ended)

    def _claimed(self, lead: str) -> set[str]:
        known = {text for scope in self.scopes for text in (*scope.claimed, *scope.goals)}
        return known.union(branches.claimed_by(lead, self._own()))

    def _end_sentence(self) -> None:
        if self.lead.strip():
            self._remember(self.lead.strip())
        self.lead = ""

    def _obey(self, block: Block) -> None:
        if block.text == "ignore":
            self.ignoring = True
        elif block.text not in (REQUIRE, REQUIRE_ALL):
            self.scopes[-1].given += self.directives.read(block.text, block.tokens[0])

    def _rescope(self, block: Block) -> None:
        scopes, self.cited = self.scopes, []
        if block.kind == "section" or block.text == "document":
            if block.text == "document" or not any(scope.sentences for scope in scopes):
                scopes[0].given += scopes[-1].given  # said before the text begins, it holds throughout
            if block.kind == "section":
                self.assumptions.begin_section(block.level, self.level, scopes[1].sentences[-REACH_BEFORE:])
                self.level = block.level
            self.scopes, self.theorem = [scopes[0], Extent("")], Extent("")
        elif block.kind == "begin":
            scopes.append(scope := Extent(block.text, first_chain=len(self.chains)))
            if _PROOF.match(block.text):
                self._begin_proof(scope, self.theorem)
                scope.claimed |= self._claimed_before(scopes[-2])
            elif _STATEMENT.match(block.text) or _ASSUMPTION.match(block.text):
                scope.names += block.labels or self.titles.numbered(block.text)
        elif block.text in [scope.name for scope in scopes[2:]]:
            while (closed := scopes.pop()).name != block.text:
                pass
            self._close(closed)

    def _claimed_before(self, outer: Extent) -> set[str]:
        """What a proof follows is its claim or, after a theorem, may well restate that. A definition is neither."""
        after = outer.sentences[self.theorem.place :] if self.theorem.name else outer.sentences[-1:]
        return {text for text in after if not sets_up(text)}

    def _begin_proof(self, proof: Extent, theorem: Extent | None) -> None:
        """None for a theorem that is not known, as one in another file is not."""
        self.theorem = theorem or Extent("")
        proof.statement, proof.cited = tuple(self.theorem.sentences[-REACH_BEFORE:]), self.theorem.cited
        proof.facts = [(replace(fact, role=Role.STATEMENT), used) for fact, used in self.theorem.facts[:-1]]

    def _close(self, closed: Extent) -> None:
        if _STATEMENT.match(closed.name):
            self.ledger.state(closed)
            self.theorem, closed.place = closed, len(self.scopes[-1].sentences)
            self.theorems |= dict.fromkeys(closed.names, closed)
        elif _PROOF.match(closed.name):
            self._conclude(closed)
            self.theorem = Extent("")
        elif _LASTING.match(closed.name):
            self.scopes[-1].sentences += closed.sentences
            self.scopes[-1].closed |= closed.closed
            self.scopes[-1].claimed |= closed.claimed
            self.scopes[-1].facts += [pair for pair in closed.facts if not closed.name.startswith("def")]
            self.ledger.state(closed)
            self.assumptions.named |= dict.fromkeys(
                closed.names if _ASSUMPTION.match(closed.name) else (), closed.sentences
            )

    def _conclude(self, proof: Extent) -> None:
        """The last chain of a theorem may lean on the last of its proof, unless that rests on a case."""
        stated, found = (
            [fact for fact, _ in each.facts if fact.source is not None and fact.source >= each.first_chain]
            for each in (self.theorem, proof)
        )
        if stated and found and not found[-1].is_local and stated[-1] is self.theorem.facts[-1][0]:
            chain = self.chains[number := stated[-1].source or 0]
            facts = (replace(found[-1], role=Role.CONCLUSION), *chain.task.facts)
            self.chains[number] = replace(chain, task=replace(chain.task, facts=facts))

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

    def _context(self, lead: str, trail: str, after: list[str]) -> Task:
        before = self._before()
        return Task(
            sides=(),
            relations=(),
            before=tuple(before),
            closed=tuple(filter(self._closed(lead).__contains__, before)),
            claimed=tuple(filter(self._claimed(lead).__contains__, before)),
            lead=lead.strip(),
            trail=trail,
            after=tuple(after),
            statement=next((scope.statement for scope in reversed(self.scopes) if scope.statement), ()),
            given=tuple(text for scope in self.scopes for text in scope.given),
            is_defining=any(scope.name.startswith(("def", "assum", "cond", "alg")) for scope in self.scopes),
        )

    def _add_chain(
        self, context: Task, chain: Chain, cited: list[str], ignored: set[tuple[object, ...]], lead: str
    ) -> None:
        """`lead` has the chains of the same display that come before it."""
        shown, opening = _marked(chain), context.before[-OPENING:]
        used = self.used | _letters([text for text in self.recent if text not in opening])
        own = [context.lead.rpartition(DISPLAYED)[2], *context.remarks, context.trail]
        names = [*cited, *[name for scope in self.scopes for name in scope.cited]]
        near = [*context.statement, *context.before, context.lead]
        facts: tuple[Fact, ...] = ()
        if not context.is_passing:
            ended = self._closed(context.lead) | self._claimed(context.lead)
            facts = self.ledger.at(_letters([shown]), lead, cited, self.scopes, ended)
        if chain.relations[1:] and _NEXT_INDEX.search(shown) and not chain.arrow and not context.is_inline:
            facts += self.ledger.own(f"{lead} {shown}", len(self.chains), self.scopes)
        task = replace(
            context,
            assumed=self.assumptions.at(_letters([shown]), " ".join(own), names, near),
            sides=tuple(map(spell, chain.sides)),
            relations=tuple(relation.text for relation in chain.relations),
            distant=tuple(dict.fromkeys(filter(None, map(self.natures.get, symbols_in(shown))))),
            older=tuple(sorted(used & _letters([*opening, context.lead, context.trail, shown]))),
            facts=facts,
        )
        signs = tuple(relation.token for relation in chain.relations)
        skipped = frozenset(k for k, s in enumerate(signs) if self.ignoring or self.library.place(s)[:2] in ignored)
        self.chains.append(Located(task, signs, skipped, sides=tuple(map(tuple, chain.sides))))

    def _add_display(self, display: Display, ignored: set[tuple[object, ...]], span: range) -> None:
        trail, *after = self._following(span.stop, display.ends_sentence)
        shared = self._context(self.lead, trail, after)
        tokens = [token for at in span for token in self.blocks[at].tokens]
        later = " ".join([trail, *after[:1]])
        cited = [*self.cited[::-1], *references_in(tokens), *self.titles.cited_in(" ".join([*display.remarks, later]))]
        cited += _each(self._next(span.stop).references[: later.count(REFERENCE)])
        chains = [chain for chain in display.chains if chain.relations]
        shown = list(map(_marked, chains))
        labels = labels_by_row(tokens, [[sign.token for sign in chain.relations] for chain in chains])
        if is_an_equivalence := any(chain.arrow not in FORWARDS for chain in chains):
            self.ledger.withheld.update(marked[1:-1] for marked in shown)
        for position, chain in enumerate(chains):
            later_rows = [row for row in shown[position + 1 : position + 4] if not _restates(row, chain)]
            others = [*shown[max(0, position - 8) : position], *([] if is_an_equivalence else later_rows)]
            premise = chains[position - 1].latex if position else _last_displayed(shared)
            context = replace(shared, remarks=(*display.remarks, *others), arrow=chain.arrow, premise=premise)
            self._add_chain(context, chain, cited, ignored, " ".join([self.lead, *shown[:position][-8:]]))
            self.ledger.pending[shown[position][1:-1]] = len(self.chains) - 1, labels[position]
        self.cited = []
        self.ignoring = False
        shown = shown or [_marked(chain) for chain in display.chains[:1]]  # a problem to solve has no relation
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
