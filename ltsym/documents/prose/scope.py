"""The relations that a document has stated so far, each with its extent, and those that a display may lean on."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.islands import EVERY_INDEX, island
from ltsym.documents.reading.outline import UNREAD
from ltsym.letters import INDEX_LETTERS, RUNNING_LETTERS
from ltsym.syntax.latex_in.atoms import kind

MAX_FACTS, MAX_CITED = 14, 10  # that one chain is given
MAX_SHAPES = 4  # of one letter that are defined: L(w), L_n(w), L*
MAX_KEPT = 60  # of one section or environment

_RELATION = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?(?:slant)?|coloneqq|eqqcolon|triangleq)(?![A-Za-z])")
_EQUATION = re.compile(r"=|\\(?:coloneqq|eqqcolon|triangleq)")
_DEFINING = re.compile(r":=|=:|\\(?:coloneqq|eqqcolon|triangleq)|\b(?:defin|denot|writ|call)", re.IGNORECASE)
_ROUND = r"(?:round|step|iteration|time) §"
_LOCALLY = re.compile(
    r"^\W*(?:case\b|otherwise|(?:first,? )?(?:suppose|assume|consider)(?: first| now| next| the case))"
    r"|\b(?:suppos|assum)\w*.*\bcontra|\binduct|\bih\b|\bthe invariant\b|\b(?:condition\w*|work\w*) on\b"
    rf"|\b(?:suppos|assum)[^§]* (?:in|on|at) {_ROUND}|\ban? {_ROUND} (?:with|(?:in|on|at) which|where|when)\b"
)
_ASIDE = re.compile(
    r"\W*(?:if|when|under|in (?:the (?:[a-z-]+ )?)?(?:case|setting)|at (?:the|an?|this|such an?)(?! end| same))\b"
)
_NEXT_CASE = re.compile(
    r"^\W*case\b|\b(?:otherwise|else|conversely|instead|other hand|contradict\w*|absurd|complement\w*|case \W?\d"
    r"|^in the [a-z-]+ (?:case|setting)|(?:general|arbitrary|other) (?:point|value)s?|elsewhere"
    r"|(?:the|other|second|third|last|remaining|both|two|either|all|each|any|latter|former|opposite) cases?)\b"
)
_ON_AN_EVENT = re.compile(r"event|w\.h|high prob|[<>]|\\[lg]e|1 ?-")
_BROUGHT_IN = re.compile(r"\b(?:let|fix|consider|replac\w+|redefin\w+|updat\w+|denote by|now)\b")
_GIVEN_A_VALUE = re.compile(r"\b(?:let|set|choos|tak|pick|put|defin|writ|with|now)\w*\b")
_SOME = re.compile(r"\b(?:let|some|first|last|exists?|there is|choose|pick|such|which|best|largest|smallest)\b")


class Role(Enum):
    EARLIER = "earlier"  # in force here, or cited
    STATEMENT = "statement"  # of the theorem being proved: only what it assumes may be used
    DEFINITION = "definition"  # its section has ended
    OWN = "own"  # the chain itself, whose later steps may apply its first ones again
    RESULT = "result"  # of a theorem that is cited
    CONCLUSION = "conclusion"  # the last display of the proof of the statement in which the chain stands


@dataclass(frozen=True)
class Fact:
    """A piece of mathematics with a relation in it. What it asserts, if anything, is for its sentence to say."""

    sentence: str
    position: int  # among the sentence's pieces of mathematics
    role: Role = Role.EARLIER
    setting: tuple[str, ...] = ()  # of a result, the sentences of its theorem that come before it
    is_cited: bool = False
    is_local: bool = False  # it stands under a case, an event or an inductive hypothesis
    particular: tuple[str, ...] = ()  # the index letters that stand for one index, and not for any
    source: int | None = field(default=None, compare=False, repr=False)  # the number of its chain, if it is checked

    @property
    def marked(self) -> str:
        return str(words.ISLAND.findall(self.sentence)[self.position])


@dataclass
class Extent:
    """A section or an environment that is open."""

    name: str
    first_chain: int = 0  # the number of the first that could stand in it
    place: int = 0  # of a theorem: how many sentences the text around it had by then
    sentences: list[str] = field(default_factory=list)
    statement: tuple[str, ...] = ()  # of the theorem that it proves
    given: list[str] = field(default_factory=list)
    facts: list[tuple[Fact, frozenset[str]]] = field(default_factory=list)  # each with its letters
    names: list[str] = field(default_factory=list)  # by which it may be cited
    cited: list[str] = field(default_factory=list)  # by a theorem's statement, which may name its assumptions
    case: list[Fact] | None = None  # the facts since a case was opened
    is_local: bool = False
    is_aside: bool = False  # the case is only a sentence that began with "if"
    valued: set[str] = field(default_factory=set)  # letters that were given a value
    particular: set[str] = field(default_factory=set)
    closed: set[str] = field(default_factory=set)  # sentences that do not hold in it any more, though they may be cited
    claimed: set[str] = field(default_factory=set)  # those of which only the suppositions hold
    goals: set[str] = field(default_factory=set)  # those that it sets out to prove by their labels, so cannot cite

    def end_paragraph(self) -> None:
        """What was found under an "if" stays local."""
        self.is_aside = False
        self.case = self.case if self.is_local else None

    def forget(self, facts: Iterable[Fact]) -> None:
        gone = set(map(id, facts))
        self.facts = [(fact, letters) for fact, letters in self.facts if id(fact) not in gone]


class Ledger:
    """Sentences are entered in the order of the text."""

    def __init__(self) -> None:
        self.named: dict[str, list[Fact]] = {}  # by label, number or title
        self.definitions: dict[str, dict[str, Fact]] = {}  # the latest for each letter and shape, whatever its section
        self.pending: dict[str, tuple[int, list[str]]] = {}  # chains whose sentence is not over: numbers and labels
        self.withheld: set[str] = set()  # chains that are only said to be equivalent to others
        self.last: list[Fact] = []  # those of the last sentence

    def enter(self, sentence: str, extents: list[Extent]) -> None:
        own = extents[-1]
        self._take_in(sentence, extents)
        self.last = list(self._facts_of(sentence, extents))
        for fact in self.last:
            own.facts.append((fact, _letters(fact)))
            if own.case is not None:
                own.case.append(fact)
            for label in self.pending.pop(fact.marked, (0, []))[1]:
                self.named.setdefault(label, []).append(fact)
            is_lasting = all(each.name.startswith(("def", "frame", "block")) for each in extents if each.name)
            if (
                is_lasting
                and not any(each.is_local or each.is_aside for each in extents)
                and (symbol := _defined(fact, own.name))
            ):
                shapes = {**self.definitions.get(symbol, {}), _shape(fact.marked): replace(fact, role=Role.DEFINITION)}
                self.definitions[symbol] = dict(list(shapes.items())[-MAX_SHAPES:])
        del own.facts[:-MAX_KEPT]
        own.is_aside = own.is_aside or bool(_ASIDE.match(sentence.lower()))

    def _take_in(self, sentence: str, extents: list[Extent]) -> None:
        """End what the sentence ends."""
        own, said = extents[-1], words.blanked(sentence)
        if UNREAD in sentence:
            own.facts = []
        if self.last and words.is_in_pieces(self.last[0].sentence, sentence):
            own.forget(pieces := [fact for fact in self.last if _EQUATION.search(fact.marked)])
            for letter, shapes in self.definitions.items() if pieces else ():
                kept = {shape: fact for shape, fact in shapes.items() if replace(fact, role=Role.EARLIER) not in pieces}
                self.definitions[letter] = kept
        if _NEXT_CASE.search(said):
            own.forget(own.case if own.case is not None else [fact for fact, _ in own.facts])
        if _LOCALLY.search(said):
            own.case, own.is_local = [], True
        elif own.case is None and _ASIDE.match(said):
            own.case = []
        if words.LIKELY.search(said) and _ON_AN_EVENT.search(sentence):
            own.is_local = True
        for latex, before in _inline(sentence):
            self._note_symbols(latex, before, extents)

    def _note_symbols(self, latex: str, before: str, extents: list[Extent]) -> None:
        """A letter that is brought in anew, or is given a second value, is no longer that of the earlier facts."""
        own, first = extents[-1], next(iter(words.letters_in(latex)), "")
        is_alone = bool(re.match(r"(?:\d+ ?(?:<|\\leq?) ?)?[a-z](?![_^(A-Za-z])", latex))
        if first in RUNNING_LETTERS and (is_alone or first not in INDEX_LETTERS):
            if _SOME.search(before[-40:]) or not EVERY_INDEX.fullmatch(latex.replace(" ", "")):
                own.particular.add(first)
            if first in INDEX_LETTERS:
                return
        is_equation = bool(_EQUATION.search(latex))
        if not (_GIVEN_A_VALUE if is_equation else _BROUGHT_IN).search(before):
            return
        letters = {words.plain_letter(kind(x)) for x in island(latex, frozenset()).subjects if not x.args}
        if is_equation and not re.search(r"\b(?:replac|redefin|updat)", before):
            letters, own.valued = letters & set().union(*[each.valued for each in extents]), own.valued | letters
        for each in extents if letters else ():
            each.facts = [(fact, used) for fact, used in each.facts if letters.isdisjoint(used)]
        for letter in letters:
            self.definitions.pop(letter, None)

    def _facts_of(self, sentence: str, extents: list[Extent]) -> Iterator[Fact]:
        is_local = any(each.is_local or each.is_aside for each in extents)
        is_local = is_local or bool(words.OTHER_SCRIPT.search(words.ISLAND.sub("", sentence)))  # it may name an event
        particular = tuple(sorted(set().union(*[each.particular for each in extents])))
        for position, marked in enumerate(words.ISLAND.findall(sentence)):
            if _RELATION.search(marked) and marked not in self.withheld:
                source = self.pending.get(marked, (None,))[0]
                yield Fact(sentence, position, is_local=is_local, particular=particular, source=source)

    def state(self, theorem: Extent) -> None:
        """From now on the theorem may be cited."""
        results = []
        for fact, _ in theorem.facts:
            at = theorem.sentences.index(fact.sentence) if fact.sentence in theorem.sentences else 0
            results.append(replace(fact, role=Role.RESULT, setting=tuple(theorem.sentences[:at])))
        for name in theorem.names:
            self.named[name] = results
        for name, facts in self.named.items():  # a display of it that has a label of its own
            if facts and any(facts[0] is fact for fact, _ in theorem.facts):
                self.named[name] = [each for each in results if each.marked in [fact.marked for fact in facts]]

    def own(self, sentence: str, number: int, extents: list[Extent]) -> tuple[Fact, ...]:
        """Of the chain with this number, in which the sentence ends so far."""
        return tuple(replace(fact, role=Role.OWN, source=number) for fact in self._facts_of(sentence, extents))[-1:]

    def at(
        self, letters: set[str], lead: str, cited: Iterable[str], extents: list[Extent], closed: Container[str]
    ) -> tuple[Fact, ...]:
        """For a chain with these letters: the facts that it cites, then the others, the nearest first."""
        extents = [replace(each, valued=set(each.valued), particular=set(each.particular)) for each in extents]
        trial = Ledger()
        trial.last, trial.definitions = self.last, dict(self.definitions)
        trial._take_in(lead, extents)
        in_force = [pair for each in extents for pair in each.facts if pair[0].sentence not in closed]
        in_force += [(fact, _letters(fact)) for fact in self._facts_of(lead, extents)]
        unproved = {text for each in extents for text in (*each.statement, *each.goals)}
        named = [fact for name in dict.fromkeys(cited) for fact in self.named.get(name, ())]
        found = [replace(fact, is_cited=True) for fact in named if fact.sentence not in unproved][:MAX_CITED]
        near = [(fact, used) for fact, used in reversed(in_force) if used & letters - INDEX_LETTERS]
        near.sort(key=lambda pair: len(pair[1] - letters - INDEX_LETTERS) > 3)
        found += [fact for fact, _ in near[:MAX_FACTS]]
        reached = letters.union(*map(_letters, found[:4]))
        found += [fact for letter in sorted(reached) for fact in reversed(trial.definitions.get(letter, {}).values())]
        own = [fact for letter in letters for fact in trial.definitions.get(letter, {}).values()]
        further = sorted(set().union(*map(_letters, own)) - reached)
        found += [fact for letter in further for fact in trial.definitions.get(letter, {}).values()][:MAX_FACTS]
        distinct: dict[tuple[str, int], Fact] = {}
        for fact in found:
            distinct.setdefault((fact.sentence, fact.position), fact)
        return tuple(distinct.values())


def _letters(fact: Fact) -> frozenset[str]:
    return frozenset(words.letters_in(fact.marked))


def _shape(marked: str) -> str:
    """Of the symbol that is defined: its marks and scripts, and whether it is called."""
    left = _EQUATION.split(marked.removeprefix(words.DISPLAYED))[0]
    return re.sub(r"(?<![A-Za-z\\])[a-z](?![A-Za-z])|[{} :]", "", re.sub(r"(?<!\{)\(.*", "(", left))


def _inline(sentence: str) -> Iterator[tuple[str, str]]:
    """Each formula in a line of text, with the words of its clause that come before it."""
    before = ""
    for k, part in enumerate(words.ISLAND.split(sentence)):
        if k % 2 == 0:
            before = words.CONCLUDED.split(before + part.lower())[-1]
        elif not part.startswith(words.DISPLAYED):
            yield part, before


def _defined(fact: Fact, environment: str) -> str:
    """The letter of the symbol that it seems to define for good."""
    marked = fact.marked
    if not _EQUATION.search(marked) or not (environment.startswith("def") or _DEFINING.search(fact.sentence)):
        return ""
    left, *others = re.split(r"=|\\coloneqq", marked)
    is_turned = "\\coloneqq" in marked and len(others[-1]) < len(left) and not island(marked, frozenset()).subjects
    return next(iter(words.letters_in(others[-1] if is_turned else left)), "")
