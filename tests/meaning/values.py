"""The value of a formula in a model: exact, but for roots and exponentials, where a near tie shows nothing."""

import math
import operator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from meaning.infinite import INDETERMINATE, POINTS, Infinite, Laurent, Law, Unknown
from meaning.reading import AVERAGES, Node, free

COMPARE = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}


@dataclass
class Model:
    values: dict  # of the names that are not random; a set is a list, a vector a tuple, a law the list of its atoms
    outcomes: list[dict] = field(default_factory=lambda: [{}])  # equally likely values of the random names
    measures: dict = field(default_factory=dict)  # other weights on the outcomes, by name
    law: Law | None = None  # of the only random name; the outcomes are then some points of its support


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    body: Node


def real(x):
    if not isinstance(x, int | Fraction | float):
        raise Unknown
    return x


def compare(a, relation, b):
    if isinstance(a, tuple) and relation == "=":
        return all(compare(x, "=", y) for x, y in pairs(a, b))
    if isinstance(a, Infinite) or isinstance(b, Infinite):
        return a is b
    if float in (type(real(a)), type(real(b))) and math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-11):
        if "=" not in relation:
            raise Unknown
        return True
    return COMPARE[relation](a, b)


def pairs(x, y):
    if not (isinstance(x, tuple) and isinstance(y, tuple) and len(x) == len(y)):
        raise Unknown
    return zip(x, y, strict=True)


def plus(a, b):
    return tuple(x + y for x, y in pairs(a, b)) if isinstance(a, tuple) or isinstance(b, tuple) else a + b


def times(a, b):
    if isinstance(a, tuple):
        a, b = b, a
    return tuple(real(a) * x for x in b) if isinstance(b, tuple) else a * b


def power(base, exponent):
    if exponent != int(exponent) or base == 0 and exponent < 0:
        raise Unknown
    return (Fraction(base) if isinstance(base, int) and exponent < 0 else base) ** int(exponent)


def root(x):
    if real(x) < 0:
        raise Unknown
    guess = Fraction(math.sqrt(x)).limit_denominator(1000)
    return guess if guess * guess == x else math.sqrt(x)


def exponential(x):
    if real(x) > 12:  # beyond this, rounding could hide the small terms beside it
        raise Unknown
    return math.exp(x) if x else 1


def whole(x):
    if real(x) != int(x):
        raise Unknown
    return int(x)


def finite(members):
    if isinstance(members, Infinite):
        raise Unknown
    return members


FUNCTIONS = {
    "abs": lambda x: abs(real(x)),
    "exp": exponential,
    "sqrt": root,
    "max": lambda *xs: max(map(real, xs)),
    "min": lambda *xs: min(map(real, xs)),
    "indicator": int,
    "dot": lambda x, y: sum(a * b for a, b in pairs(x, y)),
    "norm": lambda x: root(sum(a * a for a in x)),
    "card": lambda members: len(finite(members)),
    "support": lambda atoms: atoms,
}
ARITHMETIC = {
    "+": plus,
    "-": lambda a, b: plus(a, times(-1, b)),
    "*": times,
    "/": lambda a, b: times(a, power(b, -1)),
    "^": power,
    "neg": lambda a: times(-1, a),
    "set": lambda *members: list(dict.fromkeys(members)),
    "range": lambda first, last: range(whole(first), whole(last) + 1),
    "in": lambda x, members: any(compare(x, "=", member) for member in finite(members)),
}


def value(tree: Node, model: Model, local: dict):
    """`local` holds the bound variables and the outcome at hand."""
    op, args, name = tree
    if op == "number":
        return int(name)
    if op == "name" or op == "call" and name not in FUNCTIONS:
        found = local[name] if name in local else model.values[name]
        arguments = [value(argument, model, local) for argument in args]
        if isinstance(found, Definition):  # its other names are those of the place where it was written
            return value(found.body, model, dict(zip(found.parameters, arguments, strict=True)))
        return found(*arguments) if args else found
    if op in AVERAGES:
        return average(tree, model, local)
    if op in ("and", "or"):
        return (all if op == "and" else any)(value(argument, model, local) for argument in args)
    if op in ("sum", "prod", "sup", "inf", "max", "min", "forall", "exists", "draw"):
        members = value(args[0], model, local)
        if isinstance(members, Infinite):
            spare_indeterminate(local)
        return over(op, members, lambda x: value(args[1], model, local | {name: x}))
    parts = [value(argument, model, local) for argument in args]
    if op == "call":
        return FUNCTIONS[name](*parts)
    if op == "chain":
        return all(map(compare, parts, name.split(), parts[1:]))
    if op == "ray":
        return [parts[0] + x for x in (Fraction(1, 1000), *POINTS) if x or name == ">="]
    if op == "entry":
        entries, index = parts[0], whole(parts[1])
        if not isinstance(entries, tuple):
            return entries(index)
        if not 1 <= index <= len(entries):
            raise Unknown
        return entries[index - 1]
    return ARITHMETIC[op](*parts)


def spare_indeterminate(local: dict, but=()) -> None:
    """There is one indeterminate, so one infinite law or set cannot be run through inside another."""
    if any(isinstance(x, Laurent) for name, x in local.items() if name not in but):
        raise Unknown


def over(op, members, body):
    if op in ("forall", "exists"):
        return (all if op == "forall" else any)(map(body, members))
    if op in ("sup", "inf") and isinstance(members, Infinite):
        sign = 1 if op == "sup" else -1
        return sign * members.supremum(sign * body(INDETERMINATE))
    terms = [body(x) for x in finite(members)]
    if op == "sum":
        return tuple(map(sum, zip(*terms, strict=True))) if terms and isinstance(terms[0], tuple) else sum(terms)
    if op == "prod":
        return math.prod(terms)
    if not terms:
        raise Unknown
    if op == "draw":
        return sum(terms) * Fraction(1, len(terms))
    return (max if op in ("sup", "max") else min)(map(real, terms))


def average(tree: Node, model: Model, local: dict):
    op, (body,), subscript = tree
    if model.law:
        spare_indeterminate(local, but=model.outcomes[0])
        local = local | dict.fromkeys(model.outcomes[0], INDETERMINATE)
        if op == "Pr":
            if body.op != "chain" or body.name not in ("<", "<=", ">=", ">"):
                raise Unknown
            left, right = (Laurent.of(value(side, model, local)) for side in body.args)
            return model.law.chance_positive((left + -1 * right) * (1 if ">" in body.name else -1))
        x = value(body, model, local)
        return model.law.mean(x * x) - model.law.mean(x) ** 2 if op == "Var" else model.law.mean(x)
    outcomes = model.outcomes
    if subscript in outcomes[0]:  # over this draw only
        outcomes = [{subscript: outcome[subscript]} for outcome in outcomes]
    weights = model.measures[subscript] if subscript and subscript not in outcomes[0] else [1] * len(outcomes)
    xs = [value(body, model, local | outcome) for outcome in outcomes]

    def mean(terms):
        return sum(map(operator.mul, weights, terms)) * Fraction(1, sum(weights))

    return mean([x * x for x in xs]) - mean(xs) ** 2 if op == "Var" else mean(xs)


def holds(statement: Node, model: Model) -> bool:
    """A statement with a free random variable holds if it does at every outcome."""
    varies = free(statement, skip=AVERAGES) & set(model.outcomes[0])
    return all(value(statement, model, outcome) for outcome in model.outcomes[: None if varies else 1])
