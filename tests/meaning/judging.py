"""Put generated claims to ltsym's public interface, and hold each verdict against the oracle."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from meaning import writing
from meaning.claims import Claim, generate, renamed
from meaning.counterexamples import objection
from meaning.reading import declaration, read

import ltsym

SYNTAXES = ("text", "latex", "sympy")
SMALL = ("b", "c", "m", "p", "q", "u", "alpha", "beta", "theta", "mu", "xi", "rho", "tau", "lambda")
CAPITALS = ("B", "C", "G", "J", "N", "S", "U", "V")
IRRELEVANT = ("o > 0", "0 < o < 1", "o integer", "o in R^l", "psi: R -> R", "psi: R -> {0, 1}", "O finite class")
IRRELEVANT_RANDOM = ("O random", "O iid(l)", "o ~ O", "o sign")
METHODS = {"≤": "le", "<": "lt"}


@dataclass(frozen=True)
class Answer:
    claim: Claim
    syntax: str
    status: str  # a verdict, "refused" or "crashed"
    printed: str = ""
    fault: str = ""
    read_back: bool = False  # whether its counterexample was evaluated again


def written(claim: Claim, syntax: str) -> list:
    """The claim, then its givens. Declarations, and givens that the syntax cannot say, stay plain text."""
    if syntax == "text":
        return [claim.claim, *claim.given]
    if claim.lines:
        raise writing.Inexpressible
    problem = claim.problem
    scalar = ("random", "independent", "iid", "integer", "function")
    barred = {name for d in problem.declarations if d.size or d.kind not in scalar for name in d.names}

    def write(formula):
        if syntax == "latex":
            latex = writing.latex(read(formula))
            return latex if "\\" in latex else f"${latex}$"
        return writing.sympy(read(formula), set(problem.random), {*problem.integers, *problem.sizes}, barred)

    forms = [write(claim.claim), *claim.given]
    for place, given in enumerate(claim.given, 1):
        with suppress(writing.Inexpressible):
            forms[place] = given if declaration(given) else write(given)
    return forms


def syntaxes(claim: Claim) -> list[str]:
    found = []
    for syntax in SYNTAXES:
        with suppress(writing.Inexpressible):
            written(claim, syntax)
            found.append(syntax)
    return found


def argue(claim: Claim, timeout: float):
    let = [given for given in claim.given if declaration(given)]
    proof = ltsym.Proof(let=let, given=[given for given in claim.given if given not in let], timeout=timeout)
    for line in claim.lines:
        if ":=" in line:
            proof.define(line)
        elif block := re.fullmatch("fix (.*?): (.*)", line):
            with proof.fix(block[1]):
                for fact in block[2].split(", "):
                    proof.have(fact)
        elif "≤" in line:
            first, *steps = re.split(" ([≤<]) ", line)
            chain = proof.start(first)
            for relation, side in zip(steps[::2], steps[1::2], strict=True):
                getattr(chain, METHODS[relation])(side)
        else:
            proof.have(line)
    proof.have(claim.claim)
    return proof.conclude()


def ask(claim: Claim, syntax: str, timeout: float) -> Answer:
    formula, *given = written(claim, syntax)
    try:
        verdict = argue(claim, timeout) if claim.lines else ltsym.prove(formula, given=given, timeout=timeout)
        status, printed = verdict.status, verdict.render()
    except ltsym.InputError as error:
        # A line that does not follow is how a `Proof` says "undecided".
        status, printed = "undecided" if claim.lines else "refused", str(error)
    except Exception as error:
        return Answer(claim, syntax, "crashed", repr(error), "crashed")
    return judged(Answer(claim, syntax, status, printed))


def judged(answer: Answer) -> Answer:
    claim = answer.claim
    if answer.status == "proved" and claim.failure:
        return replace(answer, fault="proved, but false")
    if answer.status == "refuted" and not claim.failure:
        return replace(answer, fault="refuted, but true")
    if "can never hold" in answer.printed and answer.status == "refused":
        return replace(answer, fault="the givens are called contradictory, but have a model")
    if answer.status == "refuted" and (found := objection(claim.problem, answer.printed)) is not None:
        return replace(answer, read_back=True, fault=found and f"a bad counterexample: {found}")
    return answer


def variant(claim: Claim, syntax: str, random: Random) -> tuple[str, Claim, str]:
    """A change that cannot alter the truth: its name, and the claim and syntax that result."""
    others = [other for other in syntaxes(claim) if other != syntax]
    change = random.choice(["a renaming", "an irrelevant given", *["a change of syntax"] * bool(others)])
    if change == "a change of syntax":
        return change, claim, random.choice(others)
    words = set(re.findall("[A-Za-z]+", " ".join([claim.claim, *claim.given, *claim.lines])))
    if change == "a renaming":
        # The case of a letter is kept, as it can decide what is random.
        old = random.choice(sorted({word for word in words if len(word) == 1} - {"E", "R"}) or ["x"])
        new = random.choice([name for name in (CAPITALS if old.isupper() else SMALL) if name not in words])
        return change, renamed(claim, {old: new}), syntax
    # Where randomness is only inferred, declaring some would end the inference.
    inferred = len(claim.problem.declarations) > sum(bool(declaration(given)) for given in claim.given)
    given = list(claim.given)
    given.insert(random.randint(0, len(given)), random.choice(IRRELEVANT + IRRELEVANT_RANDOM * (not inferred)))
    return change, replace(claim, given=tuple(given)), syntax


def trial(seed: int, index: int, timeout: float, family: str | None = None, varied: float = 0.2) -> list[Answer]:
    """The answer to one claim and, for a share `varied` of the claims, to a variant of it."""
    random = Random(f"{seed}:{index}")
    claim = generate(random, family)
    possible = syntaxes(claim)  # SymPy can say the fewest, so it gets more of those
    syntax = random.choices(possible, [1 + 2 * (other == "sympy") for other in possible])[0]
    first = ask(claim, syntax, timeout)
    if random.random() >= varied:
        return [first]
    change, claim, syntax = variant(claim, syntax, random)
    second = ask(claim, syntax, timeout)
    # A verdict that turns round needs no check of its own: one of the two is wrong.
    if (first.status == "refused") != (second.status == "refused") and not second.fault:
        second = replace(second, fault=f"refused on only one side of {change}")
    return [first, second]


def report(answers: list[Answer]) -> str:
    lines = []
    for answer in answers:
        claim, *given = written(answer.claim, answer.syntax)
        lines += [f"{answer.fault or 'no fault'} ({answer.claim.family}, {answer.syntax}, {answer.status}): {claim}"]
        lines += [f"    given {part}" for part in given] + [f"    line {line}" for line in answer.claim.lines]
        if answer.status == "proved" and answer.claim.failure:
            lines.append(f"    fails in {answer.claim.failure}")
        elif answer.status != "proved":
            lines += [f"    | {line}" for line in answer.printed.splitlines()]
    return "\n".join(lines)
