"""What the prose around a chain says: what was read, and what was not."""

from dataclasses import dataclass, field
from enum import IntEnum

from ltsym.documents.prose.draws import Draws
from ltsym.documents.prose.wording import plain_letter
from ltsym.syntax.latex_in.atoms import stems
from ltsym.terms.build import eq
from ltsym.terms.tree import Term

Pairs = frozenset[tuple[str, str]]  # a letter, and one on which it depends


@dataclass(frozen=True)
class Definition:
    pattern: Term  # a symbol, or an atom such as L(w) or Var(Z)
    value: Term
    parameters: tuple[Term, ...] = ()  # the pattern's arguments that stand for anything
    is_sure: bool = True  # if not, it may prove a step but never helps to refute one
    doubts_before: int = 0  # those raised later, about the same symbol, may be about a new value


@dataclass(frozen=True)
class Property:
    """A declaration as `prove` takes it, such as "smooth({})", with the values for its braces."""

    subject: Term
    words: str
    values: tuple[Term, ...] = ()

    @property
    def is_of_a_matrix(self) -> bool:
        return self.words in ("psd", "positive definite") or self.words == "in" and len(self.values) == 2


class Reach(IntEnum):
    """The most that something unread could do."""

    CONFINES = 0  # keep a symbol within a region
    TIES = 1  # an equation such as p + q = 1: it pins in a step that has all of its letters, and else confines
    VAGUE = 2  # a supposition in words that names no symbol
    CENTRES = 3  # give a random variable the mean 0
    UNKNOWN = 4  # unknown words beside a symbol: they may make it a sign, a unit vector, or another's complement
    PINS = 5  # fix a symbol's value, or tie it to another's


@dataclass(frozen=True)
class Doubt:
    """Something unread that could constrain these letters; any letter, if none is named."""

    letters: frozenset[str]
    text: str
    reach: Reach

    def touches(self, letters: set[str]) -> bool:
        return not self.letters or not self.letters.isdisjoint(letters)


@dataclass
class Said:
    facts: list[Term] = field(default_factory=list)  # the nearest last
    definitions: list[Definition] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    values: list[tuple[Term, Term]] = field(default_factory=list)  # a function, with a claim about each of its values
    averages: set[Term] = field(default_factory=set)  # symbols that are called sample means
    distributions: dict[Term, str] = field(default_factory=dict)  # each with its outcomes as written, if they are
    events: dict[Term, Term] = field(default_factory=dict)  # by their symbols, the latest last
    optima: dict[str, tuple[Term, ...]] = field(default_factory=dict)  # the facts that make each point one
    dimensions: dict[str, Term] = field(default_factory=dict)
    earlier: frozenset[object] = frozenset()  # all that held before the last sentence
    unsupposed: frozenset[object] | None = None  # and before the last supposition
    latest: tuple[str, tuple[Definition, ...], tuple[Term, ...]] = "", (), ()  # the last sentence, with what it said
    ended: set[Term] = field(default_factory=set)  # the ranges and values that were taken back
    supposed: set[Term] = field(default_factory=set)  # the ranges and values of the theorem being proved
    mentioned: set[Term] = field(default_factory=set)  # every range, whether it was taken or not
    passing: set[Term] = field(default_factory=set)  # those that were taken though nothing supposes them
    general: set[Term] = field(default_factory=set)  # the symbols for all of which the display is meant
    old_values: set[Term] = field(default_factory=set)  # equations of the prose that lie some sentences back
    varying: set[tuple[str, str]] = field(default_factory=set)  # a letter, and one that it is said to depend on
    doubts: list[Doubt] = field(default_factory=list)
    draws: Draws = field(default_factory=Draws)
    samples: dict[str, str] = field(default_factory=dict)  # S: the Z of S = (Z_1, ..., Z_n)
    wild: set[str] = field(default_factory=set)  # letters whose means or suprema may not exist
    vectors: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    nonlinear: set[str] = field(default_factory=set)  # operators that are written as though they were matrices
    special: set[str] = field(default_factory=set)  # letters of which more is said than their models know
    generic: set[str] = field(default_factory=set)  # constants that may change from line to line
    described: set[str] = field(default_factory=set)  # letters that the prose names without a relation
    introduced: set[str] = field(default_factory=set)  # as any function, vector or random variable
    borrowed: set[str] = field(default_factory=set)  # letters whose ranges were stated for an earlier display
    may_be_infinite: bool = False  # whether the text speaks of infinite sets or series
    is_constrained: bool = False  # whether it speaks of optimising within a set
    unasserted: str = ""  # the words that make the whole display a supposition or an approximation
    doubted: str = ""  # such words that are likelier about something else: they only stand in the way of an error
    required: str = ""  # the words that may make one of its relations a condition

    @property
    def held(self) -> frozenset[object]:
        return frozenset([*self.facts, *self.properties, *[eq(d.pattern, d.value) for d in self.definitions]])

    @property
    def revised(self) -> set[str]:
        """The letters of what was taken back."""
        return set(map(plain_letter, stems(*self.ended)))
