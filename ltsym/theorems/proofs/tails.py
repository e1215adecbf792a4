"""Tail bounds from moments."""

from ltsym.proof.theorem import Theorem
from ltsym.theorems.proofs.library import Begin, Script, proves
from ltsym.theorems.proofs.notation import SAMPLE

# Independent copies of X, which is a function of the example drawn.
_COPIES = (*SAMPLE, "value: D -> R", "draw ~ D", "X := value(draw)", "X_bar := 1/n * sum(i = 1..n) value(z_i)")
_VARIANCE = {"let": _COPIES, "given": ["X - E[X] <= b", "Var[X] <= v", "b > 0", "v > 0", "t >= 0"]}
_UNIT = ("0 <= X <= 1", "E[X] == p", "p > 0")
_METHOD = "Chernoff's method, as in the proof of {hoeffding|Hoeffding's inequality},"


@proves("markov")
def markov(begin: Begin) -> Theorem:
    proof = begin(let="X random", given=["X >= 0", "t > 0"])
    proof.say("Since $X >= 0$,")
    chain = proof.start("Pr[X >= t]").eq("E[indicator(X >= t)]", because=" ")
    chain.le("E[X/t]", because="comparing pointwise").eq("E[X]/t", because=" ")
    return proof.conclude()


@proves("chebyshev")
def chebyshev(begin: Begin) -> Theorem:
    proof = begin(let="X random", given="t > 0")
    chain = proof.start("Pr[abs(X - E[X]) >= t]").eq("Pr[(X - E[X])^2 >= t^2]", because="squaring")
    chain.le("Var[X]/t^2", proof.use("markov", X="(X - E[X])^2", t="t^2"))
    return proof.conclude()


@proves("cantelli")
def cantelli(begin: Begin) -> Theorem:
    proof = begin(let=["X random", "v := Var[X]"], given="t > 0")
    proof.define("Y := X - E[X]", "u := v/t")
    with proof.routine():
        proof.have("v >= 0")
    chain = proof.start("Pr[Y >= t]").le("Pr[(Y + u)^2 >= (t + u)^2]", because="shifting and squaring")
    chain.le("E[(Y + u)^2]/(t + u)^2", by="markov").eq("(v + u^2)/(t + u)^2", because="$Y$ has mean $0$")
    chain.eq("v/(v + t^2)", because=" ")
    return proof.conclude()


@proves("exponential-parabola")
def exponential_parabola(begin: Begin) -> Theorem:
    proof = begin(given=["u <= c", "c > 0"])
    with proof.suppose("u <= 0"):
        proof.have("(exp(c) - 1 - c)/c^2 >= 1/2")
        proof.start("exp(u)").le("1 + u + u^2/2").le("1 + u + u^2*(exp(c) - 1 - c)/c^2")
    with proof.suppose("u > 0"):
        proof.have("(exp(u) - 1 - u)/u^2 <= (exp(c) - 1 - c)/c^2")
        proof.have("exp(u) <= 1 + u + u^2*(exp(c) - 1 - c)/c^2")
    return proof.conclude("exp(u) <= 1 + u + u^2*(exp(c) - 1 - c)/c^2")


@proves("bennett")
def bennett(begin: Begin) -> Theorem:
    proof = begin(**_VARIANCE)
    claim = "Pr[X_bar - E[X] >= t] <= exp(-n*v/b^2*((1 + b*t/v)*log(1 + b*t/v) - b*t/v))"
    proof.define("Y := X - E[X]", "s := log(1 + b*t/v)/b", "c := (exp(s*b) - 1 - s*b)/b^2")
    with proof.routine():
        proof.have("s >= 0 and c >= 0")
        with proof.suppose("t <= 0"):
            proof.have("t == 0")
            proof.have("exp(s*Y) <= 1 + s*Y + c*Y^2")
        with proof.suppose("t > 0"):
            proof.have("exp(s*Y) <= 1 + s*Y + c*Y^2", proof.use("exponential-parabola", u="s*Y", c="s*b"))
        proof.have("exp(s*Y) <= 1 + s*Y + c*Y^2")
    proof.say("The ratio $(exp(u) - 1 - u)/u^2$ increases with $u$, and $Y <= b$. So")
    chain = proof.start("E[exp(s*Y)]").le("E[1 + s*Y + c*Y^2]", because=" ")
    chain.le("1 + c*v", because="$Y$ has mean $0$").le("exp(c*v)", because=" ")
    proof.say(f"With $X_bar$ for the average, {_METHOD} gives")
    return proof.conclude(claim, proof.use("chernoff-method", g="draw -> Y", c="c*v"))


@proves("bennett-exponent")
def bennett_exponent(begin: Begin) -> Theorem:
    return begin(given="u >= 0").conclude("(1 + u)*log(1 + u) - u >= u^2/(2 + 2*u/3)")


@proves("bernstein")
def bernstein(begin: Begin) -> Theorem:
    proof = begin(**_VARIANCE)
    proof.define("u := b*t/v")
    proof.say("With $X_bar$ for the average,")
    chain = proof.start("Pr[X_bar - E[X] >= t]").le("exp(-n*v/b^2*((1 + u)*log(1 + u) - u))", "bennett")
    chain.le("exp(-n*v/b^2*u^2/(2 + 2*u/3))", "bennett-exponent", "comparing second derivatives")
    chain.eq("exp(-n*t^2/(2*v + 2*b*t/3))")
    return proof.conclude()


def _unit_moment(proof: Script, s: str) -> None:
    """The chain that begins each of Chernoff's bounds."""
    with proof.routine():
        proof.have(f"exp({s}*X) <= 1 - X + X*exp({s})", proof.use("chord", q="X", u=s))
    proof.say("The exponential function lies below its chord over `[0, 1]`, so")
    chain = proof.start(f"E[exp({s}*X)]").le(f"E[1 - X + X*exp({s})]", because=" ")
    chain.eq(f"1 - p + p*exp({s})", because=" ")


@proves("chernoff-kl")
def chernoff_kl(begin: Begin) -> Theorem:
    proof = begin(let=_COPIES, given=[*_UNIT, "p <= q < 1"])
    proof.define("s := log(q*(1 - p)/(p*(1 - q)))")
    _unit_moment(proof, "s")
    proof.say(f"The right side is $(1 - p)/(1 - q)$. With $X_bar$ for the average, {_METHOD} gives")
    method = proof.use("chernoff-method", g="value", t="q", c="log((1 - p)/(1 - q))")
    return proof.conclude("Pr[X_bar >= q] <= exp(-n*(q*log(q/p) + (1 - q)*log((1 - q)/(1 - p))))", method)


@proves("chernoff-upper")
def chernoff_upper(begin: Begin) -> Theorem:
    proof = begin(let=_COPIES, given=[*_UNIT, "eta >= 0"])
    proof.define("s := log(1 + eta)")
    _unit_moment(proof, "s")
    with proof.routine():
        proof.have("E[exp(s*X)] <= exp(p*eta)")
        proof.have("(1 + eta)*log(1 + eta) - eta >= eta^2/(2 + eta)")
    proof.say(f"The right side is at most $exp(p*eta)$. With $X_bar$ for the average, {_METHOD} gives")
    method = proof.use("chernoff-method", g="value", t="(1 + eta)*p", c="p*eta")
    chain = proof.start("Pr[X_bar >= (1 + eta)*p]").le("exp(-n*p*((1 + eta)*log(1 + eta) - eta))", method, " ")
    chain.le("exp(-n*p*eta^2/(2 + eta))", because="$log(1 + eta) >= 2*eta/(2 + eta)$")
    return proof.conclude()


@proves("chernoff-lower")
def chernoff_lower(begin: Begin) -> Theorem:
    proof = begin(let=_COPIES, given=[*_UNIT, "eta >= 0"])
    _unit_moment(proof, "(-eta)")
    with proof.routine():
        proof.have("E[exp(-eta*X)] <= exp(p*(exp(-eta) - 1))")
        proof.have("exp(-eta) - 1 + eta*(1 - eta) <= -eta^2/2")
    proof.say(f"The right side is at most $exp(p*(exp(-eta) - 1))$. With $X_bar$ for the average, {_METHOD} gives")
    method = proof.use("chernoff-method", g="draw -> -X", s="eta", t="-(1 - eta)*p", c="p*(exp(-eta) - 1)")
    chain = proof.start("Pr[X_bar <= (1 - eta)*p]").le("exp(n*p*(exp(-eta) - 1 + eta*(1 - eta)))", method, " ")
    chain.le("exp(-n*p*eta^2/2)", because="$exp(-eta) <= 1 - eta + eta^2/2$")
    return proof.conclude()


@proves("sub-gaussian-maximum")
def sub_gaussian_maximum(begin: Begin) -> Theorem:
    moments = "forall i in 1..N: forall lam in R: E[exp(lam*X_i)] <= exp(lam^2*s^2/2)"
    proof = begin(let="X random(N)", given=[moments, "s >= 0", "t > 0"])
    proof.say("For any $t > 0$,")
    chain = proof.start("exp(t*E[sup(i = 1..N) X_i])").le("E[exp(t*sup(i = 1..N) X_i)]", by="jensen")
    chain.le("sum(i = 1..N) E[exp(t*X_i)]", because="a maximum is at most the sum")
    chain.le("N*exp(t^2*s^2/2)", because="the hypothesis")
    chain.isolate("E[sup(i = 1..N) X_i]").minimize("t")
    return proof.conclude("E[sup(i = 1..N) X_i] <= s*sqrt(2*log(N))")
