"""Random models of a problem's declarations, and the search among them for one in which its claim fails.

The outcomes are the equally likely strings of a few digits. Variables that are independent read different digits.
Each declaration reads them in its own order of the outcomes, so it may depend on every other in any way.
"""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from meaning.infinite import LAWS, NATURALS, POINTS, REALS, Laurent, Unknown
from meaning.reading import AVERAGES, Declaration, Node, declaration, free, nodes, read
from meaning.values import Definition, Model, holds, value

HALF = Fraction(1, 2)
# A name takes its values from one palette, so that givens such as `0 <= X <= 1` are often met.
PALETTES = (
    *((0,), (1,), (0, 1), (0, 2), (1, 2), (-1, 0), (-1, 1)),
    *((0, HALF, 1), (0, 0, 3), (-2, 0, 2), (-2, -1, 0, 1, 2, 3)),
)
NUMBERS = (0, 1, 1, 2, 3, HALF, 3 * HALF, -1, -2, -HALF)
INTEGERS = (1, 2, 2, 3, 3, 0, -1)
DRAWS = ("draw", "real draw", "sign")
RANDOM = ("random", "independent", "iid", *DRAWS)
MOST_DIGITS = 6


class Table(dict):
    """A function or a sequence, whose values are chosen as they are asked for."""

    def __init__(self, choose):
        self.choose = choose

    def __call__(self, *arguments):
        if any(isinstance(argument, Laurent) for argument in arguments):
            raise Unknown
        if arguments not in self:
            self[arguments] = self.choose()
        return self[arguments]


class Formula(Laurent):
    """A function on the naturals, such as 1/k."""

    def __call__(self, k):
        return sum(factor * (k if isinstance(k, Laurent) else Fraction(k)) ** p for p, factor in self.terms.items())

    def __repr__(self):
        return "k -> " + " + ".join(f"{factor}*k^{power}" for power, factor in self.terms.items())


class Problem:
    """What a claim and its givens say, by the rules of the manual."""

    def __init__(self, claim: str, given: tuple[str, ...]):
        self.claim = read(claim)
        self.given = [read(text) for text in given if not declaration(text)]
        self.declarations = [found for text in given if (found := declaration(text))]
        self.definitions = dict(definition(d) for d in self.declarations if d.kind == "definition")
        formulas = [self.claim, *self.given]
        if not any(d.kind in RANDOM for d in self.declarations):
            inside = sorted({name for tree in formulas for name in free(tree) - free(tree, skip=AVERAGES)})
            if names := [name for name in inside if name[0].isupper()] or inside:
                self.declarations.append(Declaration("random", tuple(names)))
        self.random = [name for d in self.declarations if d.kind in RANDOM for name in d.names]
        self.sizes = sorted({d.size for d in self.declarations if d.size.isalpha()})
        self.integers = [name for d in self.declarations if d.kind == "integer" for name in d.names]
        bodies = [Node("sum", (Node("set"), d.body), "".join(d.parameters)) for d in self.definitions.values()]
        parts = [node for tree in formulas + bodies for node in nodes(tree)]
        self.measures = sorted({node.name for node in parts if node.op in AVERAGES} - {"", *self.random})
        self.applied = {node.name for node in parts if node.op == "call"}
        self.applied |= {node.args[0].name for node in parts if node.op == "entry"}
        declared = {name for d in self.declarations for name in d.names}
        self.names = sorted(set().union(*map(free, formulas + bodies), declared, self.sizes) - {"Reals"})

    def choice(self, name: str, random: Random):
        """A name's palette, and its value if it is a number. They last until a given objects to them."""
        numbers = (1, 2, 2, 3) if name in self.sizes else INTEGERS if name in self.integers else NUMBERS
        return random.choice(PALETTES), random.choice(numbers)

    def sample(self, choices: dict, random: Random) -> Model:
        def pick(name):
            return random.choice(choices[name][0])

        def length(size):
            return int(size) if size.isdigit() else choices[size][1]

        def element(name, size):
            return tuple(pick(name) for _ in range(length(size))) if size else pick(name)

        def table(name, codomain="R"):
            if codomain.startswith("{"):
                members = value(read(codomain), Model({}), {})
                return Table(lambda: random.choice(members))
            if codomain in self.names:
                return Table(lambda: random.choice(values[codomain]))
            return Table(lambda: element(name, codomain[2:]))

        values = {name: table(name) if name in self.applied else choices[name][1] for name in self.names}
        values |= self.definitions | {"Reals": REALS}
        for kind, names, size, detail in self.declarations:
            for name in names:
                members = range(1, random.randint(1, 3) + 1)
                if kind == "vector":
                    values[name] = element(name, size)
                elif kind == "function":
                    values[name] = table(name, detail)
                elif kind == "functions":
                    values[name] = [table(name) for _ in members]
                elif kind == "hypotheses":
                    values[name] = list(members) if detail or random.random() < 0.4 else NATURALS
                elif kind in ("subset", "numbers"):
                    listed = list(dict.fromkeys(element(name, size) for _ in members))
                    values[name] = REALS if kind == "numbers" and random.random() < 0.5 else listed
        if any(found is NATURALS for found in values.values()):
            for name in sorted(self.applied & set(self.names)):
                terms = {0: random.choice((0, 0, 1)), random.choice((-1, -1, -2, 1)): random.choice((1, 1, 2, -1))}
                values[name] = Formula(terms)
        for name in self.random:
            del values[name]
        alone = [d for d in self.declarations if d.kind == "random" and d.names == tuple(self.random) and not d.size]
        if alone and len(self.random) == 1 and not self.measures and random.random() < 0.3:
            law = random.choice(LAWS)
            return Model(values, [{self.random[0]: law.least + x} for x in POINTS], law=law)
        outcomes = self.outcomes(values, pick, length, random)
        return Model(values, outcomes, {name: [random.randint(1, 4) for _ in outcomes] for name in self.measures})

    def outcomes(self, values: dict, pick, length, random: Random) -> list[dict]:
        """The joint values of the random names. The laws of the draws are added to `values`."""
        declared = [d for d in self.declarations if d.kind in RANDOM]
        groups = [[d for d in declared if d.kind in DRAWS], *([d] for d in declared if d.kind not in DRAWS)]
        widths = [sum(len(d.names) * length(d.size or "1") for d in group if d.kind != "random") for group in groups]
        digits = max(*widths, 1) + (max(widths) < 2 and random.random() < 0.3)
        if digits > MOST_DIGITS:
            raise Unknown
        base = 2 if digits > 2 or any(d.kind == "sign" for d in declared) else random.choice((2, 2, 3))
        strings = list(itertools.product(range(base), repeat=digits)) if declared else [()]
        outcomes, laws = [{} for _ in strings], {}
        for group in groups:
            order = random.sample(strings, len(strings)) if random.random() < 0.5 else strings
            places = itertools.count()
            for kind, names, size, law in group:
                shared = [-1, 1] if kind == "sign" else [pick(names[0]) for _ in range(base)]
                if law:
                    shared = laws.setdefault(law, shared if kind == "real draw" else list(range(base)))
                for name in names:
                    columns = []
                    for _ in range(length(size or "1")):
                        if kind == "random":
                            columns.append([pick(name) for _ in order])
                        else:
                            atoms = [pick(name) for _ in range(base)] if kind == "independent" else shared
                            place = next(places)
                            columns.append([atoms[string[place]] for string in order])
                    for outcome, entries in zip(outcomes, zip(*columns, strict=True), strict=True):
                        outcome[name] = entries if size else entries[0]
        values |= laws
        return outcomes

    def tighten(self, model: Model, random: Random) -> None:
        """Meet `Z = X + Y`, and at times `Z <= Y`, by setting Z, if nothing is declared of it but that it is random."""
        loose = {name for d in self.declarations if d.kind == "random" and not d.size for name in d.names}
        for op, sides, relations in self.given:
            if op == "chain" and sides[-2].op == "name" and sides[-2].name in loose and not model.law:
                tight = relations == "=" or sides[-1].name in loose and random.random() < 0.5
                for outcome in model.outcomes if tight else ():
                    outcome[sides[-2].name] = value(sides[-1], model, outcome)

    def models(self, random: Random, tries: int) -> Iterator[Model]:
        """Models that meet the givens."""
        choices, again = {}, self.names
        for _ in range(tries):
            choices |= {name: self.choice(name, random) for name in again}
            again = self.names
            with suppress(Unknown):
                model = self.sample(choices, random)
                self.tighten(model, random)
                unmet = next((statement for statement in self.given if not holds(statement, model)), None)
                if unmet:
                    again = sorted(free(unmet) & set(self.names))
                else:
                    yield model

    def search(self, random: Random, enough: int) -> tuple[int, Model | None]:
        """How many models gave the claim a value, up to `enough`, and one in which it fails, if there was one."""
        count = 0
        for model in self.models(random, tries=8 * enough):
            with suppress(Unknown):
                if not holds(self.claim, model):
                    return count + 1, model
                count += 1
            if count == enough:
                break
        return count, None


def definition(declared: Declaration) -> tuple[str, Definition]:
    head, body = declared.detail.split(" := ")
    return declared.names[0], Definition((head.strip("()").split()[0],) if head else (), read(body))
