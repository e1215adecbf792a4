"""SymPy classes for what SymPy lacks: expectations, suprema, sets, and numbers too large to write out.

The first argument of each is the name of the operator.
"""

from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from ltsym.terms.sorts import BINDERS, Sort


class Operator(sympy.Basic):
    """An operator of the formula tree whose value is neither a number nor a truth value."""

    @property
    def op(self) -> str:
        return str(self.args[0])

    @property
    def operands(self) -> tuple[Any, ...]:
        return self.args[1:]

    @property
    def free_symbols(self) -> set[sympy.Basic]:
        if self.op == "var":
            return {self}
        free = [set(operand.free_symbols) for operand in self.operands]
        return (free[-1] - free[0]).union(*free[1:-1]) if self.op in BINDERS else set().union(*free)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if self.op not in BINDERS:
            return None
        x, *domain, body = self.operands
        if x not in old.free_symbols:
            while x in new.free_symbols:
                x = _primed(x)
            body = body.xreplace({self.operands[0]: x}).subs(old, new)
        return self.func(self.args[0], x, *[part.subs(old, new) for part in domain], body)

    def _sympystr(self, printer: Any) -> str:
        if self.op == "var":
            return str(self.operands[0])
        shown = [printer.doprint(operand) for operand in self.operands]
        return "(({})**({}))".format(*shown) if self.op == "pow" else f"{self.op}({', '.join(shown)})"

    def _latex(self, printer: Any) -> str:
        from ltsym import latex

        return latex(self)


class Quantity(Operator, sympy.Expr):
    """A real number."""

    is_commutative = True
    is_number = False  # so that SymPy never tries to compute it


class Assertion(Operator, Boolean):
    """Something true or false."""


def _primed(x: Any) -> Any:
    if isinstance(x, Operator):
        return x.func(x.args[0], Str(f"{x.args[1]}'"), x.args[2])
    return sympy.Symbol(f"{x.name}'")


def encoded(sort: Sort) -> sympy.Basic:
    return Str(sort) if isinstance(sort, str) else sympy.Tuple(*map(encoded, sort))


def decoded(sort: Any) -> Sort:
    return str(sort) if isinstance(sort, Str) else tuple(map(decoded, sort))
