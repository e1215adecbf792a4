"""Taking a variable out of finite sums and expectations, so that what is left in them is free of it."""

from collections import Counter
from collections.abc import Callable
from itertools import product
from math import prod

from ltsym.algebra.tidying import simplify
from ltsym.terms.build import ONE, add, ge, integer, mul
from ltsym.terms.definedness import is_finite_range, literal
from ltsym.terms.tree import Term, lift, node

_MAX_TERMS, _MAX_POWER = 64, 4


def taken_out(whole: Term, x: Term) -> tuple[Term, list[Term]] | None:
    """∑ (c_i - x)² as ∑ c_i² - 2x ∑ c_i + nx², with what that needs. None if x cannot be taken out."""
    if whole.op == "mean" and x not in whole.args[1:]:  # any other letter may be random
        body, is_constant = whole.args[0], lambda term: term.free <= {x}
    elif whole.op == "sum" and is_finite_range(whole.args[1]) and x not in whole.args[1].free:
        body, is_constant = whole.args[2], lambda term: whole.args[0] not in term.free
    else:
        return None
    groups: dict[Term, list[Term]] = {}
    for factors in _products(body, x, is_constant):
        inside = Counter(sorted([f for f in factors if not is_constant(f)], key=lambda f: f.key))
        rest = mul(f if k == 1 else f**k for f, k in inside.items())
        groups.setdefault(rest, []).append(mul(filter(is_constant, factors)))
    if any(x in rest.free for rest in groups):
        return None
    needs = [ge(*whole.args[1].args[::-1])] if whole.op == "sum" and ONE in groups else []
    return add(_term(simplify(add(outside), []), _over(whole, rest)) for rest, outside in groups.items()), needs


def of_equal_terms(whole: Term) -> tuple[Term, list[Term]] | None:
    """∑ b² over 1..n as nb², with what that needs. None unless it is a finite sum whose terms are all the same."""
    if whole.op != "sum" or not is_finite_range(whole.args[1]) or whole.args[0] in whole.args[2].free:
        return None
    (low, high), count = whole.args[1].args, _over(whole, ONE)
    return simplify(count * whole.args[2], []), [integer(low), integer(high), ge(count, 0)]


def _over(whole: Term, body: Term) -> Term:
    if whole.op == "mean":
        return ONE if body is ONE else node("mean", body, *whole.args[1:])
    low, high = whole.args[1].args
    return simplify(high - low + 1, []) if body is ONE else node("sum", *whole.args[:2], body)


def _term(factor: Term, total: Term) -> Term:
    if factor.op == "neg":
        return -_term(factor.args[0], total)
    return mul(part for part in (factor, total) if part is not ONE)


def _products(term: Term, x: Term, is_constant: Callable[[Term], bool]) -> list[list[Term]]:
    """The term multiplied out as far as x requires: a list of summands, each a list of factors."""
    if x not in term.free or is_constant(term):
        return [[term]]
    match term.op, term.args:
        case "add", parts:
            return [factors for part in parts for factors in _products(part, x, is_constant)]
        case "neg", (part,):
            parts = (lift(-1), part)
        case "div", (top, bottom):
            below = _products(bottom, x, is_constant)
            inverse = [1 / factor for factor in (below[0] if len(below) == 1 else [bottom])]
            return [[*factors, *inverse] for factors in _products(top, x, is_constant)]
        case "pow", (base, power) if literal(power) in range(2, _MAX_POWER + 1):
            parts = (base,) * int(literal(power) or 0)
        case "mul", parts:
            pass
        case _:
            return [[term]]
    sums = [_products(part, x, is_constant) for part in parts]
    if prod(map(len, sums)) > _MAX_TERMS:
        return [[term]]
    return [[factor for factors in choice for factor in factors] for choice in product(*sums)]
