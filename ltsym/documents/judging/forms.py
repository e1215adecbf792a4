"""Evidence in how a step is written. These rules are quick, and only warn."""

from collections.abc import Callable

from ltsym.documents.judging import echoes, tails
from ltsym.documents.judging.binders import misbound, self_difference
from ltsym.documents.judging.carried import miscarried
from ltsym.documents.judging.fixes import advising
from ltsym.documents.judging.following import holds_alone
from ltsym.documents.judging.looks import Look, Sign
from ltsym.documents.judging.rules import Rule, registering
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.strays import stray
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.terms.build import MIRRORED
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term

FORMS: list[Rule[Callable[[Look], Sign | None]]] = []
rule = registering(FORMS)


@rule(
    "carried-term",
    "a term that takes no part in the step is carried over with one character changed",
    r"\[ f(x) + \frac{\eta G^2}{2} = g(y) + \frac{\eta G^2}{4} \]",
)
def _carried_term(look: Look) -> Sign | None:
    written = look.chain.readings(look.step)[0].value
    for old, new in miscarried(written.left, written.right, is_exact=written.op == "eq"):
        meant = substitute(written.right, {new: old})
        if not holds_alone(look.chain, look.step, Term(written.op, (meant, written.right))):  # else it is only looser
            return Sign(f"{shown(old)} has become {shown(new)}")
    return None


@rule(
    "miscopied",
    "the formulas around it agree in a part where it differs by one character",
    r"\[ a + \sqrt{\frac{2\ln(1/\delta)}{n}} \le b + \sqrt{\frac{3\ln(1/\delta)}{n}}"
    r" \le c + \sqrt{\frac{2\ln(1/\delta)}{n}} \]",
)
def _miscopied(look: Look) -> Sign | None:
    own, *after = look.findings[look.step :]
    if own.code == "not-a-claim" and not look.chain.task.arrow or after and after[0].code == "proved":
        return None
    found = echoes.miscopied(look.chain.task, look.step)
    return found and Sign("its right side has “{}”, where the formulas around it have “{}”".format(*found))


@rule(
    "stray",
    "the passage has the same symbol in another form, and never in this one",
    r"Let $|X_i| \le c_i$ for all $i$. \[ V \le \sum_{i=1}^n c_{i+1}^2 \]",
)
def _stray(look: Look) -> Sign | None:
    found = stray(look.chain.task, look.step) if look.findings[look.step].code != "not-a-claim" else None
    return found and Sign("its right side has “{}”, where the passage has “{}”".format(*found))


@rule(
    "idle-index",
    "a sum or an optimum runs over a letter that its term lacks, and the term has another in its place",
    r"\[ \hat L = \frac1n \sum_{i=1}^n \ell(h, z_j) \]",
)
def _idle_index(look: Look) -> Sign | None:
    found = misbound(look.chain, look.step)
    return found and Sign("it runs over {}, but its term has {}".format(*found))


@rule(
    "self-difference",
    "a length, a factor, a denominator or the term of a sum is a thing less itself",
    r"\[ P_n(f - f') \le P_n |f - f| \]",
)
def _self_difference(look: Look) -> Sign | None:
    return Sign(f"it has {part}, which is 0") if (part := self_difference(look.chain, look.step)) else None


@rule(
    "no-probability",
    "it compares a probability with a number that is at least 1",
    r"By Hoeffding's inequality, \[ \Pr(|\bar X - \mu| \ge t) \le 2 e^{2 n t^2}. \]",
)
def _no_probability(look: Look) -> Sign | None:
    return Sign(message) if (message := tails.impossible_bound(look.chain, look.step)) else None


@rule(
    "turned-tail",
    "it has the form of an upper bound on a tail, and points the other way",
    r"By Chebyshev's inequality, \[ \Pr(|\bar X - \mu| \ge t) \ge \frac{\sigma^2}{n t^2}. \]",
)
def _turned_tail(look: Look) -> Sign | None:
    if not tails.is_turned(look.chain, look.step):
        return None
    return Sign("it bounds a tail from below", advising(MIRRORED[COMPARISONS[look.chain.task.relations[look.step]]]))


@rule(
    "free-confidence",
    "the bound improves as its chance of failing falls",
    r"With probability $1 - \delta$, \[ L(h) \le \hat L(h) + \sqrt{\frac{\ln|H| - \ln(2/\delta)}{2n}}. \]",
)
def _free_confidence(look: Look) -> Sign | None:
    cost = tails.rewarded_confidence(look.chain, look.step) if not look.chain.said.required else ""
    return Sign(f"it says more as {cost} grows") if cost else None
