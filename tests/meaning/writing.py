"""A formula as a user would write it: in plain text, in LaTeX, or as a SymPy object."""

import operator

import sympy as sp
from meaning.reading import AVERAGES, BINDERS, QUANTIFIERS, Node
from sympy import stats

LEVELS = {"or": 1, "and": 2, "chain": 3, "in": 3, "+": 5, "-": 5, "neg": 5, "*": 7, "/": 7, "^": 8}
LEVELS |= dict.fromkeys(QUANTIFIERS, 0) | dict.fromkeys(BINDERS, 6)
GREEK = ("sigma", "eta", "alpha", "beta", "lambda", "theta", "mu", "xi", "phi", "psi", "ell", "rho", "tau")


def operands(tree: Node, write, brackets: str) -> list[str]:
    """The arguments, in brackets wherever a reader could doubt how far one runs."""
    level = LEVELS.get(tree.op, 0)
    if tree.op in BINDERS:
        least = [0, 6]
    elif tree.op in ("+", "-"):
        least = [7 if tree.args[0].op in BINDERS[1:] else 5, 7 if tree.args[1].op in BINDERS[1:] else 6]
    else:
        least = {"*": [7, 8], "/": [7, 8], "^": [9, 9], "neg": [7]}.get(tree.op, [level] * len(tree.args))
    return [
        brackets % write(part) if LEVELS.get(part.op, 9) < needed else write(part)
        for part, needed in zip(tree.args, least, strict=True)
    ]


def chained(sides: list[str], relations: list[str]) -> str:
    return sides[0] + "".join(f" {relation} {side}" for relation, side in zip(relations, sides[1:], strict=True))


def text(tree: Node) -> str:
    op, args, name = tree
    parts = operands(tree, text, "(%s)")
    if op in ("number", "name"):
        return name
    if op == "chain":
        return chained(parts, name.split())
    if op in AVERAGES:
        return f"{op}{name and '_'}{name}[{parts[0]}]"
    if op in BINDERS or op in QUANTIFIERS:
        head = f"{name} {'' if args[0].op in ('range', 'ray') else 'in '}{parts[0]}"
        return f"{op}({head}) {parts[1]}" if op in BINDERS else f"{op} {head}: {parts[1]}"
    if op in ("call", "set"):
        return f"{name}({', '.join(parts)})" if name else f"{{{', '.join(parts)}}}"
    forms = {
        "range": "= {}..{}",
        "ray": name + " {}",
        "entry": "{}[{}]",
        "neg": "-{}",
        "draw": f"E({name} ~ {{}})[{{}}]",
    }
    return forms[op].format(*parts) if op in forms else (op if op in "*/^" else f" {op} ").join(parts)


def letter(name: str) -> str:
    if name.startswith("cal"):
        return rf"\mathcal{{{name[3:]}}}"
    return r"\mathbb{R}" if name == "Reals" else "\\" * (name in GREEK) + name


def script(body: str) -> str:
    return body if len(body) == 1 else f"{{{body}}}"


LATEX = {
    "abs": r"\left|%s\right|",
    "card": r"\left|%s\right|",
    "norm": r"\|%s\|",
    "dot": r"\langle %s \rangle",
    "sqrt": r"\sqrt{%s}",
    "exp": r"\exp(%s)",
    "max": r"\max(%s)",
    "min": r"\min(%s)",
    "indicator": r"\mathbf{1}\{%s\}",
    "E": r"\mathbb{E}",
    "Pr": r"\Pr",
    "Var": r"\operatorname{Var}",
    "<=": r"\le",
    ">=": r"\ge",
    "in": r"\in",
    "and": r"\land",
    "or": r"\lor",
}


class Inexpressible(Exception):
    """The syntax has no usual way to say this."""


def latex(tree: Node) -> str:
    op, args, name = tree
    if op == "/":
        return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}"
    if op == "^":
        base = latex(args[0]) if args[0].op not in LEVELS else rf"\left({latex(args[0])}\right)"
        return f"{base}^{script(latex(args[1]))}"
    if op == "exists" or name == "support":
        raise Inexpressible
    if op == "forall":
        domain, body = args
        if body.op == "forall":
            raise Inexpressible
        where = rf"\in {latex(domain)}" if domain.op != "ray" else latex(domain)
        return rf"{latex(body)} \quad \forall {letter(name)} {where}"
    parts = operands(tree, latex, r"\left(%s\right)")
    if op in ("number", "name"):
        return letter(name)
    if op == "chain":
        return chained(parts, [LATEX.get(relation, relation) for relation in name.split()])
    if op in AVERAGES:
        return f"{LATEX[op]}{name and '_' + script(letter(name))}[{parts[0]}]"
    if op == "draw":
        return rf"\mathbb{{E}}_{{{letter(name)} \sim {parts[0]}}}[{parts[1]}]"
    if op in BINDERS:
        if args[0].op != "range":
            return rf"\{op}_{{{letter(name)} \in {parts[0]}}} {parts[1]}"
        first, last = map(latex, args[0].args)
        if op in ("sum", "prod"):
            return rf"\{op}_{{{letter(name)}={first}}}^{script(last)} {parts[1]}"
        return rf"\{op}_{{{first} \le {letter(name)} \le {last}}} {parts[1]}"
    if op == "call":
        return LATEX.get(name, letter(name) + "(%s)") % ", ".join(parts)
    if op == "*":  # a letter before a bracket could be a function
        return (r" \cdot " if parts[1].startswith((r"\left", r"\frac", *"0123456789")) else " ").join(parts)
    if op == "entry":
        if args[0].op != "name":
            raise Inexpressible
        return f"{parts[0]}_{script(parts[1])}"
    if op in ("set", "range"):
        return r"\{%s\}" % (", " if op == "set" else r", \dots, ").join(parts)  # noqa: UP031
    if op in ("ray", "neg"):
        return f"{LATEX.get(name, name)} {parts[0]}" if name else f"-{parts[0]}"
    return f" {LATEX.get(op, op)} ".join(parts)


SYMPY = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "and": sp.And,
    "or": sp.Or,
    "E": stats.Expectation,
    "Pr": stats.Probability,
    "Var": stats.Variance,
}
SYMPY_FUNCTIONS = {
    "abs": lambda x: sp.Abs(x, evaluate=False),
    "exp": sp.exp,
    "sqrt": sp.sqrt,
    "max": lambda *xs: sp.Max(*xs, evaluate=False),
    "min": lambda *xs: sp.Min(*xs, evaluate=False),
    "indicator": lambda event: sp.Piecewise((1, event), (0, True), evaluate=False),
}


def sympy(tree: Node, random: set[str], integers: set[str], barred: set[str]) -> sp.Basic:
    """`barred` names what SymPy has no object for: vectors, samples, draws, sets and abbreviations."""
    op, args, name = tree
    if op == "number":
        return sp.Integer(name)
    if name in barred or op in AVERAGES and name or name in ("dot", "norm", "card", "support", "Reals"):
        raise Inexpressible
    if op == "name":
        if name in random:
            return stats.rv.RandomSymbol(name)
        return sp.Symbol(name, integer=True) if name in integers else sp.Symbol(name, real=True)
    if op in ("sum", "prod") and args[0].op == "range":
        limits = (sympy(end, random, integers, barred) for end in args[0].args)
        body = sympy(args[1], random, integers | {name}, barred)
        return (sp.Sum if op == "sum" else sp.Product)(body, (sp.Symbol(name, integer=True), *limits))
    if op not in (*SYMPY, "entry", "call", "chain"):
        raise Inexpressible
    parts = [sympy(argument, random, integers, barred) for argument in args]
    if op == "entry":
        return sp.IndexedBase(args[0].name, real=True)[parts[1]]
    if op == "call":
        return (SYMPY_FUNCTIONS.get(name) or sp.Function(name, real=True))(*parts)
    if op == "chain":
        relations = zip(parts, parts[1:], name.split(), strict=False)
        return sp.And(*(sp.Rel(a, b, "==" if sign == "=" else sign, evaluate=False) for a, b, sign in relations))
    return SYMPY[op](*parts)
