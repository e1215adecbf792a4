"""A step as it was read, to a statement that the kernel can judge.

What notation leaves implicit is made explicit, in the most general way. A random symbol becomes a function of every
draw that it may depend on, a vector a function of its coordinate, and a bound function an argument of its own values.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from ltsym.documents.judging.rewriting import PRODUCT
from ltsym.documents.judging.subscripts import Item, items, law_name
from ltsym.documents.prose.setting import SIGNS, Setting
from ltsym.elaborate.conventions import PARAMETER_LETTERS, RANDOM_LETTERS, rebuilt
from ltsym.elaborate.vectors import DIMENSION
from ltsym.syntax.latex_in.atoms import (
    AVERAGES,
    EXPECTATION,
    INNER,
    NORM,
    PROBABILITY,
    SET,
    VARIANCE,
    arguments,
    as_set,
    atom,
    head,
    kind,
    outside_averages,
    stems,
)
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.syntax.layout import factors
from ltsym.terms.build import ZERO, absolute, forall, mul, sqrt
from ltsym.terms.definedness import values_of
from ltsym.terms.sorts import BINDERS, NUMBER, law_of, tuple_of
from ltsym.terms.tree import Term, node, subterms, var

COORDINATE = "coordinate"
_LAW = law_of(NUMBER)
_ELSE = "ω"  # the source of all randomness that has no name
_COPY = "°"  # marks a fresh draw of one member of a family


@dataclass
class Lowering:
    """One translation for a step and its hypotheses, so that a symbol means the same in all of them."""

    setting: Setting
    numbers: frozenset[str]
    chain: Sequence[Term]  # the sides that show which symbols are not random
    facts: Sequence[Term]
    origins: dict[Term, Term] = field(default_factory=dict)  # each variable of the result: what it stands for

    def __post_init__(self) -> None:
        parts = [t for term in (*self.chain, *self.facts) for t in subterms(term)]
        binders = [t for t in parts if t.op in BINDERS]
        self.sets = {t.args[1] for t in binders}
        bound = {t.args[0].name for t in binders}
        members = {kind(t.args[0]) for t in parts if t.op == "in" and head(t.args[1])}
        self.elements = {kind(t) for t in parts if t.op == "apply"} & (bound | members)
        self.spellings: dict[str, set[str]] = {}  # each letter that opens a subscript: the items that it opens
        self.laws: dict[str, set[str]] = {}  # and the laws that they give it
        for item in (item for t in parts if kind(t) in AVERAGES for item in items(t)):
            self.spellings.setdefault(item.letter, set()).add(item.spelling)
            self.laws.setdefault(self.setting.samples.get(item.letter, item.letter), set()).update(
                filter(None, [item.law])
            )
        self.sources: dict[str, set[str]] = {}  # each symbol: the sources of which it is a function
        self.occurrences: dict[str, list[frozenset[str]]] = {}
        self.averaged: list[tuple[frozenset[str], set[str]]] = []
        for term in self.chain:
            self._survey(term, frozenset())
        known = set(self.occurrences)
        chain_only = {name: list(seen) for name, seen in self.occurrences.items()}
        for fact in self.facts:
            self._survey(fact, frozenset())
        self.occurrences |= {name: chain_only[name] for name in known}
        self._assign_sources()
        # An atom that no binder, draw or sum reaches into is one more unknown number.
        varying = bound | {name for name, sources in self.sources.items() if sources} | self.elements
        varying |= self.spellings.keys() & self.setting.families.keys()
        moving = {t for t in parts if t.args and not head(t) or kind(t) in (*varying, *AVERAGES, NORM, INNER)}
        self.functions = {head(t) for t in parts if any(moving.intersection(subterms(a)) for a in arguments(t))}

    # Which symbol depends on which draw

    def _draws(self, average: Term) -> list[str]:
        """The sources that an expectation averages over. With no subscript, that is all but the explicit ones."""
        name, letters = head(average)[1:], arguments(average)[:-1]
        if not name:
            return [*sorted(self.setting.families.keys() & stems(average)), _ELSE]
        if "[" in name or not letters:
            return [name]
        return list(dict.fromkeys(self._source(item, average.args[-1]) for item in items(average))) or [name]

    def _source(self, item: Item, body: Term) -> str:
        """P_0 and P_1 are two sources, as are x_1 and x_2. Where a letter has one spelling, it names the source."""
        x, families = item.letter, self.setting.families
        if x in families and item.is_one_member:
            members = {arguments(t) for t in subterms(body) if kind(t) == x and t.op == "apply"}
            index = item.spelling.partition("_{")[2].partition("}")[0]
            if [" ".join(map(repr, member)) for member in members] != [index] or item.spelling.count("}") > 1:
                raise Unreadable("an expectation over one of several independent variables is not read")
        if x in families:
            return x + _COPY if var(x) in body.free else x
        return (
            item.spelling
            if len(self.spellings.get(x, ())) > 1 and not item.is_plain
            else self.setting.samples.get(x, x)
        )

    def _survey(self, term: Term, scope: frozenset[str]) -> None:
        if kind(term) in AVERAGES:
            draws, body = self._draws(term), term.args[-1]
            is_explicit = head(term) != kind(term) and all(
                x[0].islower() and x in stems(body) or x.endswith(_COPY) for x in draws
            )
            if stems(body) & RANDOM_LETTERS and any(x.letter in PARAMETER_LETTERS and not x.law for x in items(term)):
                is_explicit = False
            hidden = frozenset(() if is_explicit else draws if head(term) != kind(term) else [_ELSE])
            self.averaged += [(frozenset(draws), stems(body) - set(AVERAGES))] * (not draws[0].endswith(_COPY))
            self._survey(body, scope | hidden)
            return
        if head(term):
            self.occurrences.setdefault(kind(term), []).append(scope)
        if term.op in BINDERS:
            before = self.occurrences.pop(term.args[0].name, None)
            self._survey(term.args[-1], scope)
            self.occurrences.pop(term.args[0].name, None)
            self.occurrences |= {term.args[0].name: before} if before else {}
            for limit in term.args[1:-1]:
                self._survey(limit, frozenset())
        else:
            for part in arguments(term) if term.op == "apply" else term.args:
                self._survey(part, scope)

    def _assign_sources(self) -> None:
        """A symbol depends on a draw unless it also stands where nothing averages over that draw."""
        setting = self.setting
        drawn = {source for draws, _ in self.averaged for source in draws}
        self.drawn = drawn & self.occurrences.keys()
        self.measures = drawn - {_ELSE, *self.occurrences, *setting.families}
        for name, scopes in self.occurrences.items():
            if name in drawn and (name in setting.families or name not in setting.samples.values()):
                self.sources[name] = {name} | (_least(scopes) if name not in setting.families else set())
            elif name in drawn:
                self.sources[name] = {name}
            elif name in setting.random or name in RANDOM_LETTERS and name not in self.numbers:
                self.sources[name] = set().union(*scopes)
            elif name not in self.numbers and name not in (NORM, INNER, PRODUCT):
                self.sources[name] = _least(scopes)
            if spelt := self.spellings.get(name, set()) & drawn - {name}:
                self.sources.setdefault(name, set()).update(spelt)
        for draws, names in self.averaged:  # no one averages a constant
            if not any(self.sources.get(name, set()) & draws for name in names):
                for name in names - {NORM, INNER, PRODUCT} - (self.numbers if names - self.numbers else set()):
                    self.sources.setdefault(name, set()).update(draws - setting.families.keys())
        for name, sources in self.sources.items():
            if _ELSE in sources and name not in setting.families:
                sources |= setting.families.keys() & drawn

    def _draw(self, source: str, average: Term, scope: dict[str, Term], bound: frozenset[str]) -> tuple[Term, Term]:
        """The variable of a source, and its law, which varies with those letters of the subscript that vary."""
        name, letters, listed = head(average)[1:], arguments(average)[:-1], items(average)
        own = next((item for item in listed if self._source(item, average.args[-1]) == source), None)
        if source.removesuffix(_COPY) in self.setting.families:
            return self._of_a_family(source, own.law if own else "")
        drawn = {source, *[item.letter for item in listed if item.law or item.is_plain and item.letter in self.drawn]}
        outer = {x: draw for x, draw in scope.items() if x not in drawn}
        others = {
            x: self.number(x, outer, bound) for x in letters if kind(x) not in drawn or kind(x) == source in bound
        }
        varies = any(kind(x) in bound or kind(x) in outer for x in others)
        # The x and y of E_{x,y} have a joint law, unless each is given one of its own.
        before = listed[: listed.index(own)] if own else []
        joint = [x.letter for x in before if own and (x.letter in own.law or not (x.law and own.law))]
        given = [scope[x] for x in joint if x in scope and x not in self.setting.families]
        if name == "_{#\\sim#}" and not varies:
            return var(f"~{source}"), var(f"law {kind(letters[1])}", _LAW)
        if varies or given or "\\sim" in name or "[" in name or "^" in name:
            return var(f"~{source}"), atom(f"law {source}{name}", [*others.values(), *given], _LAW)
        return var(f"~{source}"), var(f"law {source}", _LAW)

    def _of_a_family(self, source: str, named: str = "") -> tuple[Term, Term]:
        """The law `named` in a subscript is the family's own, unless that has another name."""
        member = source.removesuffix(_COPY)
        family = self.setting.families[member]
        law = law_name(family.law) if family.law != SIGNS else ""
        is_unnamed = law in ("", member.rstrip("'")) and len(self.laws.get(member, ())) < 2
        if named and not is_unnamed:
            law = named
        one = node("signs") if family.law == SIGNS and not law else var(f"law {law or source}", _LAW)
        if family.count is not None and f"{source}_{{#}}" in self.functions:
            return var(f"~{source}", tuple_of(NUMBER)), node("iid", one, self.number(family.count))
        return var(f"~{source}"), one

    # The translation

    def fact(self, claim: Term) -> Term:
        """What is said of a random symbol holds almost surely."""
        outside = outside_averages(claim)
        sources = sorted({source for name in outside for source in self.sources.get(name, ())})
        draws = {
            x: self._of_a_family(x) if x in self.setting.families else (var(f"~{x}"), var(f"law {x}", _LAW))
            for x in sources
        }
        lowered = self.number(claim, {source: x for source, (x, _) in draws.items()})
        for x, law in reversed(draws.values()):
            lowered = forall(x, values_of(law), lowered)
        return lowered

    def number(self, term: Term, scope: dict[str, Term] | None = None, bound: frozenset[str] = frozenset()) -> Term:
        scope = scope or {}
        name = kind(term)
        if term.op in BINDERS:
            x, inner = term.args[0], bound | {term.args[0].name}
            domains = [self.number(domain, scope, bound) for domain in term.args[1:-1]]
            return Term(term.op, (x, *domains, self.number(term.args[-1], scope, inner)))
        if term.op == "abs" and head(term.args[0]) and as_set(term.args[0]) in self.sets:
            return node("card", self.number(as_set(term.args[0]), scope, bound))
        if name in AVERAGES:
            return self._average(term, scope, bound)
        if name in (NORM, INNER):
            return self._geometric(term, scope, bound)
        if not head(term):
            return rebuilt(term, lambda part: self.number(part, scope, bound))
        return self._symbol(term, scope, bound)

    def _symbol(self, term: Term, scope: dict[str, Term], bound: frozenset[str]) -> Term:
        name, symbol = head(term), kind(term)
        args = [self.number(arg, scope, bound) for arg in arguments(term)]
        if term.op == "var" and symbol in bound:
            return term if term.sort == NUMBER else atom("(set)", [var(symbol)], term.sort)
        if term.op == "var" and symbol + _COPY in scope:
            return scope[symbol + _COPY]
        if args and (symbol in self.elements or symbol in bound):
            name, args = f"({name[len(symbol) :]})", [self.number(var(symbol), scope, bound), *args]
            return self._noted(atom(name, args, term.sort), term)
        draws = [scope[source] for source in sorted(self.sources.get(symbol, ())) if source in scope]
        own, family = scope.get(symbol), self.setting.families.get(symbol)
        if symbol in self.drawn:  # a measure that is named further in than its own draw gives it a new law
            inner = [scope[x] for x in takewhile(symbol.__ne__, reversed(scope)) if x in self.measures]
            own, draws = (None, list(dict.fromkeys([*draws, *inner]))) if inner else (own, draws)
        if own is not None and own.sort != NUMBER and name == f"{symbol}_{{#}}" and family:
            member = node("index", own, args[0])
            return member if family.law else self._noted(atom(f"{name}~", [args[0], member]), term)
        if own is not None and own.sort == term.sort == NUMBER and not args and draws == [own]:
            return own
        if not draws and args and name not in self.functions:
            return self._noted(var(f"{name}{[repr(arg) for arg in args]}", term.sort), term)
        marks = "".join(x.name for x in draws) + " set" * (term.sort == SET)
        return self._noted(atom(name + marks, [*args, *draws], term.sort), term)

    def _noted(self, lowered: Term, origin: Term) -> Term:
        self.origins.setdefault(lowered.args[0] if lowered.op == "apply" else lowered, origin)
        return lowered

    def _average(self, term: Term, scope: dict[str, Term], bound: frozenset[str]) -> Term:
        body = term.args[-1]
        if kind(term) == VARIANCE:
            name, letters = EXPECTATION + head(term)[1:], arguments(term)[:-1]
            return self.number(atom(name, [*letters, (body - atom(name, [*letters, body])) ** 2]), scope, bound)
        sources = self._draws(term)
        if sources[-1] == _ELSE:
            sources = sorted(
                {s for name in stems(body) for s in self.sources.get(name, ())} & {*self.setting.families, _ELSE}
            )
        draws: dict[str, tuple[Term, Term]] = {}
        for source in sources or [_ELSE]:
            draws[source] = self._draw(source, term, scope, bound)
            scope = scope | {source: draws[source][0]}
        result = self.number(body, scope, bound)
        for x, law in reversed(draws.values()):
            result = node("Pr" if kind(term) == PROBABILITY and result.sort != NUMBER else "E", x, law, result)
        return result

    def _geometric(self, term: Term, scope: dict[str, Term], bound: frozenset[str]) -> Term:
        """The norms 1, 2 and infinity, and the inner product, in coordinates. Any other norm is only non-negative."""
        label = head(term)[1:]
        j = var(f"j{'′' * sum(kind(t) in (NORM, INNER) for t in subterms(term))}")
        span = node("range", 1, DIMENSION)
        if label in ("", "_{2}", "_{1}", "_{\\infty}") and not stems(term) & (self.setting.matrices - {PRODUCT}):
            first, *second = (self._coordinate(vector, j, scope, bound) for vector in arguments(term))
            if second:
                return node("sum", j, span, first * second[0])
            if label in ("", "_{2}"):
                return sqrt(node("sum", j, span, first**2))
            return node("sum" if label == "_{1}" else "sup", j, span, absolute(first))
        args = [self.number(arg, scope, bound) for arg in arguments(term)]
        value = self._noted(atom(head(term), args), term)
        return absolute(value) if kind(term) == NORM else value

    def _coordinate(self, vector: Term, j: Term, scope: dict[str, Term], bound: frozenset[str]) -> Term:
        def entry(part: Term) -> Term:
            return self._coordinate(part, j, scope, bound)

        if vector is ZERO or vector.op in ("add", "neg"):
            return rebuilt(vector, entry)
        if vector.op == "div":
            return entry(vector.args[0]) / self.number(vector.args[1], scope, bound)
        if vector.op == "sum":
            x, domain, body = vector.args
            return node("sum", x, self.number(domain, scope, bound), self._coordinate(body, j, scope, bound | {x.name}))
        if vector.op == "mul" and (chosen := self._vector_among(parts := factors(vector.args))) is not None:
            return mul(entry(part) if k == chosen else self.number(part, scope, bound) for k, part in enumerate(parts))
        return atom(COORDINATE, [self.number(vector, scope, bound), j])

    def _vector_among(self, parts: list[Term]) -> int | None:
        """Which factor of a product is the vector; None if another may be a matrix."""
        loose = [k for k, part in enumerate(parts) if kind(part) not in (NORM, INNER) and stems(part) - self.numbers]
        named = [k for k in loose if any(n in self.setting.vectors or n.startswith("bf") for n in stems(parts[k]))]
        chosen = (named or loose or [len(parts) - 1])[-1]
        return None if any(kind(parts[k])[:1].isupper() for k in loose if k != chosen) else chosen


def _least(scopes: list[frozenset[str]]) -> set[str]:
    """The sources of those scopes that hold no other."""
    return {source for scope in scopes if not any(other < scope for other in scopes) for source in scope}
