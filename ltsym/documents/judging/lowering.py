"""A step as it was read, to the terms that the elaborator takes as written. What they mean is decided there.

An atom becomes an unknown function of its letters, a bound function an argument of its own values, and a vector the
tuple of its coordinates.
"""

from collections.abc import Iterable, Sequence

from ltsym.documents.judging.subscripts import Bound, Subscripts
from ltsym.documents.prose.said import Said
from ltsym.elaborate.conventions import rebuilt
from ltsym.elaborate.dependence import Dependence
from ltsym.elaborate.vectors import DIMENSION
from ltsym.letters import FUNCTION_LETTERS
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    BOUND,
    EXPECTATION,
    INNER,
    NORM,
    PRODUCT,
    SET,
    VARIANCE,
    arguments,
    as_set,
    atom,
    head,
    is_integral,
    kind,
    stems,
)
from ltsym.syntax.layout import factors
from ltsym.terms.build import ONE, REALS, ZERO, absolute, gt, le, mul
from ltsym.terms.sorts import BINDERS, EVENT, NUMBER, VECTOR, law_of
from ltsym.terms.tree import Term, node, subterms, var

COORDINATE = "coordinate"
ANY_NORM = " "  # ends the name of a norm that is taken to obey the laws of one


class Lowering:
    """One translation for a step and its hypotheses, so that a symbol means the same in all of them."""

    def __init__(self, said: Said, numbers: frozenset[str], chain: Sequence[Term], facts: Sequence[Term]) -> None:
        self.said, self.numbers = said, numbers
        parts = [t for term in (*chain, *facts) for t in subterms(term)]
        binders = [t for t in parts if t.op in BINDERS]
        self.sets = {t.args[1] for t in binders}
        self.has_tuples = any(t.args[0].sort == VECTOR for t in binders)
        bound = {t.args[0].name for t in binders}
        members = {kind(t.args[0]) for t in parts if t.op == "in" and head(t.args[1])}
        self.elements = {kind(t) for t in parts if t.op == "apply"} & (bound | members)
        self.subscripts = Subscripts(said, parts)
        self.letters = self.subscripts.letters
        self.spelt: dict[Term, Term] = {}  # each written symbol: what it stands for
        self.functions = {head(t) for t in parts}
        self.meaning = self._elaborated(chain, facts)
        # An atom that no binder, draw or sum reaches into is one more unknown number.
        varying = bound | self.elements | {name for name, sources in self.meaning.sources.items() if sources}
        varying |= {*self.subscripts.families, *AVERAGES, NORM, INNER}
        moving = {t for t in parts if t.args and not head(t) or kind(t) in varying}
        self.functions = {head(t) for t in parts if any(moving.intersection(subterms(a)) for a in arguments(t))}
        self.functions |= {head(t) for t in parts if self.meaning.sources.get(self._letter(t))}
        self.functions |= {head(t) for n in self.subscripts.counts.values() for t in subterms(n)}
        self.spelt.clear()
        self.meaning = self._elaborated(chain, facts)

    def _elaborated(self, chain: Iterable[Term], facts: Iterable[Term]) -> Dependence:
        self._known: dict[tuple[object, ...], Term] = {}
        meaning = Dependence(self.subscripts.scope, self.letters)
        sides = [self.written(term, {}) for term in (*chain, *self.subscripts.counts.values())]
        meaning.infer(sides, [self.written(fact, {}) for fact in facts], self.numbers)
        return meaning

    @property
    def origins(self) -> dict[Term, Term]:
        """Each unknown of the meant terms: what it stands for."""
        fixed = {x: origin for x, origin in self.spelt.items() if x not in self.letters}
        return fixed | {x: self.spelt[symbol] for x, symbol in self.meaning.symbols.items() if symbol in self.spelt}

    def claim(self, term: Term) -> Term:
        return self.meaning.claim(self.written(term, {}))

    def fact(self, claim: Term) -> Term:
        return self.meaning.hypothesis(self.written(claim, {}))

    def written(self, term: Term, bound: Bound) -> Term:
        """Remembered, as the edits of a step share most of their parts."""
        if not term.free or term is DIMENSION:
            return term
        if (key := (term, *bound.items())) not in self._known:
            self._known[key] = self._written(term, bound)
        return self._known[key]

    def _written(self, term: Term, bound: Bound) -> Term:
        name = kind(term)
        if term.op == "sum":
            return self._summed(term, self.written(term.body, bound | {term.variable.name: term.variable}), bound)
        if term.op in BINDERS:
            x, domains = term.args[0], [self.written(domain, bound) for domain in term.args[1:-1]]
            body = self.written(term.args[-1], bound | {x.name: x})
            if term.op == "forall" and domains == [REALS]:  # every X_i is every one that there is
                counts = [n for z, n in self.subscripts.counts.items() if node("index", z, x) in subterms(body)]
                domains = [node("range", ONE, counts[0])] if counts else domains
            return Term(term.op, (x, *domains, body))
        if term.op == "abs" and head(term.args[0]) and as_set(term.args[0]) in self.sets:
            return node("card", self.written(as_set(term.args[0]), bound))
        if name == EXPECTATION and term.args and self._is_a_function(term.args[-1], bound):
            return self._noted(atom(head(term), [self.written(arg, bound) for arg in arguments(term)]), term, True)
        if name in AVERAGES:
            subscripts, inner = self.subscripts.written(term, bound, self.written)
            body = self.written(term.args[-1], inner)
            return node(
                "variance" if name == VARIANCE else "mean" if body.sort == NUMBER else "chance", body, *subscripts
            )
        if term.sort == EVENT and head(term):  # any event is that some variable is positive
            return gt(self._symbol(atom(head(term), arguments(term)), bound), 0)
        if term.op == "not" and head(term.operand):
            return le(self._symbol(atom(head(term.operand), arguments(term.operand)), bound), 0)
        if name in (NORM, INNER):
            return self._geometric(term, bound)
        return self._symbol(term, bound) if head(term) else rebuilt(term, lambda part: self.written(part, bound))

    def _is_a_function(self, term: Term, bound: Bound) -> bool:
        """The f of E[f] under a supremum over f. Nothing is known of its mean."""
        return term.op == "var" and bound.get(term.name) is term and term.name.removesuffix(BOUND) in FUNCTION_LETTERS

    def _summed(self, term: Term, body: Term, bound: Bound) -> Term:
        """Every σ-finite measure has a density with respect to some law, so an integral is a weighted mean."""
        x, domain, _ = term.args
        if not is_integral(term):
            return node("sum", x, self.written(domain, bound), body)
        args = [self.written(arg, bound) for arg in arguments(domain)]
        law = self._noted(atom(head(domain), args, law_of(NUMBER)), domain, is_fixed=True)
        density = atom(f"{head(domain)} density", [*args, x])
        return node("E", x, law, absolute(density) * body)

    def _letter(self, term: Term) -> str:
        """A sample goes by the letter of its members."""
        return self.said.samples.get(kind(term), kind(term))

    def _symbol(self, term: Term, bound: Bound) -> Term:
        name, symbol = head(term), kind(term)
        args = [self.written(arg, bound) for arg in arguments(term)]
        own, family = bound.get(symbol), self.subscripts.families.get(symbol)
        if term.op == "var" and own:
            return own if term.sort == NUMBER else atom("(set)", [own], term.sort)
        if args and (symbol in self.elements or own is var(symbol)):
            value = atom(f"({name[len(symbol) :]})", [self.written(var(symbol), bound), *args], term.sort)
            return self._noted(value, term, is_fixed=True)
        if family and term.sort == NUMBER and name == (f"{symbol}_{{#}}" if family.sort == VECTOR else symbol):
            self.spelt.setdefault(family, term)
            return node("index", family, *args) if args else family
        if args and name not in self.functions:
            return self._noted(var(f"{name}{[repr(arg) for arg in args]}", term.sort), term)
        return self._noted(atom(f"{name} set" if term.sort == SET else name, args, term.sort), term, symbol == PRODUCT)

    def _noted(self, written: Term, origin: Term, is_fixed: bool = False) -> Term:
        symbol = written.args[0] if written.op == "apply" else written
        self.spelt.setdefault(symbol, origin)
        if not is_fixed:
            self.letters[symbol] = self._letter(origin)
        return written

    def _geometric(self, term: Term, bound: Bound) -> Term:
        """A norm other than 1, 2 and infinity is only non-negative."""
        label = head(term)[1:]
        j = var(f"j{'′' * sum(kind(t) in (NORM, INNER) for t in subterms(term))}")
        if label in ("", "_{2}", "_{1}", "_{\\infty}") and not stems(term) & (self.said.matrices - {PRODUCT}):
            entries = [self._coordinate(vector, j, bound) for vector in arguments(term)]
            if kind(term) == INNER or label in ("", "_{2}"):
                return node("dot" if kind(term) == INNER else "norm", *[node("tuple", j, entry) for entry in entries])
            return node("sum" if label == "_{1}" else "sup", j, node("range", 1, DIMENSION), absolute(entries[0]))
        if label.endswith(ANY_NORM):  # it is the largest of some linear functions
            *letters, vector = arguments(term)
            ball = atom(f"dual ball{label}", [self.written(x, bound) for x in letters], SET)
            return node("sup", j, ball, absolute(self._coordinate(vector, j, bound)))
        value = self._noted(atom(head(term), [self.written(arg, bound) for arg in arguments(term)]), term, True)
        return absolute(value) if kind(term) == NORM else value

    def _coordinate(self, vector: Term, j: Term, bound: Bound) -> Term:
        def entry(part: Term) -> Term:
            return self._coordinate(part, j, bound)

        if vector.sort == VECTOR:
            return node("index", vector, j)
        if vector is ZERO or vector.op in ("add", "neg"):
            return rebuilt(vector, entry)
        if vector.op == "div":
            return entry(vector.args[0]) / self.written(vector.args[1], bound)
        if vector.op == "sum":
            x = vector.variable
            return self._summed(vector, self._coordinate(vector.body, j, bound | {x.name: x}), bound)
        if vector.op == "mul" and (chosen := self._vector_among(parts := factors(vector.args))) is not None:
            return mul(entry(part) if k == chosen else self.written(part, bound) for k, part in enumerate(parts))
        if self.has_tuples:  # the theory of vectors knows only these, and the models know only the others
            return node("index", atom("as a tuple", [self.written(vector, bound)], VECTOR), j)
        return atom(COORDINATE, [self.written(vector, bound), j])

    def _vector_among(self, parts: list[Term]) -> int | None:
        """Which factor of a product is the vector; None if another may be a matrix."""
        loose = [k for k, part in enumerate(parts) if kind(part) not in (NORM, INNER) and stems(part) - self.numbers]
        named = [k for k in loose if any(n in self.said.vectors or n.startswith("bf") for n in stems(parts[k]))]
        chosen = (named or loose or [len(parts) - 1])[-1]
        return None if any(kind(parts[k])[:1].isupper() for k in loose if k != chosen) else chosen
