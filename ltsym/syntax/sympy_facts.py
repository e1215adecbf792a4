"""What SymPy objects take for granted, as hypotheses."""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy

from ltsym.syntax.bridge import is_random
from ltsym.syntax.surface import Tree, entry, joined, named, tree
from ltsym.syntax.sympy_in import from_sympy, symbols_of
from ltsym.terms.build import INFINITY, INTEGERS, REALS
from ltsym.terms.errors import InputError

_SIGNS = {"positive": "gt", "negative": "lt", "zero": "eq", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_KINDS = ("integer", "noninteger", "even", "odd", "prime", "composite", "rational", "irrational")


def assumptions(exprs: Iterable[Any]) -> list[Tree]:
    exprs = list(exprs)
    return [fact for symbol in symbols_of(exprs).values() for fact in _of_symbol(symbol, exprs)]


def with_limits(exprs: Iterable[Any]) -> list[Any]:
    return [expr for expr in exprs if isinstance(expr, sympy.Basic) and expr.has(sympy.Sum, sympy.Product)]


def _of_symbol(symbol: Any, exprs: list[Any]) -> list[Tree]:
    if isinstance(symbol, sympy.Idx):
        ends = [(op, end) for op, end in (("ge", symbol.lower), ("le", symbol.upper)) if end is not None]
        x = from_sympy(symbol)
        return [tree("in", x, INTEGERS), *[tree(op, x, from_sympy(end)) for op, end in ends if not end.is_infinite]]
    if isinstance(symbol, sympy.Symbol) or is_random(symbol):
        return _facts(from_sympy(symbol), symbol.symbol if is_random(symbol) else symbol)
    uses: Any = (part for expr in exprs for part in sympy.preorder_traversal(expr) if part.args)
    use = next((part for part in uses if part.func == symbol or part.is_Indexed and part.base == symbol), None)
    if use is None:
        return []
    value = from_sympy(use)
    xs = [named(name) for name in ["i", "j", "k", "l", "m", "r", "s"] if name != symbol.name][
        : len(use.args) - use.is_Indexed
    ]
    head = value
    while head.args:
        head = head.args[0]
    known = symbol.assumptions0 if use.is_Indexed else dict(symbol.default_assumptions)
    facts = _facts(
        entry(head, xs, value.data) if use.is_Indexed else tree("apply", head, *xs), sympy.Symbol(symbol.name, **known)
    )
    for x in reversed(xs):
        facts = [tree("forall", x, INTEGERS if use.is_Indexed else REALS, fact) for fact in facts]
    return facts


def _facts(x: Tree, symbol: Any) -> list[Tree]:
    """Every assumption is stated, or follows from those that are."""
    known = {name: value for name, value in symbol.assumptions0.items() if value is not None}
    said = {name: True for name in [*_SIGNS, *_KINDS] if known.get(name)}
    if known != {"commutative": True}:
        if known.get("real") is False or not known.get("real") and (known.get("complex") or not known["commutative"]):
            raise InputError(f"the symbol {symbol} is not declared to be real, and only real numbers are supported")
        said |= {name: False for name in [*_SIGNS, "integer"] if known.get(name) is False}
        implied = sympy.Symbol("x", real=True, **said).assumptions0
        if lost := [name for name, value in known.items() if implied.get(name) != value]:
            raise InputError(f"the assumption {lost[0]}={known[lost[0]]} on the symbol {symbol} is not supported")
        symbol = sympy.Symbol("x", real=True, **said)
    return [*_kinds(x, symbol), *_sign(x, symbol)]


def _sign(x: Tree, symbol: Any) -> list[Tree]:
    if symbol.is_integer and symbol.is_positive:
        return [tree("ge", x, 4 if symbol.is_composite else 2 if symbol.is_prime else 1)]
    return [tree(op, x, 0) for name, op in _SIGNS.items() if getattr(symbol, f"is_{name}")][:1]


def _kinds(x: Tree, symbol: Any) -> Iterator[Tree]:
    def whole(value: Tree) -> Tree:
        return tree("in", value, INTEGERS)

    k, less = named("q" if x.data != "q" else "r"), tree("add", x, tree("neg", 1))
    if symbol.is_integer is not None and not symbol.is_irrational:
        yield whole(x) if symbol.is_integer else tree("not", whole(x))
    if symbol.is_even or symbol.is_odd:
        yield whole(tree("div", x if symbol.is_even else less, 2))
    if symbol.is_prime:
        yield tree("forall", k, tree("range", 2, less), tree("not", whole(tree("div", x, k))))
    if symbol.is_composite:
        yield tree("exists", k, tree("range", 2, less), whole(tree("div", x, k)))
    if symbol.is_rational and not symbol.is_integer or symbol.is_irrational:
        ratio = tree("exists", k, tree("range", 1, INFINITY), whole(joined("mul", [k, x])))
        yield ratio if symbol.is_rational else tree("not", ratio)
