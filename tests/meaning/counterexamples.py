"""A printed counterexample, read back as a model and held against the text of the problem."""

import itertools
import math
import re
from collections import Counter
from fractions import Fraction

from meaning.infinite import Unknown
from meaning.models import DRAWS, Problem, Table
from meaning.reading import read
from meaning.values import Model, holds, value, whole

SENTENCE = re.compile(r"It fails (?:if|at) (.*?)(?:: the left|\. The left|\.$|\.\n)", re.S)
ITEM = r"(?:\([^()]*\)|[^\s,()]+)"
LAW = re.compile(rf"(.+?) is (?:always ({ITEM})|({ITEM}(?:(?:, | or ){ITEM})+)(?:, each)? with probability 1/(\d+))")
STEP = r"\([^()]*\)|\[-?\d+\]"
EQUATION = re.compile(rf"([^\s=,(\[]+)((?:{STEP})*) = (\{{[^{{}}]*\}}|{ITEM})(?:, | and |$)")
SPELLINGS = str.maketrans(
    {"−": "-", "ℓ": "ell", "ℋ": "calH", "𝓗": "calH", "ℱ": "calF", "𝓕": "calF"}
    | dict(zip("αβθλμξρστφψ", "alpha beta theta lambda mu xi rho sigma tau phi psi".split(), strict=True))
)


def unknown():
    raise Unknown


def item(word: str):
    """A number, a tuple, a set, or the label of an outcome or a hypothesis."""
    if word[0] in "({":
        members = [item(member) for member in re.findall(ITEM, word[1:-1])]
        return tuple(members) if word[0] == "(" else members
    if re.fullmatch(r"-?\d+(/\d+)?", word):
        return Fraction(word)
    return word if re.fullmatch(r"\w[₀-₉]+", word) else unknown()


def clauses(printed: str) -> tuple[dict, dict]:
    """The values that a refutation gives, and its laws, each as a list of equally likely atoms."""
    sentence = SENTENCE.search(printed.translate(SPELLINGS)) or unknown()
    values, laws = {}, {}
    for clause in sentence[1].split("; "):
        if law := LAW.fullmatch(clause):
            laws[law[1]] = [item(word) for word in re.findall(ITEM, (law[2] or law[3]).replace(" or ", ", "))]
            if len(laws[law[1]]) != int(law[4] or 1):
                raise Unknown
        elif EQUATION.sub("", clause):
            raise Unknown
        for name, steps, right in EQUATION.findall(clause):
            *path, last = [name, *(item(f"({step[1:-1]})") for step in re.findall(STEP, steps))]
            table = values
            for key in path:
                table = table.setdefault(key, Table(unknown))
            table[last] = item(right)
    return values, laws


def printed_model(problem: Problem, printed: str) -> Model:
    """Laws in separate clauses are independent. Whatever is not understood is `Unknown`, never guessed."""
    values, laws = clauses(printed)
    values |= problem.definitions
    unused = set(laws)

    def law(subject):
        unused.discard(subject)
        return laws[subject]

    def length(size):
        return whole(value(read(size), Model(values), {}))

    def vector(entries, size):
        return entries if isinstance(entries, tuple) else tuple(entries(i + 1) for i in range(length(size)))

    factors, entangled = [], {}  # each factor is a list of equally likely values of some random names
    for kind, names, size, detail in problem.declarations:
        for name in names:
            if kind in DRAWS or kind == "iid" and size:
                subject = f"each entry of {name}" if kind == "iid" else f"a draw from {detail}"
                values[detail] = atoms = [-1, 1] if kind == "sign" else law(subject)
                draws = itertools.product(atoms, repeat=length(size)) if size else atoms
                factors.append([{name: draw} for draw in draws])
            elif name not in values:
                continue
            elif kind == "independent" and size:
                atoms = law(f"the outcome behind each entry of {name}")
                columns = [map(entry, atoms) for entry in vector(values.pop(name), size)]
                factors.append([{name: draw} for draw in itertools.product(*columns)])
            elif kind == "random" and size:
                entangled[name] = values.pop(name), size
            elif kind == "vector":
                values[name] = vector(values[name], size)
            elif kind == "function" and detail.startswith("R^"):
                values[name].update({key: vector(entries, detail[2:]) for key, entries in values[name].items()})
            elif kind == "functions":
                values[name] = [values[member] for member in values[name]]
            elif kind == "subset" and size:
                values[name] = [*dict.fromkeys(vector(values.get(member, member), size) for member in values[name])]
    if entangled:
        atoms = law("the outcome")
        factors.append([{name: vector(table(z), size) for name, (table, size) in entangled.items()} for z in atoms])
    for subject in unused:
        names = subject.strip("()").split(", ")
        if not set(names) <= set(problem.random):
            raise Unknown
        factors.append([dict(zip(names, atom if names[1:] else [atom], strict=True)) for atom in laws[subject]])
    if math.prod(map(len, factors)) > 1000 or problem.measures or any(name in values for name in problem.random):
        raise Unknown
    outcomes = [{name: x for part in parts for name, x in part.items()} for parts in itertools.product(*factors)]
    return Model(values, outcomes)


def unmet_declaration(problem: Problem, model: Model) -> str:
    for kind, names, size, detail in problem.declarations:
        if kind in ("independent", "iid") and not size and set(names) <= set(model.outcomes[0]):
            joint = Counter(tuple(outcome[name] for name in names) for outcome in model.outcomes)
            laws = [Counter(outcome[name] for outcome in model.outcomes) for name in names]
            for atom in itertools.product(*laws):
                if joint[atom] * joint.total() ** (len(names) - 1) != math.prod(map(Counter.get, laws, atom)):
                    return f"{', '.join(names)} are not independent"
            if kind == "iid" and any(law != laws[0] for law in laws):
                return f"{', '.join(names)} have different laws"
        for name in set(names) & set(model.values):
            found = model.values[name]
            if kind == "integer" and found != int(found):
                return f"{name} is not an integer"
            if kind == "vector" and len(found) != value(read(size), model, {}):
                return f"{name} has the wrong length"
            if kind == "function" and detail[0] == "{" and not set(found.values()) <= {*value(read(detail), model, {})}:
                return f"{name} leaves its codomain"
    return ""


def objection(problem: Problem, printed: str) -> str | None:
    """What is wrong with the counterexample in a refutation: "" if nothing, and None if it cannot be read."""
    try:
        model = printed_model(problem, printed)
        if unmet := unmet_declaration(problem, model):
            return unmet
        if holds(problem.claim, model):
            return "the claim holds there"
        return "" if all(holds(given, model) for given in problem.given) else "a given fails there"
    except (Unknown, KeyError, TypeError, AttributeError):  # a value was not printed, or is of another sort
        return None
