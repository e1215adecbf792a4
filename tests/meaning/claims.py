"""A seeded generator of claims whose truth is known.

A true claim is an instance of a line of laws.txt, rearranged. A false one is the same with one slip, and comes with a
model that meets its givens and in which it fails.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from meaning.models import Problem
from meaning.reading import Node, declaration, read
from meaning.values import Model
from meaning.writing import text

CONSTANTS = ("1", "2", "2", "3", "3", "4", "5", "1/2", "3/2", "1/3")
UNARY = ("x", "x", "x", "x^2", "abs(x)", "K*x", "x + K", "x - K", "K - x", "K*x + J", "(x - K)^2", "max(x, 0)", "x^3")
BINARY = ("x + y", "x - y", "x*y", "K*x + y", "x - K*y", "K*x + J*y", "x*y + K", "abs(x - y)", "x^2 + y", "max(x, y)")
SHAPES = {
    **dict.fromkeys("cd", CONSTANTS),
    **dict.fromkeys("FG", UNARY),
    **dict.fromkeys("AB", BINARY),
    "N": ("x^2", "abs(x)", "K*x^2", "abs(x - K)", "(x + K)^2", "max(x, 0)", "x^2 + K", "exp(x)"),
    "C": ("x^2", "abs(x)", "exp(x)", "(x - K)^2", "K*x^2 + J", "abs(x + K)", "max(x, K)", "exp(-x)"),
    "M": ("x", "K*x", "x + K", "K*x - J", "exp(x)", "x^3"),
}
# Increasing maps, to be applied to both sides.
FRAMES = ("x", "x", "K*x", "x/K", "x + K", "x - K", "K*x + J", "x + r", "x - K*r", "x + r^2", "K*x + r")
REVERSED = {"<": ">", "<=": ">=", "=": "=", ">=": "<=", ">": "<"}


@dataclass(frozen=True)
class Claim:
    family: str
    claim: str
    given: tuple[str, ...]
    lines: tuple[str, ...] = ()  # of a `Proof` that ends in the claim
    failure: Model | None = field(default=None, compare=False)  # None if the claim is true

    @property
    def problem(self) -> Problem:
        return Problem(self.claim, self.given)


def families() -> tuple[dict[str, float], dict[str, list[str]]]:
    shares, laws = {}, {}
    for line in Path(__file__).with_name("laws.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[(\w+) ([\d.]+)\] ?(.*)", line):
            family, share, common = heading.groups()
            shares[family], laws[family] = float(share), []
        elif line and not line.startswith("#"):
            claim, given, lines = re.fullmatch(r"(.*?)(?:   if (.*?))?(?:   by (.*))?", line).groups("")
            laws[family].append(f"{claim}\n{common}; {given}\n{lines}")
    return shares, laws


SHARES, LAWS = families()


def substitute(formula: str, names: dict[str, str]) -> str:
    return re.sub(r"[A-Za-z]+", lambda word: names.get(word[0], word[0]), formula)


def shape(forms: tuple[str, ...], random: Random) -> str:
    return substitute(random.choice(forms), {letter: random.choice("2345") for letter in "JK"})


def instance(family: str, law: str, random: Random, slip: bool) -> Claim:
    law = re.sub("«(.*?)»", lambda found: random.choice(found[1].split("|")), law)
    shapes = {letter: shape(forms, random) for letter, forms in SHAPES.items()}

    def fill(hole):
        arguments = [f"({argument})" for argument in (hole[2] or "").split(";")]
        filled = substitute(shapes[hole[1]], dict(zip("xy", arguments, strict=False)))
        return filled if filled.isdigit() else f"({filled})"

    # A slip that is written twice is made in both places. The slips of an argument are one slip.
    places = re.findall("⟨(.*?)⟩", law)
    slipped = [] if not slip else places if family == "proofs" else [random.choice(places)]
    taken = {place: random.choice(place.split("|")[1:]) for place in slipped}
    law = re.sub("⟨(.*?)⟩", lambda found: taken.get(found[1], found[1].split("|")[0]), law)
    claim, given, lines = re.sub(r"@(\w)(?:\{(.*?)\})?", fill, law).split("\n")
    givens = tuple(part if declaration(part) else text(read(part)) for part in given.split("; ") if part)
    return Claim(family, text(read(claim)), givens, tuple(filter(None, lines.split("; "))))


def is_numeric(tree: Node, claim: Claim) -> bool:
    """Whether this is one comparison of two numbers."""
    vectors = claim.family in ("vectors", "lengths") and not re.search(r"norm|dot|card", claim.claim)
    return tree.op == "chain" and len(tree.args) == 2 and not vectors and not claim.lines


def blunder(claim: Claim, random: Random) -> Claim:
    """A slip that any statement can suffer: a lost given, another relation, or a side that is a little off."""
    tree = read(claim.claim)
    # Without a least length a sum could run backwards, which SymPy and the text read differently.
    losable = [given for given in claim.given if not declaration(given) and given not in ("T >= 1", "n >= 1")]
    if losable and random.random() < 0.4:
        lost = random.choice(losable)
        return replace(claim, given=tuple(given for given in claim.given if given != lost))
    if not is_numeric(tree, claim):
        return claim
    left, right = map(text, tree.args)
    relation = tree.name if tree.name != "=" else random.choice(("<=", ">="))
    nudge = f"{'-' if '<' in relation else '+'} 1/{random.choice((10, 100))}"
    endings = (f"{REVERSED[relation]} {right}", f"= {right}", f"{relation[0]} {right}", f"{relation} ({right}) {nudge}")
    return replace(claim, claim=text(read(f"{left} {random.choice(endings)}")))


def rearranged(claim: Claim, random: Random, weaken: bool) -> Claim:
    """An equivalent claim, or with `weaken` perhaps a weaker one."""
    tree = read(claim.claim)
    if is_numeric(tree, claim):
        relation, frame = tree.name, shape(FRAMES, random)
        left, right = (substitute(frame, {"x": f"({text(side)})"}) for side in tree.args)
        if weaken and relation == "=" and random.random() < 0.3:
            relation = random.choice(("<=", ">="))
        if weaken and relation in ("<=", ">=") and random.random() < 0.15:
            relation, right = relation[0], f"{right} {'+' if '<' in relation else '-'} 1/100"
        if random.random() < 0.15:
            left, right = f"{left} - ({right})", "0"
        if random.random() < 0.4:
            left, relation, right = right, REVERSED[relation], left
        claim = replace(claim, claim=text(read(f"{left} {relation} {right}")))
    if random.random() < 0.5:
        claim = renamed(claim, {"H": "calH", "F": "calF"})
    return claim


def renamed(claim: Claim, names: dict[str, str]) -> Claim:
    given, lines = (tuple(substitute(part, names) for part in parts) for parts in (claim.given, claim.lines))
    return replace(claim, claim=substitute(claim.claim, names), given=given, lines=lines)


def generate(random: Random, family: str | None = None) -> Claim:
    family = family or random.choices(list(SHARES), list(SHARES.values()))[0]
    true = random.random() < 0.5
    while True:
        law = random.choice(LAWS[family])
        slip = not true and "⟨" in law and (family == "proofs" or random.random() < 0.75)
        claim = instance(family, law, random, slip)
        if not true and not slip:
            claim = blunder(claim, random)
        claim = rearranged(claim, random, weaken=true)
        models, failure = claim.problem.search(random, enough=6 if true else 24)
        assert not (true and failure), f"laws.txt has a false line: {claim} fails in {failure}"
        if models and (true or failure):
            return replace(claim, failure=failure)
