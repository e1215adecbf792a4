"""Proved statements, and their instances."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from ltsym.kernel.goals import Goal, Step
from ltsym.search.operators.forms import ground, oriented, replaced
from ltsym.search.operators.matching import match
from ltsym.search.operators.steps import Known, Prover, apply, ready
from ltsym.terms.build import ONE, conjuncts
from ltsym.terms.errors import InputError
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import BINDERS, HYPOTHESIS, POINT, Sort
from ltsym.terms.substitution import body_at, fresh, substitute
from ltsym.terms.tree import Term, node, subterms, var, variables

Sorts = Mapping[Sort, Sort]  # what the two abstract sorts stand for
Values = dict[Term, Term]


def unify(general: Sort, special: Sort, sorts: dict[Sort, Sort]) -> bool:
    if general in (POINT, HYPOTHESIS):
        return sorts.setdefault(general, special) == special
    if isinstance(general, str) or isinstance(special, str) or len(general) != len(special):
        return general == special
    return all(unify(a, b, sorts) for a, b in zip(general, special, strict=True))


def resorted(sort: Sort, sorts: Sorts) -> Sort:
    return sorts.get(sort, sort) if isinstance(sort, str) else tuple(resorted(part, sorts) for part in sort)


def retyped(thing: Step, sorts: Sorts) -> Step:
    """The same proof about other sorts. The kernel has no such rule: it replays the copy."""
    terms: Values = {}
    steps: dict[Step, Step] = {}

    def term(t: Term) -> Term:
        if t not in terms:
            args = tuple(map(term, t.args))
            terms[t] = var(t.name, resorted(t.sort, sorts)) if t.op == "var" else Term(t.op, args, t.data)
        return terms[t]

    def step(s: Step) -> Step:
        if s not in steps:
            args, premises = tuple(map(term, s.args)), tuple(map(step, s.premises))
            steps[s] = s if (args, premises) == (s.args, s.premises) else Step(s.rule, args, premises, s.note)
        return steps[s]

    return step(thing)


@dataclass(frozen=True, eq=False)
class Lemma:
    """A statement for all values of its variables, with its proof from those hypotheses alone."""

    name: str
    hypotheses: Term
    conclusion: Term
    proof: Step
    _copies: dict[frozenset[tuple[Sort, Sort]], Step] = field(default_factory=dict)

    @property
    def variables(self) -> list[Term]:
        return variables(self.conclusion, self.hypotheses)

    def over(self, sorts: Sorts) -> Step:
        """Its use about other sorts, as far as that does not depend on the values: a step with one premise."""
        key = frozenset((old, new) for old, new in sorts.items() if old != new)
        if key not in self._copies:
            whole = Step("lemma", (self.hypotheses, self.conclusion), (self.proof,))
            self._copies[key] = retyped(whole, sorts) if key else whole
        return self._copies[key]

    def sorts_of(self, proof: Step) -> Sorts:
        """Those for which `over` gave this proof."""
        return next(dict(key) for key, whole in self._copies.items() if whole.premises[0] is proof)

    def instance(self, goal: Goal, values: Values, side: Prover) -> Known | None:
        sorts: dict[Sort, Sort] = {}
        if not all(unify(x.sort, value.sort, sorts) for x, value in values.items()):
            return None
        general = self.over(sorts)
        typed = {x: value for old, value in values.items() if (x := var(old.name, value.sort)) is not value}
        claim = substitute(general.args[1], typed)
        args = [*general.args, *[part for pair in typed.items() for part in pair]]
        step = apply(goal.to(claim), "lemma", args, ready(general.premises[0]), side, note=f"{{{self.name}}}")
        return Known(claim, step) if step else None


@dataclass(frozen=True, eq=False)
class Hint:
    """A lemma that the author named. `values` reads those that the author gave, once their variables are in scope."""

    lemma: Lemma
    values: Callable[[Mapping[str, Term]], Values]

    def guesses(self, goal: Goal) -> Iterator[Values]:
        """Values from the places that the lemma fits; a variable left over keeps its name."""
        scope = {x.name: x for x in variables(*goal.context.hypotheses, goal.claim)}
        try:
            chosen = self.values(scope)
        except InputError:
            return
        wild = self.lemma.variables
        patterns = [t for part in conjuncts(self.lemma.conclusion) for t in ground(part) if t.op in BINDERS]
        pairs = [(self.lemma.conclusion, goal.claim)] + [(p, t) for p in patterns for t in ground(goal.claim)]
        matches = [found for pair in pairs if (found := match(*pair, wild))]
        named = {x: scope[x.name] for x in wild if x.name in scope}
        options = [{**named, **found, **chosen} for found in ([{}, *matches] if chosen else [*matches, {}])]
        for position, values in enumerate(options):
            if values not in options[:position] and len(whole := self._with_ranges(goal, values)) == len(wild):
                yield whole

    def _with_ranges(self, goal: Goal, values: Values) -> Values:
        """The a and b of a hypothesis "always a <= X <= b", from what is known of the X in hand."""
        found = dict(values)
        surely = [h for h in conjuncts(self.lemma.hypotheses) if h.op == "forall" and h.args[1].op == "support"]
        for h, part in [(s, p) for s in surely for p in conjuncts(s.args[2]) if p.op == "le"]:
            for side, (end, inner) in enumerate([part.args, part.args[::-1]]):
                f = values.get(inner.args[0]) if inner.op == "apply" else None
                if f and end.op == "var" and (bound := _end(goal, f, values.get(h.args[1].args[0]), side)):
                    found.setdefault(end, bound)
        return found


def _end(goal: Goal, f: Term, law: Term | None, side: int) -> Term | None:
    """A likely lower (side 0) or upper bound on a function of a draw, taking it to rise with what is bounded."""
    x = fresh(var("x", f.sort[1]), [f])
    body = body_at(f, x) if f.op == "lambda" else node("apply", f, x)
    if law is not None and law.op == "signs":
        return node(("min", "max")[side], *[substitute(body, {x: sign}) for sign in (-ONE, ONE)])
    for known in [t for h in goal.context.hypotheses for t in subterms(h) if t.op in ("le", "ge")]:
        bound, quantity = oriented(known).args[:: 1 - 2 * side]
        heads = {t for t in quantity.free if t.sort[0] == "function"} or quantity.free
        parts = [t for t in ground(body) if x in t.free and t.op == quantity.op and (heads <= t.free or t is x)]
        if parts and not has_operators(bound) and x not in (value := replaced(body, {parts[0]: bound})).free:
            return value
    return None
