"""The three answers of an inversion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ltsym.derive import kl_inverse
from ltsym.derive.as_typed import AsTyped
from ltsym.derive.bounds import Bound, Values, check_values, is_count, require_values
from ltsym.derive.inversion.forms import Form
from ltsym.derive.inversion.least import Least, NeverReached, least
from ltsym.derive.inversion.solutions import Solutions, solutions
from ltsym.kernel.replay import Certificate
from ltsym.kernel.serial import dumps
from ltsym.render.exposition import Block
from ltsym.terms.build import all_of, conjuncts, le
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term


@dataclass(frozen=True, repr=False)
class Inversion(AsTyped):
    """The forms are looked for when one is first asked for, as a least integer alone takes far less time."""

    goal: Term  # bound <= target
    hypotheses: tuple[Term, ...]
    x: Term
    at: Values  # numbers for all the other variables, or nothing
    timeout: float
    counted: bool = False  # whether a least integer was looked for
    first: Least | None = None

    @cached_property
    def _solutions(self) -> Solutions:
        with self.compounds.in_messages():
            return solutions(self.goal, self.hypotheses, self.x, self.at, self.timeout)

    @property
    def out_of_time(self) -> bool:
        return self.stopped or self._solutions.out_of_time

    @property
    def exact_form(self) -> Form | None:
        return self._solutions.exact

    @property
    def sufficient_form(self) -> Form | None:
        return self._solutions.sufficient

    @property
    def _forms(self) -> list[Form]:
        return [form for form in (self.exact_form, self.sufficient_form) if form]

    @property
    def conditions(self) -> list[Term]:
        """Under these both forms hold."""
        return list(dict.fromkeys([h for form in self._forms for h in form.given] or self.hypotheses))

    @property
    def least(self) -> int | None:
        """From this integer on the hypotheses hold, and the bound is real and at most the target."""
        return self.first.value if self.first else None

    @property
    def exact(self) -> Any:
        """As SymPy. Under `given`, the target is met exactly when the unknown stands in `relation` to it."""
        return self._sympy(self.exact_form.value) if self.exact_form else None

    @property
    def sufficient(self) -> Any:
        """Elementary, as SymPy. Under `given`, the target is met if the unknown stands in `relation` to it."""
        return self._sympy(self.sufficient_form.value) if self.sufficient_form else None

    @property
    def relation(self) -> str | None:
        """Whether the forms bound the unknown from below (">=") or from above ("<=")."""
        return {"ge": ">=", "le": "<="}[self._forms[0].solution.op] if self._forms else None

    @property
    def given(self) -> list[Any]:
        return list(self._relations(self.conditions))

    @property
    def statement(self) -> Any:
        """What is proved of the forms, with its hypotheses, as SymPy; None if there is no proved form."""
        from ltsym.syntax.bridge import statement  # SymPy is slow to load

        claims = dict.fromkeys(form.certificate.claim for form in self._forms if form.status == "proved")
        claim = self.compounds.thawed(all_of(claims))
        return statement(claim, self._given(self.conditions), self.symbols) if claims else None

    @property
    def statuses(self) -> dict[str, str]:
        """Of each answer that is given, or was looked for at the values."""
        forms = {"exact": self.exact_form, "sufficient": self.sufficient_form}
        found = {name: form.status for name, form in forms.items() if form}
        return found | ({"least": "proved" if self.first else "undecided"} if self.counted else {})

    @property
    def status(self) -> str:
        return "proved" if set(self.statuses.values()) == {"proved"} else "undecided"

    @property
    def certificates(self) -> dict[str, str]:
        """For `ltsym.verify`: of "exact", "sufficient", "least", and that the integer "before" the least fails."""
        found: dict[str, Certificate | None] = {
            "exact": self.exact_form.certificate if self.exact_form else None,
            "sufficient": self.sufficient_form.certificate if self.sufficient_form else None,
            "least": self.first.certificate if self.first else None,
            "before": self.first.before if self.first else None,
        }
        return {name: dumps(self._instance(certificate)) for name, certificate in found.items() if certificate}

    def blocks(self) -> Sequence[Block]:
        from ltsym.derive.inversion.exposition import told

        return told(self.goal, self.x, self.at, self._solutions, self.first, self.counted)

    def answers(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "statuses": self.statuses,
            "inequality": self.goal,
            "solve_for": self.x,
            "given": self.conditions,
            "relation": self.relation,
            "exact": self.exact_form and self.exact_form.value,
            "sufficient": self.sufficient_form and self.sufficient_form.value,
            "at": self.at,
            "least": self.least,
        }


def invert(bound: Bound, target: Term, x: Term, at: Values | None = None, timeout: float = 10) -> Inversion:
    """Values that are formulas go into the bound. So do numbers, unless there is one for every other variable."""
    at = at or {}
    bound, target = kl_inverse.unfolded(bound, target)
    if x in at:
        raise InputError(f"{x.name} is solved for, so it cannot be given a value")
    if target.free and not substitute(target, at).free:
        require_values([bound.formula], at, but=x)
    check_values(bound, at, target)
    limits = [part for h in bound.given for part in conjuncts(h) if x in part.free]
    complete = substitute(all_of([le(bound.formula, target), *limits]), at).free <= {x}
    numbers = {v: value for v, value in at.items() if complete and not value.free}
    inserted = {v: value for v, value in at.items() if v not in numbers}
    bound, target = bound.at(inserted), substitute(target, inserted)
    if x not in bound.formula.free | target.free:
        raise InputError(f"the bound does not depend on {x.name}")
    hypotheses = tuple([part for h in bound.given for part in ([h] if _all_open(h) else conjuncts(h)) if part.free])
    inversion = Inversion(le(bound.formula, target), hypotheses, x, numbers, timeout)
    if not complete or not is_count(x, bound.given):
        return inversion
    try:
        with time_limit(timeout):
            return replace(inversion, counted=True, first=least(bound, target, x, numbers))
    except OutOfTime:
        return replace(inversion, counted=True)
    except NeverReached:
        if x.name != "n" and inversion.relation == "<=":  # such as the largest dimension that a sample allows
            return inversion
        raise


def _all_open(hypothesis: Term) -> bool:
    return all(part.free for part in conjuncts(hypothesis))
