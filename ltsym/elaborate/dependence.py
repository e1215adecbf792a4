"""What varies with which draw, in a text whose declarations may not all have been read.

A symbol is taken to depend on a draw unless it also stands where nothing averages over that draw. A subscript
`x ∈ support(P)` of a written average draws x from P; one that is a law of outcomes is a measure.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ltsym.elaborate import meaning
from ltsym.elaborate.averages import hypothesised, unfixed
from ltsym.elaborate.conventions import PARAMETER_LETTERS, RANDOM_LETTERS, SIZE_LETTERS, rebuilt
from ltsym.elaborate.scope import MEASURE, OMEGA, Scope, as_function
from ltsym.elaborate.unsaid import outside_averages
from ltsym.elaborate.vectors import in_coordinates
from ltsym.terms.build import all_of, forall, member
from ltsym.terms.definedness import values_of
from ltsym.terms.sorts import AVERAGES, BINDERS, NUMBER, function
from ltsym.terms.tree import Term, node, occurrences, var, variables

Sources = frozenset[Term]  # draws, and the outcome


@dataclass
class Dependence:
    """One meaning for a step, its neighbours and its hypotheses."""

    scope: Scope
    letters: Mapping[Term, str]  # symbols with one letter vary together, and a symbol with none never does
    declared_random: tuple[Term, ...] = ()  # sequences; a random number is declared by its letter
    sources: dict[str, set[Term]] = field(default_factory=dict)
    laws: dict[Term, Term] = field(default_factory=dict)  # of each draw in a subscript, where it first stands
    symbols: dict[Term, Term] = field(default_factory=dict)  # each unknown that is meant: the one that was written

    def infer(self, terms: Sequence[Term], facts: Sequence[Term], numbers: Collection[str]) -> None:
        """The facts speak only for symbols that the terms lack. `numbers` are letters that are said to be numbers."""
        places = self._places(facts) | self._places(terms)
        averages = [t for term in (*terms, *facts) for t in occurrences(term, AVERAGES)]
        random = self._random_letters()
        random |= {name for x, name in self.letters.items() if x.sort == MEASURE.sort or x.sort[-1] == MEASURE.sort}
        for name, found in places.items():
            if name in random or name in RANDOM_LETTERS and name not in numbers:
                self.sources[name] = set().union(*found)
            elif name not in numbers:
                self.sources[name] = {x for place in found if not any(other < place for other in found) for x in place}
        for t in averages:
            for x, law in _draws(t):
                self.laws.setdefault(x, law)
                self.sources.setdefault(self.letters.get(x, ""), set()).update([x] if x in self.letters else [])
        for t in averages:  # no one averages a constant
            names, over = self._letters_of(t.args[0]), {x for x, _ in _draws(t)} or {OMEGA}
            is_drawn = any(x in over or self.scope.is_random(x) for x in t.args[0].free)
            if not is_drawn and not any(self.sources.get(name, set()) & over for name in names):
                for name in names.difference(numbers) or names:
                    self.sources.setdefault(name, set()).update(over)
        for fact in facts:
            self._share_draws(outside_averages(fact), random | RANDOM_LETTERS.difference(numbers), numbers)
        measures = {s.name: s for t in averages for s in t.args[1:] if s.op == "var" and s.sort == MEASURE.sort}
        fixed = {name: s for name, s in measures.items() if not self.sources.get(self.letters[s])}
        self.declared_random = tuple([x for x in self.scope.random if x.sort != NUMBER])
        self.scope = replace(self.scope, random=self.declared_random, measures=fixed)
        for term in (*terms, *facts):
            self._explicit(term, ())

    def _share_draws(self, fact: Term, random: set[str], numbers: Collection[str]) -> None:
        """Were Y fixed, then Y = X would make X constant, and so would X ≤ Y give E[X] ≤ Y."""
        if fact.op in ("forall", "implies", "and"):
            for part in fact.args if fact.op == "and" else fact.args[-1:]:
                self._share_draws(part, random, numbers)
            return
        tied = self._letters_of(fact) & random
        if fact.op == "eq" and not self._draws_in(fact.left):
            tied |= self._letters_of(fact.left).difference(numbers)
        for name in tied if (draws := self._draws_in(fact)) else ():
            self.sources.setdefault(name, set()).update(draws)

    def _draws_in(self, term: Term) -> set[Term]:
        sources = [x for name in self._letters_of(term) for x in self.sources.get(name, ())]
        return {*sources, *term.free.intersection(self.scope.laws)}

    def _random_letters(self) -> set[str]:
        return {self.letters.get(x, x.name) for x in [*self.scope.random, *self.scope.laws]}

    def _letters_of(self, term: Term) -> set[str]:
        return {self.letters[x] for x in term.free if x in self.letters}

    def _places(self, terms: Sequence[Term]) -> dict[str, list[Sources]]:
        """For each letter, what is averaged over unseen at each place where it stands."""
        found: dict[str, list[Sources]] = {}

        def visit(term: Term, around: Sources, bound: frozenset[Term]) -> None:
            if term in self.letters and term not in bound:
                found.setdefault(self.letters[term], []).append(around)
            elif term.op in AVERAGES:
                visit(term.args[0], around | self._unseen(term), bound)
                for subscript in term.args[1:]:
                    if subscript.sort == MEASURE.sort:
                        visit(subscript.args[0] if subscript.op == "apply" else subscript, around, bound)
            elif term.op in BINDERS:
                for limit in term.args[1:-1]:  # a count is fixed, unless it is said to be random
                    is_random = self._letters_of(limit) & self._random_letters() - SIZE_LETTERS
                    visit(limit, around if is_random else frozenset(), bound)
                visit(term.args[-1], around, bound | {term.args[0]})
            else:
                for arg in term.args:
                    visit(arg, around, bound)

        for term in terms:
            visit(term, frozenset(), frozenset())
        return found

    def _unseen(self, average: Term) -> Sources:
        """A small letter that is drawn is written wherever it matters, unless it is a parameter of a law."""
        draws, inside = [x for x, _ in _draws(average)], self._letters_of(average.args[0])
        names = {self.letters[x] for x in draws if x in self.letters}
        is_seen = all(name[0].islower() and name in inside for name in names)
        if is_seen and draws and not (names & PARAMETER_LETTERS and inside & RANDOM_LETTERS):
            return frozenset()
        return frozenset(draws or [OMEGA])

    def _explicit(self, term: Term, drawn: tuple[Term, ...]) -> Term:
        """With each symbol as a function of the draws on which it depends, and those draws bound. `drawn` are bound."""
        if term.op == "variance" and _draws(term):
            body, *subscripts = term.args
            term = node("mean", (body - node("mean", body, *subscripts)) ** 2, *subscripts)
        if draws := _draws(term):
            xs = tuple([x for x, _ in draws])
            result = self._explicit(term.args[0], (*drawn, *xs))
            for k, (x, law) in reversed(list(enumerate(draws))):
                result = node("E" if result.sort == NUMBER else "Pr", x, self._explicit(law, (*drawn, *xs[:k])), result)
            return result
        if term.op in BINDERS:
            x, domains = term.args[0], [self._explicit(domain, drawn) for domain in term.args[1:-1]]
            return node(term.op, x, *domains, self._explicit(term.args[-1], (*drawn, x)))
        symbol = term.args[0] if term.op == "apply" else term
        if symbol in self.declared_random:
            self.symbols[as_function(symbol)] = symbol
            return term
        if symbol not in self.letters or symbol in drawn or symbol in self.laws or symbol in self.scope.laws:
            return rebuilt(term, lambda part: self._explicit(part, drawn))
        name, args = self.letters[symbol], [self._explicit(arg, drawn) for arg in term.args[1:]]
        sources = self.sources.get(name, set())
        own = [x for x in variables(*sources) if x in drawn or x in self.scope.laws]
        is_the_draw = symbol.name == name and [(self.letters.get(x), x.sort) for x in own] == [(name, term.sort)]
        if is_the_draw and OMEGA not in sources:
            return own[0]
        sorts = [arg.sort for arg in (*args, *own)]
        new = var(symbol.name + "".join(x.name for x in own), function(*sorts, term.sort) if sorts else term.sort)
        if OMEGA in sources and new not in self.scope.random:
            self.scope = replace(self.scope, random=(*self.scope.random, new))
        self.symbols[as_function(new) if OMEGA in sources else new] = symbol
        return node("apply", new, *args, *own) if sorts else new

    def claim(self, term: Term) -> Term:
        """Its random variables are left free: see `declared`."""
        explicit = self._explicit(term, ())
        return meaning.formula(self.scope, explicit).meant

    def hypothesis(self, fact: Term) -> Term:
        """What is said of a random symbol holds whatever is drawn."""
        sources = [x for name in self._letters_of(outside_averages(fact)) for x in self.sources.get(name, ())]
        draws = [x for x in variables(*sources) if x in self.laws and x not in self.scope.laws]
        explicit = self._explicit(fact, tuple(draws))
        for x in reversed(draws):
            explicit = forall(x, values_of(self._explicit(self.laws[x], ())), explicit)
        meant = all_of(hypothesised(self.scope, meaning.unfolded(self.scope, explicit)))
        return in_coordinates(meant, self.scope.lengths)

    def declared(self, claim: Term) -> tuple[Term, ...]:
        """What the declarations say, and that the free draws of a meant claim are any that may occur."""
        return (*self.scope.hypotheses, *[member(x, values) for x, values in unfixed(self.scope, [claim])])


def _draws(term: Term) -> list[tuple[Term, Term]]:
    return [(s.args[0], s.args[1].args[0]) for s in term.args[1:] if s.op == "in"] if term.op in AVERAGES else []
