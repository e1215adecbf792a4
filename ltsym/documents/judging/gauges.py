"""Edits of a step, tried in one model. Only the part that an edit changes is translated and worked out again."""

from dataclasses import replace
from typing import Any

from ltsym.documents.judging.claims import Chain, Claim
from ltsym.documents.judging.edits import Edit
from ltsym.documents.judging.unreal import NotReal
from ltsym.models.surveys import UNMODELLED
from ltsym.models.worlds import World, order
from ltsym.terms.build import eq
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term

_LINEAR = ("add", "neg")
_ARITHMETIC = (*_LINEAR, "mul", "div", "pow", "sqrt", "exp", "log", "abs", "max", "min")


class Gauge:
    def __init__(self, chain: Chain, claim: Claim, world: World) -> None:
        self.chain, self.claim, self.world = chain, claim, world
        sides = list(zip(claim.written.args, claim.statement.args, strict=True))
        self.values: dict[Term, Any] = {}
        for operations in (_ARITHMETIC, _LINEAR, ()):  # a product of matrices is no product of its factors' values
            self.operations, self.values = operations, {}
            try:
                if all(order(self.value(written), world.of(meant)) == 0 for written, meant in sides):
                    break
            except (ArithmeticError, InputError, NotReal, *UNMODELLED):
                continue

    def value(self, part: Term) -> Any:
        if part not in self.values:
            if part.op in self.operations:
                self.values[part] = self.world.number(part.op, *map(self.value, part.args))
            else:
                meant = self.chain.relowered(self.claim, eq(part, 0)).left if part.free or part.args else part
                self.values[part] = self.world.of(meant)
        return self.values[part]

    def holds(self, written: Term) -> bool:
        op = {"lt": "le", "gt": "ge"}.get(written.op, written.op)
        return self.world.compare(op, self.value(written.left), self.value(written.right))

    def annuls(self, edit: Edit) -> bool:
        """Whether it makes a part 0, as x − x or log 1 is. That only says that the part was dropped."""
        _, *inner = replace(edit, step=edit.result).holders or [edit.new]
        if edit.new is -edit.old and inner[-1:] and edit.old in inner[-1].args:  # no one writes x + x
            return False
        try:
            return any(order(self.value(part), 0) == 0 for part in inner if part.sort == NUMBER)
        except (ArithmeticError, InputError, *UNMODELLED):
            return False
