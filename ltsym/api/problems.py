"""What every command on scalars is given: bounds, hypotheses and values, read at once and with compounds frozen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from inspect import signature
from numbers import Real
from typing import Any, TypeVar, cast

from ltsym.algebra.linearity import of_equal_terms, taken_out
from ltsym.api.catalogue import composed_entries, read_call
from ltsym.api.inputs import Caller, read_pairs, read_variable, resolved_values
from ltsym.derive.as_typed import AsTyped
from ltsym.derive.bounds import Bound, Held, check_values, is_count
from ltsym.derive.held import held
from ltsym.elaborate.compounds import Compounds, compounds_in, is_abstract
from ltsym.elaborate.entries import for_compounds
from ltsym.elaborate.reading import listed, read
from ltsym.render.notation import synonyms
from ltsym.syntax.layout import is_chain
from ltsym.syntax.text import to_text
from ltsym.terms.build import conjuncts, eq
from ltsym.terms.clock import USUAL_SECONDS, planning, watching
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import alike, substitute
from ltsym.terms.tree import Term, variables
from ltsym.theorems.entry import Entry

R = TypeVar("R", bound=AsTyped)
C = TypeVar("C", bound=Callable[..., AsTyped])


@dataclass(frozen=True)
class Arguments:
    """A call's formulas as they were written. One name is one thing in all of them."""

    entries: Sequence[Entry]
    given: Sequence[Term]
    at: Sequence[tuple[Term, Term]]
    others: Sequence[Any]  # terms, and None for what was left out
    symbols: Mapping[str, Any]

    @classmethod
    def read(cls, bounds: Sequence[Any], given: Any, at: Any, *others: Any) -> "Arguments":
        caller = Caller.of(*bounds, given, at, *others)
        bounds, at, given, *rest = read_call(bounds, at, listed(given), *others)
        return cls.of(bounds, given, at, rest, caller)

    @classmethod
    def of(cls, bounds: Sequence[Any], given: Any, at: Any, others: Sequence[Any], caller: Caller) -> "Arguments":
        """From formulas that have been read."""
        entries, at = composed_entries(bounds, at)
        spelling = synonyms(variables(*[entry.bound.formula for entry in entries]))
        stated = [substitute(hypothesis, spelling) for hypothesis in caller.given(given)]
        return cls(entries, stated, read_pairs(at), others, caller.symbols)

    def problem(self, *beside: Term, unknown: Term | None = None) -> "Problem":
        """`beside` are further numbers, such as a target. The `unknown` is taken out of sums and expectations."""
        return _frozen(self, [entry.bound for entry in self.entries], beside, unknown)


@dataclass(frozen=True)
class Problem:
    """All in scalars: a variable stands for each compound."""

    named: tuple[Bound, ...]  # without the values; each with its own hypotheses, the caller's and the compounds' signs
    stated: tuple[Term, ...]  # the caller's hypotheses alone
    beside: tuple[Term, ...]
    at: Mapping[Term, Term]
    symbols: Mapping[str, Any]
    compounds: Compounds
    signs: tuple[Term, ...] = ()
    identities: tuple[Term, ...] = ()

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        """With the values put in."""
        for bound in self.named:
            check_values(replace(bound, name=bound.name or "the formula"), self.at)
        return tuple([replace(bound.at(self.at), given=left(bound.given, self.at)) for bound in self.named])

    @property
    def formulas(self) -> list[Term]:
        return [bound.formula for bound in self.bounds]

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(h for bound in self.bounds for h in bound.given))

    def letter(self, name: Any, among: Iterable[Term]) -> Term:
        """The variable with this name, or that stands for this compound."""
        if is_abstract(typed := self.compounds.frozen(read(name))):
            raise InputError(f"{to_text(typed)} is not a number that occurs in the formula")
        return read_variable(typed, among)

    def variable(self, name: Any, terms: Iterable[Term], counting: bool = False) -> Term:
        """The one to choose, vary or solve for. No compound may depend on it, unless it is `counting` examples."""
        known = variables(*[substitute(term, self.at) for term in terms], *terms)
        inside = [(self.compounds.thawed(v), v) for v in known if v in self.compounds.meanings]
        x = self.letter(name, [*known, *variables(*[compound for compound, _ in inside])])
        given = [h for bound in self.named for h in bound.given]
        for compound, v in inside:
            if x in compound.free and v not in self.at and not (counting and x in known and is_count(x, given)):
                raise InputError(
                    f"{to_text(compound)} depends on {x.name} in a way that is not known; "
                    f"give it as a formula in {x.name}, as in --at {v.name}=..."
                )
        for hypothesis in self.compounds.unused:
            if x in hypothesis.free and not (counting and is_count(x, given)):
                raise InputError(f"the hypothesis {to_text(hypothesis)} cannot be solved for {x.name}")
        return x

    def held(self, x: Term, target: Term | None = None) -> tuple[Held, ...]:
        """The quantities that depend on x, and are held still while it moves."""
        found = [h for bound in self.named for h in held(bound, self.at, x, self.compounds, target)]
        return tuple(dict.fromkeys(found))

    def as_typed(self, result: R, held: Iterable[Held] = ()) -> R:
        return replace(
            result,
            symbols=self.symbols,
            compounds=self.compounds.at(self.at),
            held=tuple(held),
            identities=self.identities,
        )


def _frozen(call: Arguments, bounds: Sequence[Bound], beside: Sequence[Term], unknown: Term | None) -> Problem:
    typed = [c for term in (*[b.formula for b in bounds], *beside) for c in compounds_in(term) if unknown in c.free]
    moving = [c for c in typed if not any(alike(c, key) for key, _ in call.at)]
    linear = {c: found for c in moving if unknown and (found := taken_out(c, unknown))}
    forms = {c: form for c, (form, _) in linear.items()}
    needs = [h for _, needed in linear.values() for h in needed if h.free]
    bounds = [replace(b, formula=substitute(b.formula, forms), given=(*b.given, *call.given, *needs)) for b in bounds]
    beside = [substitute(term, forms) for term in beside]

    given = list(dict.fromkeys(h for bound in bounds for h in bound.given))
    terms = [*[bound.formula for bound in bounds], *beside, *given]
    pairs = for_compounds(call.at, terms)
    for i, (key, value) in enumerate(pairs):
        if is_abstract(key) and (closed := of_equal_terms(value)) and value.args[1].free:
            pairs[i], counts = (key, closed[0]), [h for h in closed[1] if h.free]
            bounds = [replace(b, given=(*b.given, *counts)) if key.free <= b.formula.free else b for b in bounds]
    compounds = Compounds.of([*terms, *[value for _, value in pairs]], given)
    frozen = compounds.frozen
    with compounds.in_messages():
        known = [x for x in variables(*terms, *map(frozen, terms), *compounds.meanings.values()) if x.sort == NUMBER]
        values = resolved_values([(frozen(key), frozen(value)) for key, value in pairs], known)
    # A compound that is given as a formula has the sign of that formula.
    signs = [h for h in compounds.signs(given) if not any(x in values and values[x].free for x in h.free)]

    def scalar(bound: Bound) -> Bound:
        own = [frozen(bound.formula), *map(frozen, beside), *compounds.hypotheses(bound.given)]
        present = set(variables(*own, *[substitute(term, values) for term in own]))
        hypotheses = (*compounds.hypotheses(bound.given), *[h for h in signs if h.free <= present])
        return replace(
            bound, formula=own[0], given=tuple(dict.fromkeys(hypotheses)), varying=tuple(map(frozen, bound.varying))
        )

    return Problem(
        tuple(map(scalar, bounds)),
        left(compounds.hypotheses(call.given), values),
        tuple(map(frozen, beside)),
        values,
        call.symbols,
        compounds,
        tuple(signs),
        tuple([eq(c, form) for c, form in forms.items()]),
    )


def left(hypotheses: Sequence[Term], values: Mapping[Term, Term]) -> tuple[Term, ...]:
    """Without the parts that the values have settled."""
    valued = [substitute(h, values) for h in separate(hypotheses)]
    parts = [[part for part in conjuncts(h) if part.free] for h in valued]
    return tuple(
        dict.fromkeys(k for h, rest in zip(valued, parts, strict=True) for k in ([h] if rest == conjuncts(h) else rest))
    )


def separate(hypotheses: Sequence[Term]) -> tuple[Term, ...]:
    """ "a > 0, 0 < b < 1" as two hypotheses."""
    return tuple([p for h in hypotheses for p in (separate(h.args) if h.op == "and" and not is_chain(h) else [h])])


def limited(command: C) -> C:
    """For a command with a `timeout`. A long one allows more work. A short one only stops it, which is said."""
    parameters = signature(command)

    @wraps(command)
    def run(*args: Any, **options: Any) -> Any:
        call = parameters.bind(*args, **options)
        timeout = call.arguments["timeout"] = _seconds(call.arguments.get("timeout", USUAL_SECONDS))
        with watching() as watch, planning(max(timeout, USUAL_SECONDS)):
            result = command(**call.arguments)
        return replace(result, stopped=True) if watch.ran_out else result

    return cast(C, run)


def _seconds(timeout: Any) -> float:
    if not isinstance(timeout, Real) or not float(timeout) > 0:
        raise InputError(f"the time limit is a positive number of seconds, not {timeout!r}")
    return float(timeout)
