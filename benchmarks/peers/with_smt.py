"""Z3 and cvc5. A `sat` counts if the encoding was exact, or if the model is numerically a counterexample."""

import sympy as sp

from .encoding import Smt


def prepared(p, expand):
    p = p.signed().closed()
    return p.map(lambda e: sp.expand_log(sp.expand_power_exp(e))) if expand else p


def z3_try(expand=True, **how):
    def run(p):
        import z3

        enc = Smt(prepared(p, expand), native=False, **how)
        solver = z3.Solver() if enc.has_int else z3.SolverFor("QF_NRA")
        solver.from_string(enc.text)
        result = solver.check()
        if result == z3.unsat:
            return "proved"
        if result == z3.sat:

            def value(name, term):
                v = solver.model().eval((z3.Real if name == term else z3.Int)(name), model_completion=True)
                return sp.Rational(str((v.approx(30) if z3.is_algebraic_value(v) else v).as_string()))

            if enc.exact or p.violated({n: value(*v) for n, v in enc.vars.items()}):
                return "refuted"
        return None

    return run


def cvc5_try(options, native=True, expand=True, **how):
    def run(p):
        import cvc5

        enc = Smt(prepared(p, expand), native=native, **how)
        tm = cvc5.TermManager()
        solver, symbols = cvc5.Solver(tm), cvc5.SymbolManager(tm)
        for key, value in {"produce-models": "true", **options}.items():
            solver.setOption(key, value)
        parser = cvc5.InputParser(solver, symbols)
        logic = ("QF_NIRA" if enc.has_int else "QF_NRA") + ("T" if "(exp " in enc.text or "real.pi" in enc.text else "")
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{enc.text}", "claim")
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, symbols)
        result = solver.checkSat()
        if result.isUnsat():
            return "proved"
        if result.isSat() and enc.exact:
            return "refuted"
        values = {str(t): solver.getValue(t) for t in symbols.getDeclaredTerms()}
        point = {n: values[v[0]] for n, v in enc.vars.items()}
        if all(v.isRealValue() for v in point.values()) and p.violated(
            {n: sp.Rational(v.getRealValue()) for n, v in point.items()}
        ):
            return "refuted"
        return None

    return run
