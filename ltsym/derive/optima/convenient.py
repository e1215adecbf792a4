"""A value of a parameter that is not the best but is easy to state, with the bound that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ltsym.derive.answer import Answer, decimal
from ltsym.derive.regimes import by_cases
from ltsym.kernel.replay import Certificate
from ltsym.render.exposition import Block, Chain, Line, Paragraph, Words, listing
from ltsym.terms.build import eq
from ltsym.terms.tree import Term


@dataclass(frozen=True)
class Pick:
    """The certificate says that the point is allowed, and that the objective there is at most the value."""

    point: Term
    value: Term
    certificate: Certificate
    reason: Words = ""  # for the last step
    before: tuple[Block, ...] = ()  # what is said between the choice and the chain
    lines: tuple[Line, ...] = ()  # from the objective towards the value
    sign: str = "le"
    after: Words = ""
    tests: tuple[Term, ...] = ()  # that mark out its regime
    is_best: bool = False


@dataclass(frozen=True, repr=False)
class Convenient(Answer):
    """At `choice`, the objective is at most `bound`. Both are SymPy, and hold under `needs`."""

    objective: Term
    x: Term
    picks: tuple[Pick, ...]
    certificate: Certificate
    provided: tuple[Term, ...] = ()  # beyond the problem's hypotheses
    factor: int | None = None  # the bound is proved to be at most so many times the objective, wherever x is

    status = "proved"

    @property
    def point(self) -> Term:
        return by_cases([pick.tests for pick in self.picks], [pick.point for pick in self.picks])

    @property
    def value(self) -> Term:
        return by_cases([pick.tests for pick in self.picks], [pick.value for pick in self.picks])

    @property
    def choice(self) -> Any:
        return self._sympy(self.point)

    @property
    def bound(self) -> Any:
        return self._sympy(self.value)

    @property
    def needs(self) -> tuple[Any, ...]:
        return self._relations(self.provided)

    def heading(self) -> Words:
        return ("A convenient ", self.x)

    def answers(self) -> dict[str, Any]:
        return {"choice": self.point, "bound": self.value, "needs": self.provided, "factor": self.factor}

    def blocks(self) -> Sequence[Block]:
        blocks: list[Block] = []
        for pick in self.picks:
            tests = [*self.provided, *pick.tests]
            if pick.is_best:
                best = ("the best value ", eq(self.x, pick.point), " needs no rounding.")
                blocks.append(Paragraph((("If ", listing(tests), ", ") if tests else "Here ", best)))
                continue
            lines = [*pick.lines, Line(pick.sign, pick.value, pick.reason), *decimal(pick.value)]
            blocks += [
                Paragraph(("If ", listing(tests), ", take") if tests else "Take"),
                Chain(eq(self.x, pick.point), end="."),
                *(pick.before or [Paragraph("Then")]),
                Chain(self.objective, lines, end="."),
                *([Paragraph(pick.after)] if pick.after else []),
            ]
        near = ("No ", self.x, f" does better by more than a factor of {self.factor}.")
        return [*blocks, Paragraph(near)] if self.factor else blocks
