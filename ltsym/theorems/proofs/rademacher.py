"""Symmetrization, the Rademacher bounds, and Massart's lemma."""

from ltsym.proof.chains import Fact
from ltsym.proof.theorem import Theorem
from ltsym.theorems.proofs.library import Begin, Script, proves
from ltsym.theorems.proofs.notation import CHANGE, EXAMPLES, GHOST, LABELLED, LEVEL, REPLACED, for_all_likely

_CLASS = (
    *GHOST,
    "calF class",
    "L(f in calF) := E(z ~ D)[f(z)]",
    "L_n(f in calF) := 1/n * sum(i = 1..n) f(z_i)",
    "L_n'(f in calF) := 1/n * sum(i = 1..n) f(z_i')",
    "EmpRad_S(calF) := E_sigma[sup(f in calF) 1/n * sum(i = 1..n) sigma_i*f(z_i)]",
    "AbsEmpRad_S(calF) := E_sigma[sup(f in calF) abs(1/n * sum(i = 1..n) sigma_i*f(z_i))]",
    "Rad_n(calF) := E_S[EmpRad_S(calF)]",
    "AbsRad_n(calF) := E_S[AbsEmpRad_S(calF)]",
)
_UNIT, _SIGNED = (f"forall f in calF: forall z in support(D): {low} <= f(z) <= 1" for low in (0, -1))
_MEANS = "Write $L(f)$ for the mean of $f$, and $L_n(f)$ for its average over $S$."
_LOSSES = ("calF := {ell(h): h in calH}", "R_ell := E_sigma[sup(h in calH) 1/n * sum(i = 1..n) sigma_i*ell(h, z_i)]")


def _symmetrize(proof: Script, size: str, complexity: str) -> Theorem:
    """`size` is "abs" for the two-sided deviation, and empty for the one-sided."""

    def largest(body: str) -> str:
        return f"sup(f in calF) {size}({body})"

    proof.say(f"""{_MEANS} Let $S'$ be a second, independent sample, with averages $L_n'(f)$. Trading $z_i$ for $z_i'$
        wherever $sigma_i == -1$ does not change the joint law of the two samples. So""")
    chain = proof.start(f"E_S[{largest('L(f) - L_n(f)')}]")
    chain.eq("E_S[" + largest("E_S'[L_n'(f) - L_n(f)]") + "]", because="the second sample has the same mean")
    chain.le("E(S, S')[" + largest("L_n'(f) - L_n(f)") + "]", because="Jensen's inequality")
    traded = largest("1/n * sum(i = 1..n) sigma_i*(f(z_i') - f(z_i))")
    chain.eq(f"E(S, S', sigma)[{traded}]", because="trading")
    halves = [largest(f"1/n * sum(i = 1..n) {term}") for term in ("sigma_i*f(z_i')", "(-sigma_i*f(z_i))")]
    chain.le(f"E(S', sigma)[{halves[0]}] + E(S, sigma)[{halves[1]}]", because="splitting the supremum")
    chain.eq(f"2*{complexity}(calF)", because="$-sigma_i$ is a random sign too")
    return proof.conclude()


@proves("symmetrization")
def symmetrization(begin: Begin) -> Theorem:
    return _symmetrize(begin(let=_CLASS), "abs", "AbsRad_n")


@proves("signed-symmetrization", under="symmetrization")
def signed_symmetrization(begin: Begin) -> Theorem:
    return _symmetrize(begin(let=_CLASS), "", "Rad_n")


# For a bounded class every mean and supremum is seen to exist at once, which makes these two much quicker to replay.


@proves("bounded-symmetrization", under="symmetrization")
def bounded_symmetrization(begin: Begin) -> Theorem:
    return _symmetrize(begin(let=_CLASS, given=_SIGNED), "abs", "AbsRad_n")


@proves("bounded-signed-symmetrization", under="symmetrization")
def bounded_signed_symmetrization(begin: Begin) -> Theorem:
    return _symmetrize(begin(let=_CLASS, given=_UNIT), "", "Rad_n")


def _concentrated(proof: Script, quantity: str, c: str, delta: str, claim: str, *parts: tuple[str, str]) -> Fact:
    """McDiarmid's inequality for a quantity that one example moves by at most c/n, as a sum of parts that do less."""
    if "S_new" not in proof.names():
        proof.notation(REPLACED)
    with proof.routine():
        for part, share in [*parts, (quantity, c)]:
            with proof.fix(*CHANGE):
                proof.have(f"{part} - lambda(S -> {part})(S_new(i, w)) <= {share}/n")
    return proof.have(claim, proof.use("mcdiarmid-level", Phi=f"S -> {quantity}", c=c, delta=delta))


@proves("rademacher-two-sided")
def rademacher_two_sided(begin: Begin) -> Theorem:
    proof = begin(let=_CLASS, given=[_SIGNED, LEVEL])
    proof.say(_MEANS)
    proof.define("Phi := sup(f in calF) abs(L(f) - L_n(f))")
    proof.say("Changing one example moves each average, and so $Phi$, by at most $2/n$.")
    near = _concentrated(proof, "Phi", "2", "delta", "Pr[Phi <= E[Phi] + sqrt(2*log(1/delta)/n)] >= 1 - delta")
    proof.have("E[Phi] <= 2*AbsRad_n(calF)", "bounded-symmetrization")
    proof.say("Together these give the claim.")
    with proof.routine(), proof.on(near):
        proof.have("sup(f in calF) abs(L(f) - L_n(f)) <= 2*AbsRad_n(calF) + sqrt(2*log(1/delta)/n)")
    return proof.conclude()


@proves("rademacher-two-sided-empirical")
def rademacher_two_sided_empirical(begin: Begin) -> Theorem:
    proof, gap = begin(let=_CLASS, given=[_SIGNED, LEVEL]), "sup(f in calF) abs(L(f) - L_n(f))"
    proof.say(_MEANS)
    proof.define("t := sqrt(2*log(2/delta)/n)")
    bound = proof.use("rademacher-two-sided", delta="delta/2")
    first = proof.have(f"Pr[{gap} <= 2*AbsRad_n(calF) + t] >= 1 - delta/2", bound)
    proof.say("Changing one example moves the empirical complexity by at most $2/n$.")
    close = "Pr[AbsRad_n(calF) <= AbsEmpRad_S(calF) + t] >= 1 - delta/2"
    with proof.on(first, _concentrated(proof, "-AbsEmpRad_S(calF)", "2", "delta/2", close)):
        proof.have(f"{gap} <= 2*AbsEmpRad_S(calF) + 3*sqrt(2*log(2/delta)/n)")
    return proof.conclude()


@proves("rademacher")
def rademacher(begin: Begin) -> Theorem:
    proof = begin(let=_CLASS, given=[_UNIT, LEVEL])
    proof.say(_MEANS)
    proof.define("Phi := sup(f in calF) (L(f) - L_n(f))")
    proof.say("Changing one example moves each average, and so $Phi$, by at most $1/n$.")
    near = _concentrated(proof, "Phi", "1", "delta", "Pr[Phi <= E[Phi] + sqrt(log(1/delta)/(2*n))] >= 1 - delta")
    proof.say("The proof of {symmetrization|symmetrization}, without its absolute values, gives")
    proof.have("E[Phi] <= 2*Rad_n(calF)", "bounded-signed-symmetrization")
    proof.say("Together these give the claim, since $L(f) <= L_n(f) + Phi$ for every $f$.")
    with proof.routine(), proof.on(near), proof.fix("f in calF"):
        proof.start("L(f)").le("L_n(f) + Phi").le("L_n(f) + 2*Rad_n(calF) + sqrt(log(1/delta)/(2*n))")
    return proof.conclude()


@proves("rademacher-empirical")
def rademacher_empirical(begin: Begin) -> Theorem:
    proof = begin(let=_CLASS, given=[_UNIT, LEVEL])
    proof.say(_MEANS)
    proof.define("t := sqrt(log(2/delta)/(2*n))")
    bound = proof.use("rademacher", delta="delta/2")
    first = proof.have("Pr[forall f in calF: L(f) <= L_n(f) + 2*Rad_n(calF) + t] >= 1 - delta/2", bound)
    proof.say("Changing one example moves the empirical complexity by at most $1/n$.")
    close = "Pr[Rad_n(calF) <= EmpRad_S(calF) + t] >= 1 - delta/2"
    with proof.on(first, _concentrated(proof, "-EmpRad_S(calF)", "1", "delta/2", close)):
        proof.have("forall f in calF: L(f) <= L_n(f) + 2*EmpRad_S(calF) + 3*sqrt(log(2/delta)/(2*n))")
    return proof.conclude()


@proves("massart")
def massart(begin: Begin) -> Theorem:
    given = ["forall x in calA: norm(x) <= r", "r >= 0", "t > 0"]
    proof = begin(let=["calA finite subset of R^n", "sigma signs(n)"], given=given)
    proof.say("For any $t > 0$,")
    chain = proof.start("exp(t*E[sup(x in calA) dot(sigma, x)])")
    chain.le("E[exp(t*sup(x in calA) dot(sigma, x))]", by="jensen")
    chain.le("sum(x in calA) E[exp(t*dot(sigma, x))]", because="a maximum is at most the sum")
    chain.eq("sum(x in calA) prod(i = 1..n) E[exp(t*sigma_i*x_i)]", by="independence")
    chain.le("sum(x in calA) prod(i = 1..n) exp(t^2*x_i^2/2)", by="hoeffding-lemma")
    chain.le("card(calA)*exp(t^2*r^2/2)", because="$norm(x) <= r$")
    chain.isolate("E[sup(x in calA) dot(sigma, x)]").minimize("t")
    proof.say("This covers $r == 0$ and $card(calA) == 1$ too, where no $t$ is best. Now divide by $n$.")
    with proof.routine():
        proof.have("E[sup(x in calA) 1/n * sum(i = 1..n) sigma_i*x_i] <= E[sup(x in calA) dot(sigma, x)]/n")
    return proof.conclude("E[sup(x in calA) 1/n * sum(i = 1..n) sigma_i*x_i] <= r*sqrt(2*log(card(calA)))/n")


@proves("zero-one-loss")
def zero_one_loss(begin: Begin) -> Theorem:
    proof = begin(let=[*EXAMPLES, *_LOSSES], given=LABELLED)
    proof.say("The loss of $h$ on the example in place $i$ is $(1 - y_i*h(x_i))/2$. So")
    correlation = "sup(h in calH) 1/n * sum(i = 1..n) (-y_i*sigma_i*h(x_i))"
    chain = proof.start("E_sigma[sup(h in calH) 1/n * sum(i = 1..n) sigma_i*ell(h, z_i)]")
    chain.eq("E_sigma[sup(h in calH) 1/n * sum(i = 1..n) sigma_i*(1 - y_i*h(x_i))/2]", because=" ")
    chain.eq(f"E_sigma[1/(2*n) * sum(i = 1..n) sigma_i + 1/2 * {correlation}]", because="the first sum is free of $h$")
    chain.eq(f"1/2 * E_sigma[{correlation}]", because="a sign has mean $0$")
    chain.eq("EmpRad_S(calH)/2", because="$-y_i*sigma_i$ is a random sign too")
    return proof.conclude()


def _for_classifiers(proof: Script, general: str, of_losses: str, of_classifiers: str, margin: str) -> Theorem:
    proof.say("Write $R_ell$ for the empirical complexity of the class of losses.")
    likely = proof.have(for_all_likely(f"2*{of_losses} + {margin}"), general)
    proof.have("R_ell == EmpRad_S(calH)/2", "zero-one-loss")
    proof.say("Put this into the bound.")
    with proof.routine():
        proof.have(f"{of_losses} == {of_classifiers}(calH)/2")
        with proof.on(likely):
            proof.have(f"forall h in calH: L(h) <= L_n(h) + {of_classifiers}(calH) + {margin}")
    return proof.conclude()


@proves("rademacher-binary")
def rademacher_binary(begin: Begin) -> Theorem:
    proof = begin(let=[*EXAMPLES, *_LOSSES], given=[*LABELLED, LEVEL])
    return _for_classifiers(proof, "rademacher", "E[R_ell]", "Rad_n", "sqrt(log(1/delta)/(2*n))")


@proves("rademacher-binary-empirical")
def rademacher_binary_empirical(begin: Begin) -> Theorem:
    proof = begin(let=[*EXAMPLES, *_LOSSES], given=[*LABELLED, LEVEL])
    return _for_classifiers(proof, "rademacher-empirical", "R_ell", "EmpRad_S", "3*sqrt(log(2/delta)/(2*n))")


@proves("rademacher-binary-sharp")
def rademacher_binary_sharp(begin: Begin) -> Theorem:
    proof, margin = begin(let=[*EXAMPLES, *_LOSSES], given=[*LABELLED, LEVEL]), "3*sqrt(log(1/delta)/(2*n))"
    proof.define("Phi := sup(h in calH) (L(h) - L_n(h))", "Psi := Phi - EmpRad_S(calH)")
    proof.say("Changing one example moves $Phi$ by at most $1/n$, and the complexity by at most $2/n$.")
    parts = ("Phi", "1"), ("-EmpRad_S(calH)", "2")
    near = _concentrated(proof, "Psi", "3", "delta", f"Pr[Psi <= E[Psi] + {margin}] >= 1 - delta", *parts)
    with proof.routine():
        proof.have("R_ell == EmpRad_S(calH)/2", "zero-one-loss")
    proof.say("With $R_ell$ for the empirical complexity of the class of losses,")
    chain = proof.start("E[Phi]").le(
        "2*E[R_ell]", "bounded-signed-symmetrization", "signed {symmetrization|symmetrization}"
    )
    chain.eq("E[EmpRad_S(calH)]", because="{zero-one-loss|the complexity of the 0–1 loss}")
    proof.say("So the mean of $Psi$ is not positive.")
    with proof.routine(), proof.on(near), proof.fix("h in calH"):
        proof.start("L(h)").le("L_n(h) + Phi").le(f"L_n(h) + EmpRad_S(calH) + {margin}")
    return proof.conclude()
