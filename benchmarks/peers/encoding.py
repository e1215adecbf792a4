"""A claim in SMT-LIB. Partial functions are guarded, never assumed defined."""

import itertools

import sympy as sp

from .problem import Unsupported


def num(q):
    text = f"{abs(q.p)}.0" if q.q == 1 else f"(/ {abs(q.p)}.0 {q.q}.0)"
    return f"(- {text})" if q < 0 else text


class Smt:
    """native: the solver has exp. Otherwise each exp/log term is a fresh real, with ground lemmas if asked."""

    def __init__(self, p, native, lemmas=True, relax=False):
        self.native, self.relax, self.exact = native, relax, not (relax and any(s.is_integer for s in p.syms))
        self.decls, self.facts, self.memo, self.pairs, self.has_int = [], [], {}, [], False
        self.vars = {s.name: self.fresh(s.is_integer) for s in p.syms}
        self.facts += [self.rel(h) for h in p.hyps] + [f"(not {self.rel(p.goal)})"]
        for s in p.syms:  # SymPy may have used the sign while simplifying; keep it
            for flag, op in (("positive", ">"), ("nonnegative", ">="), ("negative", "<"), ("nonpositive", "<=")):
                if getattr(s, "is_" + flag):
                    self.facts.append(f"({op} {self.vars[s.name][1]} 0.0)")
        if lemmas:  # each pair says: guard => v = exp(u)
            for g, u, v in self.pairs:
                self.facts.append(
                    f"(=> {g} (and (> {v} 0.0) (= (= {u} 0.0) (= {v} 1.0)) (or (= {u} 0.0) "
                    f"(and (> {v} (+ 1.0 {u})) (< (* {v} (- 1.0 {u})) 1.0)))))"
                )
            for (g, u, v), (h, w, z) in itertools.combinations(self.pairs, 2):
                self.facts.append(
                    f"(=> (and {g} {h}) (and (= (< {u} {w}) (< {v} {z})) (= (= {u} {w}) (= {v} {z})) "
                    f"(= (< (+ {u} {w}) 0.0) (< (* {v} {z}) 1.0)) (= (= (+ {u} {w}) 0.0) (= (* {v} {z}) 1.0)) "
                    f"(>= {z} (* {v} (+ 1.0 (- {w} {u})))) (>= {v} (* {z} (+ 1.0 (- {u} {w}))))))"
                )
        self.text = "\n".join(self.decls + [f"(assert {f})" for f in self.facts])

    def fresh(self, integer=False):
        name, integer = f"v{len(self.decls)}", integer and not self.relax
        self.has_int |= bool(integer)
        self.decls.append(f"(declare-fun {name} () {'Int' if integer else 'Real'})")
        return name, f"(to_real {name})" if integer else name

    def rel(self, r):
        return f"({ {'==': '=', '!=': 'distinct'}.get(r[1], r[1]) } {self(r[0])} {self(r[2])})"

    def __call__(self, e):
        if e not in self.memo:
            self.memo[e] = t = self.term(e)
            if e.is_number and isinstance(e, (sp.exp, sp.log, sp.NumberSymbol, sp.LambertW)) and not self.native:
                mid = sp.Rational(str(e.evalf(12)))
                self.facts.append(f"(< {num(mid - abs(mid) / 10**10)} {t} {num(mid + abs(mid) / 10**10)})")
        return self.memo[e]

    def power(self, base, n):
        if n > 400:
            raise Unsupported("degree")
        return base if n == 1 else f"(* {' '.join([base] * n)})"

    def exp(self, u):
        v = f"(exp {u})" if self.native else self.fresh()[1]
        self.exact &= self.native
        self.pairs.append(("true", u, v))
        return v

    def term(self, e):
        if e.is_Rational:
            return num(e)
        if e.is_Symbol:
            return self.vars[e.name][1]
        if e.is_Add or e.is_Mul:
            return f"({'+' if e.is_Add else '*'} {' '.join(map(self, e.args))})"
        if e == sp.E or isinstance(e, sp.exp):
            return self.exp("1.0" if e == sp.E else self(e.args[0]))
        if e == sp.pi and self.native:
            return "real.pi"
        if e.is_Pow and e.exp.is_Rational and e.exp.q <= 12:
            b, n, d = self(e.base), e.exp.p, e.exp.q
            if n not in (1, -1):
                return self.power(
                    self(
                        sp.Pow(e.base, sp.Rational(sp.sign(n), d), evaluate=False)
                        if (d, n > 0) != (1, True)
                        else e.base
                    ),
                    abs(n),
                )
            r = self.fresh()[1]
            if n == -1:
                b = self(sp.Pow(e.base, -e.exp, evaluate=False)) if d > 1 else b
                self.facts.append(f"(=> (distinct {b} 0.0) (= (* {r} {b}) 1.0))")
            else:
                self.facts.append(f"(=> (>= {b} 0.0) (and (>= {r} 0.0) (= {self.power(r, d)} {b})))")
            return r
        if e.is_Pow:
            b, y = self(e.base), self(e.exp)
            v = self.exp(f"(* {y} {self(sp.log(e.base, evaluate=False))})")
            if e.base.is_positive:
                return v
            self.exact, r = False, self.fresh()[1]
            self.facts.append(
                f"(and (=> (> {b} 0.0) (= {r} {v})) (=> (and (= {b} 0.0) (> {y} 0.0)) (= {r} 0.0)) "
                f"(=> (= {y} 0.0) (= {r} 1.0)))"
            )
            return r
        if isinstance(e, sp.log):
            v, u = self(e.args[0]), self.fresh()[1]
            self.pairs.append((f"(> {v} 0.0)", u, v))
            self.exact &= self.native
            if self.native:
                self.facts.append(f"(=> (> {v} 0.0) (= (exp {u}) {v}))")
            return u
        if isinstance(e, (sp.cosh, sp.sinh, sp.tanh)):
            up = sp.exp(e.args[0])
            u, d = self(up), self(sp.Pow(up, -1, evaluate=False))
            if isinstance(e, sp.tanh):
                return f"(/ (- {u} {d}) (+ {u} {d}))"
            return f"(* 0.5 ({'+' if isinstance(e, sp.cosh) else '-'} {u} {d}))"
        if isinstance(e, sp.Abs):
            a = self(e.args[0])
            return f"(ite (>= {a} 0.0) {a} (- {a}))"
        if isinstance(e, (sp.Min, sp.Max)):
            out, *rest = map(self, e.args)
            for a in rest:
                out = f"(ite ({'<' if isinstance(e, sp.Min) else '>'} {a} {out}) {a} {out})"
            return out
        if (
            isinstance(e, sp.Piecewise)
            and e.args[-1].cond is sp.true
            and all(a.cond.is_Relational for a in e.args[:-1])
        ):
            out = self(e.args[-1].expr)
            for value, c in reversed(e.args[:-1]):
                out = f"(ite {self.rel((c.lhs, c.rel_op, c.rhs))} {self(value)} {out})"
            return out
        if isinstance(e, (sp.floor, sp.ceiling)):
            a, k = self(e.args[0]), self.fresh(True)[1]
            self.exact &= not self.relax
            self.facts.append(
                f"(and (<= {k} {a}) (< {a} (+ {k} 1.0)))"
                if isinstance(e, sp.floor)
                else f"(and (<= {a} {k}) (< {k} (+ {a} 1.0)))"
            )
            return k
        if isinstance(e, sp.LambertW) and len(e.args) == 1:
            a, w = self(e.args[0]), self.fresh()[1]
            self.facts.append(
                f"(=> (>= (* {a} {self(sp.E)}) (- 1.0)) (and (>= {w} (- 1.0)) (= (* {w} {self.exp(w)}) {a})))"
            )
            return w
        if e.has(sp.zoo, sp.nan, sp.I) or e in (sp.oo, -sp.oo):
            raise Unsupported("not a real number")
        self.exact, r = False, self.fresh()[1]  # factorial, binomial, open Sum...: opaque
        if isinstance(e, sp.factorial) and e.args[0].is_integer:
            a = self(e.args[0])
            self.facts.append(f"(=> (>= {a} 0.0) (and (>= {r} 1.0) (>= {r} {a})))")
        elif e.is_nonnegative:
            self.facts.append(f"(>= {r} 0.0)")
        return r
