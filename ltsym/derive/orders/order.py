"""The verdict on f = O(g), f = Ω(g) or f = Θ(g)."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ltsym.derive.answer import Answer, opening, weakest
from ltsym.derive.orders import exposition
from ltsym.derive.orders.big_o import Finding, examine
from ltsym.derive.tactics import joined
from ltsym.kernel.replay import Certificate
from ltsym.models.floats import quietly
from ltsym.render.exposition import Block, Chain, Nested, Paragraph, Statement, Words, listing
from ltsym.syntax.text import to_ascii
from ltsym.terms.build import eq, le
from ltsym.terms.clock import share, time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.tree import Term, variables

KINDS = {"o": "O", "omega": "Omega", "ω": "Omega", "theta": "Theta", "θ": "Theta"}


@dataclass(frozen=True, repr=False)
class Order(Answer):
    """One constant holds on the whole region, uniformly in every variable."""

    f: Term
    g: Term
    region: tuple[Term, ...]
    kind: str  # "O", "Omega" or "Theta"
    upper: Finding | None  # of f = O(g)
    lower: Finding | None  # of g = O(f)

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding in (self.upper, self.lower) if finding]

    def without_refutation(self) -> "Order":
        """For a path that the variables can follow, but perhaps not the compounds that they stand for."""
        upper, lower = (
            replace(f, divergence=None, suspect=f.divergence.path) if f and f.divergence else f
            for f in (self.upper, self.lower)
        )
        return replace(self, upper=upper, lower=lower)

    @property
    def status(self) -> str:
        return weakest(*[finding.status for finding in self.findings])

    @property
    def factor(self) -> Term | None:
        return self.upper.bounded.factor if self.upper and self.upper.bounded else None

    @property
    def lower_factor(self) -> Term | None:
        return 1 / self.lower.bounded.factor if self.lower and self.lower.bounded else None

    @property
    def witness(self) -> dict[Term, Term] | None:
        return next((dict(finding.divergence.path) for finding in self.findings if finding.divergence), None)

    @cached_property
    def certificate(self) -> Certificate | None:
        """Of the inequalities, or of the divergence."""
        proofs = [f.certificate for f in self.findings if f.certificate and f.status == self.status]
        return joined(proofs, self.region) if self.status == "proved" else next(iter(proofs), None)

    @property
    def constant(self) -> Any:
        """The C of |f| <= C |g|; for Ω, the c of |f| >= c |g|."""
        return self._sympy(self.lower_factor if self.kind == "Omega" else self.factor)

    @property
    def lower_constant(self) -> Any:
        """The c of |f| >= c |g|, for Ω and Θ."""
        return self._sympy(self.lower_factor)

    @property
    def path(self) -> dict[str, Any] | None:
        """Each variable in terms of k. It stays in the region for k >= 100, and the ratio is unbounded as k grows."""
        from ltsym.syntax.bridge import to_sympy  # k is not the caller's symbol, even if the caller has one so named

        path = self.compounds.thawed(self.witness)
        return None if path is None else {to_ascii(x): to_sympy(value) for x, value in path.items()}

    @property
    def needs(self) -> tuple[Any, ...]:
        """Hypotheses without which a side is undefined."""
        return self._relations(self.findings[0].needed)

    def heading(self) -> Words:
        return "An order of growth"

    def answers(self) -> dict[str, Any]:
        problem = {"f": self.f, "g": self.g, "kind": self.kind, "given": self.region}
        constants = {
            "constant": self.lower_factor if self.kind == "Omega" else self.factor,
            "lower_constant": self.lower_factor,
        }
        return {"status": self.status, **problem, **constants, "path": self.witness, "needs": self.findings[0].needed}

    def blocks(self) -> Sequence[Block]:
        verdict = {"proved": "it holds that", "refuted": "it is false that", "undecided": "it is undecided whether"}
        claim = Chain(eq(self.f, exposition.order_symbol(self.kind, self.g)), end=".")
        blocks: list[Block] = [Paragraph(opening(self.region, verdict[self.status])), claim]
        if self.status == "undecided":
            if not self.compounds.are_free and any(finding.suspect for finding in self.findings):
                parts = listing(self.compounds.meanings)
                return [
                    *blocks,
                    Paragraph(("No constant was found with nothing but the signs of ", parts, " to go on.")),
                ]
            open_ones = [finding for finding in self.findings if finding.status == "undecided"]
            return blocks + [
                block for f in open_ones[: 1 if open_ones[0].needed else 2] for block in exposition.undecided(f)
            ]
        return [*blocks, *self._constants(), Statement("proof", self._proof()), *self._credits()]

    def _constants(self) -> list[Block]:
        found = [finding.bounded for finding in self.findings if finding.bounded and self.status == "proved"]
        if found and self.kind == "O":
            return [Paragraph(("The constant can be taken to be ", found[0].factor, "."))]
        return exposition.displayed("Indeed", [le(b.small, exposition.scaled(b.factor, b.large)) for b in found])

    def _proof(self) -> list[Block]:
        for divergence in [finding.divergence for finding in self.findings if finding.divergence][:1]:
            return exposition.divergence_of(divergence)
        taken = variables(self.f, self.g, *self.region, *self.compounds.meanings.values())
        sides = ("upper", "g", self.upper), ("lower", "f", self.lower)
        parts = [(side, exposition.argument_for(f.bounded, taken, name)) for side, name, f in sides if f and f.bounded]
        return parts[0][1] if len(parts) == 1 else [Nested(f"The {side} bound.", body) for side, body in parts]


def decide_order(f: Term, g: Term, given: Sequence[Term], timeout: float = 10, kind: str = "O") -> Order:
    if (name := KINDS.get(str(kind).lower())) is None:
        raise InputError(f"the kind is O, Omega or Theta; not {kind!r}")
    with time_limit(timeout), quietly():
        with share(1 / 2) if name == "Theta" else nullcontext():
            upper = examine(f, g, given) if name != "Omega" else None
        wanted = name == "Omega" or name == "Theta" and upper is not None and upper.status != "refuted"
        return Order(f, g, tuple(given), name, upper, examine(g, f, given) if wanted else None)
