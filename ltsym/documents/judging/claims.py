"""A chain's steps as they can be read, and each reading as a claim with its hypotheses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import combinations

from ltsym.documents.judging import usage
from ltsym.documents.judging.balls import with_named_balls
from ltsym.documents.judging.dependence import hidden_dependences, spelt_out
from ltsym.documents.judging.derivatives import dependences, differentiated
from ltsym.documents.judging.lowering import Lowering
from ltsym.documents.judging.rewriting import expanded, in_order
from ltsym.documents.judging.unreal import NotReal, Unreal
from ltsym.documents.prose import properties
from ltsym.documents.prose.facts import known
from ltsym.documents.prose.hypotheses import read_prose
from ltsym.documents.prose.in_force import conventions_at, passages
from ltsym.documents.prose.islands import is_range, is_symbol, island
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.revisions import end_special_cases
from ltsym.documents.prose.said import Definition, Pairs
from ltsym.documents.prose.sentence import Place
from ltsym.documents.prose.wording import ISLAND, KINDS, respelt
from ltsym.elaborate.conventions import RANDOM_LETTERS, Conventions
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    DERIVATIVE,
    INNER,
    NORM,
    PROBABILITY,
    TRANSPOSE,
    arguments,
    as_array,
    as_chance,
    as_increment,
    as_round,
    atom,
    head,
    is_unsaid,
    kind,
    outside_averages,
    stems,
)
from ltsym.syntax.latex_in.grammar import Reader
from ltsym.syntax.latex_in.operators import names_a_chance
from ltsym.syntax.latex_in.pieces import pieces_of
from ltsym.syntax.latex_in.readings import INDEX, MAX_READINGS, Choices, Reading, readings
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import ONE, REALS, conjuncts, forall, is_comparison, member
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import BINDERS, NUMBER
from ltsym.terms.tree import Term, node, subterms, var

MAX_SIZE = 600  # of a step
MAX_FACTS = 16
NEIGHBOURS = 3  # sides on either hand that are consulted about a step's symbols
OPERATORS = frozenset([*AVERAGES, NORM, INNER, TRANSPOSE, DERIVATIVE, ""])
Change = Callable[[Term], Term]


@dataclass(frozen=True)
class Claim:
    """A reading of a step in the kernel's terms."""

    statement: Term
    given: tuple[Term, ...]
    written: Term  # the step as it was read
    facts: tuple[Term, ...]  # `given` as it was read
    definitions: tuple[Definition, ...]
    lowering: Lowering
    conventions: Conventions
    sizes: frozenset[Term]  # the variables that stand for the size of a set
    balls: dict[Term, Term]  # each set of vectors that a condition gives: its name

    @cached_property
    def origins(self) -> dict[Term, Term]:
        """Each unknown: what it stands for."""
        return self.lowering.origins

    @property
    def declared(self) -> tuple[Term, ...]:
        return self.lowering.meaning.declared(self.statement)


class Chain:
    def __init__(self, task: Task, conventions: Conventions | None = None) -> None:
        self.task, self.conventions = task, conventions or conventions_at(task)
        self.numbers = self._numbers()
        self.sides = [self._side(latex, self.numbers) for latex in task.sides]
        self.said = read_prose(task, self.numbers, stems(*filter(None, self.sides)), self.conventions)
        sure = {kind(each.subject) for each in self.said.properties if each.is_of_a_matrix}
        if unmarked := {*map(as_array, sure), *self._moduli()} - self.numbers:
            self.numbers |= unmarked
            self.sides = [self._side(latex, self.numbers) for latex in task.sides]
            self.said = read_prose(task, self.numbers, stems(*filter(None, self.sides)), self.conventions)
        end_special_cases(self.said, self.sides[0], self.sides[-1])
        parts = [t for side in self.sides if side for t in subterms(side)]
        events = {t.args[-1] for t in parts if kind(t) == PROBABILITY and t.args}
        self.said.facts = [fact for fact in self.said.facts if fact not in events]  # the text only spoke of them
        self.said.facts += _of_each_value(self.said.values, filter(None, self.sides))
        if not self.said.is_constrained:
            self.said.facts += _among_all_points(self.said.facts, [side for side in self.sides if side])
        self.said.definitions[:0] = sample_means(self.said.averages, filter(None, self.sides))
        for each in self.known_definitions if not stems(*filter(None, self.sides)).isdisjoint(AVERAGES) else ():
            if each.pattern.op == "var" and outside_averages(each.value) & {*self.said.draws.random, *RANDOM_LETTERS}:
                self.said.draws.random.add(each.pattern.name)
        self.sides = [side and self._spelt_out(side) for side in self.sides]
        self.premises: tuple[Term, ...] = ()  # earlier facts, which every claim is given
        self.changes: tuple[Change, ...] = ()  # of the step and its hypotheses, after which it says no less
        self.generalised: Change = lambda step: step  # of the step alone
        self.fixed: frozenset[str] = frozenset()  # letters that are taken not to be random, though nothing says so
        self.folded: Sequence[Definition] = ()  # that are not put in, though they still tell what their symbols are
        self._classify()

    @property
    def definitions(self) -> list[Definition]:
        return [each for each in self.said.definitions if each not in self.folded]

    def folding(self, definitions: Sequence[Definition]) -> "Chain":
        other = copy(self)
        other.folded = definitions
        return other

    def _numbers(self) -> frozenset[str]:
        """The letters before which a bracket is a factor. A fact in scope may show that of one that seems called."""
        indexed = usage.with_bracketed_superscripts(self.task)
        declared = frozenset(_declared_numbers(self.task, self.conventions)) - indexed
        declared |= set(map(as_increment, usage.increments(self.task)))
        first = list(filter(None, (self._side(latex, declared) for latex in self.task.sides)))
        used = {name for side in first for name in usage.used_as_numbers(side)}
        doubtful = usage.called(first) - used
        facts = [known(fact, declared, self.conventions) for fact in self.task.facts if doubtful]
        nearby = [claim for said in facts if said for claim in said.claims]
        used |= {name for claim in nearby for name in usage.used_as_numbers(claim)} & doubtful
        parts = [t for term in (*first, *nearby) for t in subterms(term)]
        applied = {head(t).partition("(")[0] for t in parts if usage.is_call(t)}
        rows = [t for t in parts if t.op == "apply" and head(t) == TRANSPOSE]
        is_no_horizon = any(map(usage.is_row, rows)) and "T" not in stems(*first)
        arrays = {head(t.args[1]) for t in rows if usage.is_row(t) or is_no_horizon and head(t.args[1])} - declared
        marks = {*map(as_array, arrays - applied), *map(as_round, usage.rounds(parts, declared))}
        with suppress(InputError):
            marks |= {as_chance(name) for latex in self.task.sides for name in names_a_chance(pieces_of(latex))}
        return declared | used - applied - arrays - OPERATORS - indexed | marks

    def _moduli(self) -> set[str]:
        """The L of an L-smooth f, where it seems called beside f. Elsewhere it may be a loss."""
        sides = list(filter(None, self.sides))
        own = [each for each in self.said.properties if kind(each.subject) in stems(*sides)]
        constants = {head(x) for each in own for sign in properties.signs(each) for x in ranged_by(sign)}
        applied = {head(t).partition("(")[0] for side in sides for t in subterms(side) if usage.is_call(t)}
        return constants & usage.called(sides) - applied

    def leaning_on(self, definitions: Sequence[Definition], premises: Sequence[Term]) -> "Chain":
        other = copy(self)
        vars(other).pop("arrays", None)
        other.said = replace(self.said, definitions=[*self.said.definitions, *definitions])
        other.premises = (*self.premises, *premises)
        other._classify([*premises, *[definition.value for definition in definitions]])
        return other

    def recast(self, changes: Sequence[Change], generalised: Change | None = None) -> "Chain":
        other = copy(self)
        other.changes, other.generalised = (*self.changes, *changes), generalised or self.generalised
        return other

    def _classify(self, brought_in: Sequence[Term] = ()) -> None:
        """Which of its letters are real numbers, and which surely are not."""
        self.terms = [*filter(None, self.sides), *brought_in]
        self.terms += [each.value for each in self.said.definitions if kind(each.pattern) in stems(*self.terms)]
        ranged = {
            kind(x) for fact in self.said.facts if _is_numeric(fact) for x in ranged_by(fact) if not _is_indexed(x)
        }
        means = [c for c in map(core, self.said.facts) if c.op == "eq" and kind(c.left) in AVERAGES]
        ranged |= {c.right.name for c in means if c.right.op == "var" and "[" not in head(c.left)}
        self.parts = [t for term in self.terms for t in subterms(term)]
        others = {kind(t) for t in self.parts if _is_indexed(t)} | self.said.vectors | self.said.draws.random
        self.scalars = frozenset(ranged - others - RANDOM_LETTERS)
        values = [t for definition in self.said.definitions for t in subterms(definition.value)]
        self.unreal = Unreal.of(self.conventions, [*self.parts, *values], self.scalars).through(self.said.definitions)

    def _read(self, latex: str, reader: Reader) -> Term:
        return self.conventions.applied(reader.expression(pieces_of(respelt(latex, self.conventions))))

    def _side(self, latex: str, numbers: frozenset[str]) -> Term | None:
        try:
            side = self._read(latex, Reader(numbers=numbers))
            return side if side.sort == NUMBER else None
        except InputError:
            return None

    def part(self, latex: str) -> Term | None:
        """A part of one of its sides, read alone."""
        return (side := self._side(latex, self.numbers)) and self._spelt_out(side)

    def _spelt_out(self, side: Term) -> Term:
        return spelt_out(side, self.moving) if any(t.op in BINDERS for t in subterms(side)) else side

    def readings(self, step: int) -> list[Reading[Term]]:
        def read(choices: Choices) -> Term:
            sides = [self._spelt_out(self._read(side, Reader(choices, self.numbers))) for side in latex]
            return node(tex.COMPARISONS[self.task.relations[step]], *sides)

        latex = self.task.sides[step : step + 2]
        if not all(latex):
            raise Unreadable(f"its {'right' if latex[0] else 'left'} side is missing")
        found = readings(read)
        if len(found) > MAX_READINGS:  # the most general one must be among those that are tried
            with suppress(InputError):
                read(usual := Choices())
                raised = Choices({doubt: True for doubt in usual.met if doubt[0] == INDEX})
                found.insert(1, Reading(read(raised), frozenset([INDEX])))
        if found[0].value.size > MAX_SIZE:
            raise Unreadable(f"it has more than {MAX_SIZE} parts")
        if found[0].value.args[0].sort != NUMBER:
            raise Unreadable("infinity is not a number")
        return found

    @property
    def arrow(self) -> str:
        """While a condition is being solved, each line is equivalent to the one before it, or suffices for it."""
        if self.task.arrow or not self.said.required or not self.task.premise:
            return self.task.arrow
        return "\\impliedby" if self.said.required.startswith(("suffic", "enough")) else "\\iff"

    def implications(self, step: int, written: Term) -> list[tuple[Term, Term]]:
        """What an arrow claims of a relation whose side is at most rewritten: premises with their conclusions."""
        task = self.task
        if step or not task.premise or {*task.relations[1:]} - {"="} or self.arrow in ("", "\\because"):
            return []
        premise = pieces_of(respelt(task.premise, self.conventions))
        before = self.conventions.applied(Reader(numbers=self.numbers).statement(premise))
        forwards, backwards = [(before, written)], [(written, part) for part in conjuncts(before)]
        found = {"\\iff": forwards + backwards, "\\impliedby": backwards}.get(self.arrow, forwards)
        return found if all(is_comparison(conclusion) for _, conclusion in found) else []

    @cached_property
    def arrays(self) -> tuple[set[str], set[str]]:
        """Matrices and vectors. Beside a matrix, a transpose, an inverse, or AB and BA, any capital may be a matrix."""
        own = stems(*self.terms) - self.scalars - usage.never_arrays(self.parts)
        matrices = own & self.said.matrices | {name for name in own if name[:2] == "bf" and name[2:3].isupper()}
        capitals = {name for name in own if name[:1].isascii() and name[:1].isupper()}
        inverted = {kind(t.args[0]) for t in self.parts if t.op == "pow" and t.args[1] is -ONE}
        products = [[kind(x) for x in t.args if kind(x) in capitals] for t in self.parts if t.op == "mul"]
        orders = {pair for names in products for pair in combinations(names, 2) if pair[0] != pair[1]}
        is_swapped = any((b, a) in orders or a == f"{b}'" for a, b in orders)  # or X'X
        if matrices or own & {TRANSPOSE, "I", "tr", "Tr", "det"} or is_swapped or inverted & capitals and orders:
            matrices |= capitals
        entries = {kind(t) for t in self.parts if "_{" in head(t)}
        vectors = {name for name in own if name.startswith("bf") or name in self.said.vectors - entries}
        return matrices, vectors - matrices

    @cached_property
    def known_definitions(self) -> list[Definition]:
        """Those of the prose, and those of plain letters that were made further back."""
        facts = [said for fact in self.task.facts if (said := known(fact, self.numbers, self.conventions))]
        earlier = [Definition(said.claims[0].left, said.claims[0].right) for said in facts if said.is_definition]
        return [*self.said.definitions, *[each for each in earlier if each.pattern.op == "var"]]

    @cached_property
    def moving(self) -> Pairs:
        return hidden_dependences(self.known_definitions, self.said.varying)

    def plain(self, term: Term) -> Term:
        """In the arithmetic of numbers."""
        term, (matrices, vectors) = in_order(term, *self.arrays), self.arrays
        if DERIVATIVE in stems(term):
            term = differentiated(
                term, dependences(self.terms, self.known_definitions) | self.moving, matrices | vectors
            )
        return reduce(lambda changed, change: change(changed), self.changes, term)

    def claim(self, step: int, written: Term, everything: bool = True, premise: Term | None = None) -> Claim:
        """With `everything` that the prose says of its symbols, or with their ranges alone."""
        used: dict[Definition, None] = {}
        balls: dict[Term, Term] = {}
        definitions = self.definitions if everything else []

        def prepared(term: Term, noted: dict[Definition, None]) -> Term:
            return with_named_balls(self.plain(expanded(term, definitions, noted)), balls)

        def of_reals(fact: Term) -> Term | None:
            with suppress(NotReal):
                return self.unreal.hidden(prepared(fact, {}))
            return None

        statement = self.generalised(self.unreal.hidden(prepared(written, used), is_step=True))
        neighbours = [*self.sides[max(0, step - NEIGHBOURS) : step], *self.sides[step + 2 : step + 2 + NEIGHBOURS]]
        candidates = {f: real for f in self.said.facts if (everything or ranged_by(f)) and (real := of_reals(f))}
        assumed = [*self.premises, *(conjuncts(premise) if premise else ())]
        premises = {part: self.unreal.hidden(prepared(part, {})) for part in assumed}
        facts = _relevant(candidates, stems(written, statement, *premises.values()) - OPERATORS, everything)
        premises |= {
            forall(ball.variable, ball, ball.body): forall(ball.variable, name, self.unreal.hidden(ball.body))
            for ball, name in balls.items()
            if name in subterms(statement)
        }
        facts, candidates = [*facts, *premises], candidates | premises
        sides = [*statement.args, *[prepared(side, {}) for side in neighbours if side]]
        for fact in facts:
            expanded(fact, definitions, used)
        lowering = Lowering(self.said, self.scalars | self.fixed, sides, [candidates[fact] for fact in facts])
        meant: dict[Term, Term] = {}
        for fact in facts:
            with suppress(InputError):  # such as the mean of what is no longer random
                meant[fact] = lowering.fact(candidates[fact])
        facts, given = list(meant), tuple(meant.values())
        lowered = lowering.claim(statement)
        sizes = frozenset(
            t.args[0]
            for t in subterms(lowered)
            if t.op == "abs" and self.unreal.is_set(t.args[0]) and not t.args[0].args
        )
        return Claim(lowered, given, written, tuple(facts), tuple(used), lowering, self.conventions, sizes, balls)

    def relowered(self, claim: Claim, written: Term) -> Term:
        """Another statement in the claim's symbols."""
        prepared = with_named_balls(self.plain(expanded(written, claim.definitions, {})), dict(claim.balls))
        return claim.lowering.claim(self.unreal.hidden(prepared, is_step=True))


def sample_means(averages: set[Term], sides: Iterable[Term]) -> Iterator[Definition]:
    """x̄ is that of the x_i, if all the sums over them in the chain run from 1 to one n."""
    sums = [t for side in sides for t in subterms(side) if t.op == "sum"]
    for mean in sorted((x for x in averages if kind(x).endswith("_bar")), key=head):
        member = kind(mean).removesuffix("_bar") + "_{#}"
        spans = {t.domain for t in sums if atom(member, [t.variable]) in subterms(t.body)}
        if len(spans) == 1 and (span := spans.pop()).op == "range" and span.args[0] is ONE and span.args[1].op == "var":
            i, n = var("iota"), span.args[1]
            if arguments(mean) in ((), (n,)):
                yield Definition(mean, node("sum", i, span, atom(member, [i])) / n, is_sure=False)


def _of_each_value(values: Sequence[tuple[Term, Term]], sides: Iterable[Term]) -> Iterator[Term]:
    """What is said of a function's values, for each way in which the sides call it."""
    calls = {head(t): t for side in sides for t in subterms(side) if t.op == "apply" and "(" in head(t)}
    for f, claim in values:
        for value in calls.values():
            if head(value).partition("(")[0] == head(f):
                points = [var(name, arg.sort) for name, arg in zip("uvwxyz", arguments(value), strict=False)]
                if len(points) == len(arguments(value)) and all(
                    x.sort == NUMBER and x not in claim.free for x in points
                ):
                    fact = properties.of(claim, atom(head(value), points))
                    yield reduce(lambda body, x: forall(x, REALS, body), reversed(points), fact)


def _among_all_points(facts: Sequence[Term], sides: Sequence[Term]) -> list[Term]:
    """A minimiser with no set does as well as each point at which the sides call its function."""
    calls = [t for side in sides for t in subterms(side) if head(t).endswith("(#)") and t.args and t.free <= side.free]
    bests = [fact for fact in facts if fact.op == "forall" and is_unsaid(fact.domain)]
    rivals = [(t, best) for best in bests for t in calls if head(t) in map(head, subterms(best.body))]
    return list(dict.fromkeys(member(t.args[-1], best.domain) for t, best in rivals))


def core(fact: Term) -> Term:
    """Without its quantifiers."""
    return core(fact.args[2]) if fact.op == "forall" else fact


def is_vacuous(fact: Term) -> bool:
    return core(fact).op == "in" and core(fact).args[1] is REALS


def is_a_tautology(fact: Term) -> bool:
    """That each member of a set meets the condition that gives the set."""
    return fact.op == "forall" and fact.domain.op == "filter" and fact.domain.body is fact.body


def ranged_by(fact: Term) -> list[Term]:
    """The symbols to which a fact gives a range."""
    fact = core(fact)
    if fact.op == "or":
        return [fact.args[0].args[0]] if is_range(fact) else []
    return [side for side in fact.args if side.sort == NUMBER and is_symbol(side)] if is_range(fact) else []


def _relevant(facts: dict[Term, Term], symbols: set[str], follow: bool) -> list[Term]:
    """The ranges of these symbols, or if asked all facts about them, and the ranges of the symbols in those."""
    about = {fact: stems(fact, prepared) - OPERATORS for fact, prepared in facts.items()}
    sets = symbols | stems(*[fact.domain for fact in facts if fact.op == "forall"])
    facts = {f: p for f, p in facts.items() if _is_numeric(core(f)) or stems(core(f).args[1]) & sets}
    if follow:
        near = [f for f in facts if about[f] & symbols and (ranged_by(f) or _is_usable(about[f], symbols))]
    else:
        near = [fact for fact in facts if any(kind(x) in symbols for x in ranged_by(fact))]
    wider = symbols.union(*[about[fact] for fact in near])
    return [fact for fact in facts if fact in near or ranged_by(fact) and about[fact] & wider][-MAX_FACTS:]


def _is_usable(mentioned: set[str], symbols: set[str]) -> bool:
    return len(mentioned - symbols) <= 2


def _declared_numbers(task: Task, conventions: Conventions) -> Iterator[str]:
    """The symbols that the prose compares with something."""
    for text, place, _ in passages(task):
        for latex in ISLAND.findall(text) if place is not Place.DISTANT or KINDS.search(text) else ():
            part = island(latex, frozenset(), conventions)
            if part.shape == "drawn":  # the p of Bernoulli(p)
                values = [x for law in properties.shaped(part) for x in law.values]
                yield from (head(x) for x in values if head(x) and "(" not in head(x))
            for claim in part.claims:
                if _is_numeric(claim):
                    yield from (head(x) for x in ranged_by(claim) if "(" not in head(x))


def _is_numeric(fact: Term) -> bool:
    return fact.op != "in" or not head(fact.args[1])


def _is_indexed(term: Term) -> bool:
    return any(arg.free for arg in arguments(term))
