"""A claim and its hypotheses as SymPy expressions. SymPy's parser evaluates text: use trusted files only."""

import ast
import re
from operator import methodcaller

import sympy as sp

OPS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
REL = {"<": sp.Lt, "<=": sp.Le, "==": sp.Eq, "!=": sp.Ne}
KNOWN = {
    n: getattr(sp, n)
    for n in "exp log sqrt Abs Min Max floor ceiling cosh sinh tanh factorial binomial "
    "Sum Product Integral LambertW E pi oo Rational".split()
}
KNOWN.update(log2=lambda x: sp.log(x) / sp.log(2), ln=sp.log, abs=sp.Abs, min=sp.Min, max=sp.Max)


class Unsupported(Exception):
    pass


class Problem:
    """goal and hyps are (lhs, op, rhs) with op in < <= == !=."""

    def __init__(self, row):
        texts = [re.sub(r"\blambda\b", "lambda_", t.strip()) for t in [row["claim"], *row.get("given", [])]]
        ints = set()
        for t in list(texts[1:]):
            if m := re.fullmatch(r"([\w, ]+?)\s+integers?", t):
                ints |= set(re.findall(r"\w+", m[1]))
                texts.remove(t)
        names = {n for t in texts for n in re.findall(r"\b[A-Za-z_]\w*\b(?!\s*\()", t)} - {"E", "pi", "oo"}
        env = {**KNOWN, **{n: sp.Symbol(n, integer=True) if n in ints else sp.Symbol(n, real=True) for n in names}}
        parsed = [self.relations(t, env) for t in texts]
        if len(parsed[0]) != 1:
            raise Unsupported("one relation per claim")
        self.goal = parsed[0][0]
        self.hyps = [h for hs in parsed[1:] for h in hs if h[2] != sp.oo and h[0] != -sp.oo]

    @staticmethod
    def relations(text, env):
        node = ast.parse(text, mode="eval").body
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Eq", "Ne"):
            sides, ops = node.args, ["==" if node.func.id == "Eq" else "!="]
        elif isinstance(node, ast.Compare):
            sides, ops = [node.left, *node.comparators], [OPS[type(o)] for o in node.ops]
        else:
            raise Unsupported(f"not a relation: {text}")
        sides = [sp.sympify(ast.get_source_segment(text, s), locals=env, rational=True) for s in sides]
        return [
            (b, op.replace(">", "<"), a) if ">" in op else (a, op, b)
            for a, op, b in zip(sides, ops, sides[1:], strict=False)
        ]

    @property
    def syms(self):
        return sorted(set().union(*[e.free_symbols for a, _, b in [self.goal, *self.hyps] for e in (a, b)]), key=str)

    def map(self, f):
        new = object.__new__(Problem)
        new.goal, *new.hyps = [(f(a), op, f(b)) for a, op, b in [self.goal, *self.hyps]]
        return new

    def signed(self):
        """The same problem, with every sign that follows easily from the hypotheses put on the symbols."""
        p = self
        for _ in range(3):
            for i in range(len(p.hyps)):
                a, op, b = p.hyps[i]
                if op not in ("<", "<="):
                    continue
                for s, other, strong, weak in ((b, a, "positive", "nonnegative"), (a, -b, "negative", "nonpositive")):
                    if s.is_Symbol and other.is_nonnegative:
                        sign = strong if op == "<" or other.is_positive else weak
                        if not getattr(s, "is_" + sign):
                            new = sp.Symbol(s.name, **{sign: True, "integer" if s.is_integer else "real": True})
                            p = p.map(methodcaller("xreplace", {s: new}))
                            break
        return p

    def closed(self):
        def close(e):
            if e.has(sp.Sum, sp.Product, sp.Integral):
                e = e.doit()
            return e.replace(lambda t: isinstance(t, sp.binomial) and t.args[1].is_Integer, sp.expand_func)

        return self.map(close)

    def violated(self, point):
        """Is {name: number} a counterexample? (50-digit evalf; an exact tie counts only if SymPy sees it.)"""
        if any(s.is_integer and not point[s.name].is_integer for s in self.syms):
            return False

        def truth(rel):
            gap = (rel[2] - rel[0]).subs({s: point[s.name] for s in self.syms}).doit()
            if gap != 0 and rel[1] == "==":
                gap = sp.expand(gap)
            if gap == 0:
                return rel[1] in ("<=", "==")
            v = gap.evalf(50, strict=True)
            if not (v.is_Float and v != 0):
                raise ValueError
            return {"==": False, "!=": True}.get(rel[1], bool(v > 0))

        try:
            return all(truth(h) for h in self.hyps) and not truth(self.goal)
        except (ArithmeticError, ValueError, TypeError):
            return False
