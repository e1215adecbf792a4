"""A step and its hypotheses as the statement that `prove` would be given, so that every theory bears on it.

Each symbol gets a name of its own, what the text says of it becomes a declaration, and the elaborator does the rest.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import combinations

from ltsym.documents.judging.claims import Chain, Claim, is_vacuous
from ltsym.documents.judging.rewriting import expanded
from ltsym.documents.judging.shapes import IDENTITIES, OF_SQUARES, Shapes
from ltsym.documents.judging.usage import never_arrays
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.said import Property, Said
from ltsym.elaborate.conventions import is_capital
from ltsym.elaborate.inference import Inference
from ltsym.elaborate.matrices import with_matrix_names
from ltsym.elaborate.naming import Variable, resolved
from ltsym.elaborate.statements import Statement, read_statement
from ltsym.elaborate.vectors import DIMENSION
from ltsym.letters import SUBSCRIPT_LETTERS
from ltsym.syntax.calls import call
from ltsym.syntax.latex_in import atoms
from ltsym.syntax.latex_in.atoms import arguments, head, kind, stems
from ltsym.syntax.layout import factors
from ltsym.syntax.surface import Tree, entry, leaf, named, tree
from ltsym.syntax.text import to_ascii
from ltsym.terms.build import INFINITY, REALS, all_of
from ltsym.terms.errors import InputError, SortError
from ltsym.terms.sorts import BINDERS, EVENT, MATRIX, NUMBER, VECTOR, Sort, function, set_of, tuple_of
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var, variables
from ltsym.theories.conditioning.signature import GIVEN

_AVERAGES = {atoms.EXPECTATION: "mean", atoms.PROBABILITY: "chance", atoms.VARIANCE: "variance"}
_OF_MATRICES = ("psd", "positive definite", "symmetric", "invertible", "orthogonal")
_OF_FUNCTIONS = ("convex", "strongly", "smooth", "lipschitz")
_MATRIX_NORMS = {"2": "opnorm", "op": "opnorm", "\\mathrm{op}": "opnorm", "\\text{op}": "opnorm", "F": "frobenius"}
_PROJECTIONS = ("Pi_{#}(#)", "proj_{#}(#)", "Proj_{#}(#)")
_NORMAL = re.compile(r"~ \w*N")
MAX_DOUBTFUL = 4  # capitals that may be numbers or matrices


def typed(chain: Chain, claim: Claim) -> "Typed | None":
    """None if no theory could add anything. A capital is a matrix wherever it can be one."""
    terms = [expanded(term, claim.definitions, {}) for term in (claim.written, *claim.facts) if not is_vacuous(term)]
    letters, parts = stems(*terms), list(subterms(all_of(terms)))
    products = [t for whole in parts if kind(whole) in (atoms.NORM, atoms.INNER) for t in subterms(whole)]
    scaling = {kind(x) for t in products if t.op == "mul" for x in t.args[:-1] if "(" not in head(x)}
    matrices = chain.arrays[0] | set(filter(is_capital, scaling - chain.scalars))
    if letters & chain.unreal.complex or not _needs_theories(terms, chain.said, matrices):
        return None
    sources = claim.lowering.meaning.sources
    told = {kind(x) for t in parts if kind(t) in _AVERAGES for x in arguments(t)[:-1]}
    times = stems(*[x for t in parts if _is_information(t) for x in arguments(t)]) & SUBSCRIPT_LETTERS
    random = {name for name in letters - times if sources.get(name)} | told | chain.said.draws.random
    random = set() if letters.isdisjoint(_AVERAGES) else random
    sure = (
        chain.said.matrices
        | {name for name in matrices if name.startswith("bf")}
        | scaling
        | {kind(t.args[1]) for t in parts if t.op == "apply" and kind(t) == atoms.TRANSPOSE}
    )
    constants = [x for each in chain.said.properties if each.words[0] != "~" for x in each.values]  # no covariance
    matrices -= stems(*constants) | never_arrays(parts) - {*IDENTITIES}
    doubtful = sorted({kind(t) for t in parts if "(" not in head(t)} & matrices - sure)[:MAX_DOUBTFUL]

    def posed(facts: Sequence[Term], numbers: set[str]) -> Typed | None:
        with suppress(SortError):
            return Typed(terms[0], facts, chain.said, random, matrices - numbers, numbers)
        return None

    choices = [set(some) for count in range(len(doubtful) + 1) for some in combinations(doubtful, count)]
    if found := next(filter(None, (posed(terms[1:], numbers) for numbers in choices)), None):
        return found
    # A hypothesis may fit no sorts, as x ≥ 0 of a vector does not.
    found = next(filter(None, (posed([], numbers) for numbers in choices)), None) if terms[1:] else None
    for fact in terms[1:]:
        found = found and (posed([*found.facts, fact], found.numbers) or found)
    return found


def _needs_theories(terms: Sequence[Term], said: Said, matrices: set[str]) -> bool:
    """Whether they hold anything that a theory knows more of than that it is a function of its letters."""
    parts = [t for term in terms for t in subterms(term) if head(t)]
    spoken = matrices | {kind(each.subject) for each in said.properties if each.words not in ("in", "on R")}
    is_conditional = any(kind(t) in _AVERAGES and "[" in head(t) for t in parts)
    has_vectors = any(kind(t) in (atoms.NORM, atoms.INNER, atoms.TRANSPOSE) for t in parts)
    return is_conditional or has_vectors or any(kind(t) in spoken and not _is_plain_call(t, matrices) for t in parts)


def _is_plain_call(term: Term, matrices: set[str]) -> bool:
    return kind(term) in matrices and "(" in head(term)


class Typed:
    """The sets are of letters; `numbers` are the capitals that are taken for such. A hypothesis may be left out."""

    def __init__(
        self, claim: Term, facts: Sequence[Term], said: Said, random: set[str], matrices: set[str], numbers: set[str]
    ) -> None:
        self.said, self.random, self.matrices, self.numbers = said, random, matrices, numbers
        self.parts = [t for term in (claim, *facts) for t in subterms(term) if t.sort[0] != "function"]
        self.bound = {t.variable for t in self.parts if t.op in BINDERS}
        values = [t for each in said.properties for x in each.values for t in subterms(x) if t.op == "apply"]
        self.constants = {
            t for t in values if is_symbol(t) and not _is_information(t) and self.bound.isdisjoint(t.free)
        }
        self.names: dict[Term | str, str] = {}  # a single symbol by its term, and any other by its head
        self.symbols: dict[str, Term] = {}  # by name
        self.used: list[Property] = []
        has_vectors = any(kind(t) in (atoms.NORM, atoms.INNER) or _is_gradient(t) for t in subterms(claim))
        is_free = has_vectors and not matrices and not said.is_constrained
        sets = [facts[0].args[1] for facts in said.optima.values()]
        self.spaces = set(filter(atoms.is_unsaid, sets)) if is_free else set()  # of minimisers that have no set
        self.tree = self._tree(claim)
        self.facts: dict[Term, Tree] = {}
        for fact in facts:
            with suppress(InputError):
                self.facts[fact] = self._tree(fact)
        self.declarations = self._declarations(claim)

    def statement(self, claim: Term | None = None) -> Statement:
        """Of its claim, or of another in the same symbols."""
        return read_statement(self._tree(claim) if claim else self.tree, [*self.declarations, *self.facts.values()])

    # Formulas

    def _name(self, symbol: Term) -> str:
        is_single = self._is_single(symbol)
        if is_single and not self.bound.isdisjoint(symbol.free) or var(kind(symbol)) in self.bound and symbol.args:
            raise InputError("a family of random variables, or a function that is bound, has no declaration")
        key = symbol if is_single else head(symbol)
        if key not in self.names:
            self.names[key] = name = "zq" + "".join(chr(ord("a") + int(digit)) for digit in str(len(self.names)))
            self.symbols[name] = symbol
        return self.names[key]

    def _is_random(self, symbol: Term) -> bool:
        return symbol.sort == EVENT or kind(symbol) in self.random and symbol not in self.bound

    def _family(self, symbol: Term) -> list[Term]:
        """The terms that get one name with it, unless it is single. A gradient stands for its function."""
        calls = [_differentiated(t) if _is_gradient(t) else t for t in self.parts if t.op == "apply"]
        return [t for t in calls if head(t) == head(symbol)]

    def _is_single(self, symbol: Term) -> bool:
        """A random variable, or the constant of a declaration: its subscript is a part of its name."""
        return not self._is_sequence(symbol) if self._is_random(symbol) else symbol in self.constants

    def _is_sequence(self, symbol: Term) -> bool:
        """Whether it is a filtration, or a random symbol whose one index runs."""
        is_adapted = any(each.words.startswith("adapted") and _covers(each, symbol) for each in self.said.properties)
        is_running = is_adapted or any(not self.bound.isdisjoint(t.free) for t in self._family(symbol))
        return head(symbol) == kind(symbol) + "_{#}" and bool(is_running or _is_information(symbol))

    def _tree(self, term: Term) -> Tree:
        name, args = kind(term), arguments(term)
        if atoms.is_integral(term) or name == atoms.DERIVATIVE:
            raise InputError("a derivative, or an integral under an unknown measure, has no declaration")
        if not head(term):
            return Tree(term.op, tuple(map(self._tree, term.args)), term.data) if term.args else leaf(term)
        if name in _AVERAGES and args:
            if head(term)[1:2] not in ("", "[") or ";" in head(term):
                raise InputError("the subscript of an average has no declaration")
            return tree(_AVERAGES[name], self._tree(args[-1]), *[tree(GIVEN.name, self._tree(c)) for c in args[:-1]])
        if name == atoms.NORM:
            return self._norm(term)
        if head(term) in (atoms.INNER, atoms.TRANSPOSE):
            return tree("dot" if name == atoms.INNER else "transpose", *map(self._tree, args))
        if name in OF_SQUARES and len(args) == 1:
            return tree("det" if name == "det" else "trace", self._tree(args[0]))
        if name == "set" and args[0].op == "pow" and kind(args[0].base) == "bbR" and not self.matrices:
            return leaf(node("tuples", REALS, DIMENSION))
        if term in self.spaces:
            return leaf(node("tuples", REALS, DIMENSION))
        if self._is_projection(term):
            return tree("project", Tree("symbol", data=self._name(args[0])), self._tree(args[1]))
        if name in IDENTITIES and "(" not in head(term):
            is_alone = any(kind(t) in OF_SQUARES and arguments(t) == (term,) for t in self.parts)  # nothing sizes it
            return tree("identity", self._tree(args[0])) if is_alone and len(args) == 1 else named("I")
        if _is_gradient(term):
            if len((value := self._tree(_differentiated(term))).args) != 2:
                raise InputError("the gradient of a random function has no declaration")
            return tree("grad", *value.args)
        if name == atoms.INNER or term.sort not in (NUMBER, EVENT) and args:
            raise InputError("it has no declaration")
        return self._symbol(term)

    def _is_projection(self, term: Term) -> bool:
        return head(term) in _PROJECTIONS and bool(self._properties(term.args[1], "convex", "a convex set"))

    def _is_region(self, symbol: Term) -> bool:
        return any(self._is_projection(t) and head(t.args[1]) == head(symbol) for t in self.parts)

    def _symbol(self, term: Term) -> Tree:
        symbol, args = Tree("name" if term in self.bound else "symbol", data=self._name(term)), arguments(term)
        if term.sort == EVENT:  # any event is that some variable is positive
            return tree("gt", symbol, 0)
        if self._is_random(term):
            return tree("index", symbol, self._tree(args[0])) if self._is_sequence(term) else symbol
        if self._is_regular(term):
            *labels, point = map(self._tree, args)
            return tree("apply", entry(symbol, labels), point)
        return tree("apply", symbol, *map(self._tree, args)) if args and not self._is_single(term) else symbol

    def _norm(self, term: Term) -> Tree:
        label, (*weights, vector) = head(term)[3:-1], arguments(term)
        if kind(_last_factor(vector)) in self.matrices:
            if not (name := _MATRIX_NORMS.get(label.replace("#", "".join(map(kind, weights)), 1).replace("#", ""))):
                raise InputError("this norm of a matrix is not known")
            return tree(name, self._tree(vector))
        if label in ("", "2"):
            return tree("norm", self._tree(vector))
        if label in ("1", "\\infty"):
            return call("norm", [self._tree(vector), leaf(1) if label == "1" else named("oo")])
        if label == "#" and kind(weights[0]) in self.matrices:
            return tree("weighted_norm", self._tree(vector), self._tree(weights[0]))
        if label == "#^{-1}" and kind(weights[0]) in self.matrices:
            return tree("weighted_norm", self._tree(vector), self._tree(weights[0] ** -1))
        raise InputError("this norm has no declaration")

    # Declarations

    def _properties(self, symbol: Term, *kinds: str) -> list[Property]:
        """What is said of f, or of f_t, is said of each f_t(x)."""
        members = [symbol] if self._is_single(symbol) else [symbol, *self._family(symbol)]
        found = [each for each in self.said.properties if each.words.startswith(kinds)]
        found = [each for each in found if all(_covers(each, member) for member in members)]
        return list({each.words.partition("(")[0]: each for each in found}.values())

    def _say(self, name: str, said: Property) -> str:
        self.used.append(said)
        return f"{name} {said.words.format(*map(self._text, said.values))}"

    def _text(self, value: Term) -> str:
        if _is_information(value) and value.args:
            return f"{self._name(value)}[{self._text(value.args[1])}]"
        if any(t.args and (var("iota") in t.free or not self._is_single(t)) for t in _outermost_symbols(value)):
            raise InputError("a constant that varies has no declaration")
        return to_ascii(substitute(value, {t: var(self._name(t)) for t in _outermost_symbols(value)}))

    def _declarations(self, claim: Term) -> list[str]:
        sorts = {name: sort for name, symbol in self.symbols.items() if (sort := self._declared_sort(symbol))}
        inference = Inference(resolved(with_matrix_names([self.tree, *self.facts.values()], sorts), sorts), sorts)
        ranks = {}
        for name, symbol in self.symbols.items():
            with suppress(KeyError):
                sort = sorts.get(name) or inference.sort(Variable(name))
                ranks[head(symbol)] = _rank(sort, is_sequence=self._is_random(symbol) and self._is_sequence(symbol))
        ranks |= {head(t): 1 for t in self.parts if head(t).startswith(atoms.GRADIENT)}
        shapes = Shapes(lambda t: ranks.get(head(t), 0), [claim, *self.facts])
        has_matrices = 2 in ranks.values()
        found: list[str] = []
        for symbol in self.symbols.values():
            self._fix_shape(symbol, shapes)
        for name, symbol in sorted(self.symbols.items(), key=lambda pair: not _is_information(pair[1])):
            shape = shapes.symbols.get(head(symbol))
            sizes = [self._size(shapes.size(n)) if has_matrices else DIMENSION.name for n in shape or ()]
            found += self._declared(name, symbol, sizes[: ranks.get(head(symbol), 0)], shapes if has_matrices else None)
        return [*found, *self._independence(), *self._rounds(claim)]

    def _rounds(self, claim: Term) -> Iterator[str]:
        """The t of f_t is a round, where it does nothing but tell functions and points apart."""
        calls = [t for symbol in self.symbols.values() if self._is_regular(symbol) for t in self._family(symbol)]
        for label in dict.fromkeys(x for t in calls for x in arguments(t)[:-1]):
            if len(xs := variables(label)) == 1 and xs[0] in claim.free - _operands(claim):
                yield from (f"{self._text(xs[0])} integer", f"{self._text(label)} >= 0")

    def _declared_sort(self, symbol: Term) -> Sort | None:
        points: list[Sort] = [NUMBER] * len(arguments(symbol))
        if symbol in self.constants and not self._is_random(symbol):
            return NUMBER
        if self._is_region(symbol):
            return set_of(VECTOR)
        if self._is_random(symbol):
            return VECTOR if self._is_sequence(symbol) else None
        if self._is_regular(symbol):
            member = function(NUMBER if self._is_on_numbers(symbol) else VECTOR, NUMBER)
            return reduce(lambda sort, _: tuple_of(sort), points[1:], member)
        if "(" in head(symbol) or symbol in self.bound:
            return _curried(points, VECTOR) if self._is_a_feature(symbol) else None
        if kind(symbol) in self.matrices or self._properties(symbol, *_OF_MATRICES) and is_capital(kind(symbol)):
            return _curried(points, MATRIX)
        return _curried(points, VECTOR) if self._is_vector(symbol) else None

    def _is_vector(self, symbol: Term) -> bool:
        """Whether it is said to be one, is transposed, or stands last after a matrix or a row."""
        rows = [t.args[1] for t in self.parts if head(t) == atoms.TRANSPOSE]
        for *before, last in (factors(t.args) for t in self.parts if t.op == "mul"):
            rows += [last] if any(kind(_last_factor(x)) in (*self.matrices, atoms.TRANSPOSE) for x in before) else []
        is_limit = any(t.op == "range" and symbol in t.free for t in self.parts)
        is_said = not symbol.args and kind(symbol) in self.said.vectors and not is_limit
        return is_said or head(symbol) in [head(_last_factor(x)) for x in rows]

    def _is_a_feature(self, symbol: Term) -> bool:
        """A function whose values are vectors, as φ(s, a) is in φ(s, a)ᵀθ, and whose points are none."""
        points = [x for t in self._family(symbol) for x in arguments(t)]
        is_of_labels = all(x.op in ("var", "num") and not self._is_vector(x) for x in points)
        return bool(points) and is_of_labels and not is_capital(kind(symbol)) and self._is_vector(symbol)

    def _is_regular(self, symbol: Term) -> bool:
        """Whether it is a function of one point that has a gradient, or of which something is said."""
        gradients = [_differentiated(t) for t in self.parts if _is_gradient(t)]
        is_spoken_of = self._properties(symbol, *_OF_FUNCTIONS) or head(symbol) in map(head, gradients)
        return head(symbol).endswith("(#)") and bool(is_spoken_of)

    def _is_on_numbers(self, symbol: Term) -> bool:
        points = [t.args[-1] for t in self.parts if head(t) == head(symbol) and t.op == "apply"]
        is_number = any(kind(x) in (atoms.INNER, atoms.NORM) or x.op == "num" and x.value for x in points)
        is_scalar = not any(
            kind(t) in (atoms.INNER, atoms.NORM, atoms.TRANSPOSE) or _is_gradient(t) for t in self.parts
        )
        is_number |= is_scalar and any(kind(x) in self.random - self.said.vectors for x in points)
        return is_number or bool(self._properties(symbol, "on R"))

    def _fix_shape(self, symbol: Term, shapes: Shapes) -> None:
        if shape := shapes.symbols.get(head(symbol)):
            for said in self._properties(symbol, "in"):
                for size, value in zip(shape, said.values if said.words == "in" else (), strict=False):
                    shapes.equate(size, value)
            if self._properties(symbol, *_OF_MATRICES):
                shapes.equate(*shape)

    def _size(self, size: Term) -> str:
        return (
            size.name if head(size).startswith("size") else f"({self._text(size)})" if size.args else self._text(size)
        )

    def _declared(self, name: str, symbol: Term, sizes: list[str], shapes: Shapes | None) -> Iterator[str]:
        labels = ["R"] * len(arguments(symbol))
        if self._is_region(symbol):
            self.used.append(Property(symbol, "closed and convex, and Π projects onto it"))
            yield f"{name} closed convex subset of R^{DIMENSION.name}"
        elif self._is_random(symbol):
            yield from self._random(name, symbol, sizes)
        elif self._is_regular(symbol):
            shape = shapes and shapes.of(symbol.args[-1])
            size = self._size(shapes.size(shape[0])) if shapes and shape else DIMENSION.name
            spaces = [*["0..oo" for _ in labels[1:]], "R" if self._is_on_numbers(symbol) else f"R^{size}"]
            yield f"{name}: {', '.join(spaces)} -> R"
            yield from (self._say(name, said) for said in self._properties(symbol, *_OF_FUNCTIONS))
        elif sizes and ("(" not in head(symbol) or self._is_a_feature(symbol)) and symbol not in self.bound:
            space = f"R^({'*'.join(sizes)})" if sizes[1:] else f"R^{sizes[0]}"
            kinds = (self._properties(symbol, *_OF_MATRICES) or self._as_covariance(symbol)) if sizes[1:] else []
            if labels:
                self.used += kinds[:1]
                yield f"{name}: {', '.join(labels)} -> {f'{kinds[0].words}({sizes[0]})' if kinds else space}"
            else:
                yield f"{name} in {space}"
                yield from (self._say(name, said) for said in kinds)

    def _as_covariance(self, symbol: Term) -> list[Property]:
        """V is symmetric in N(μ, σ²V) and in N(μ, V⁻¹)."""
        spreads = [factors(each.values[-1:]) for each in self.said.properties if _NORMAL.match(each.words)]
        arrays = [[x for x in spread if stems(x) & self.matrices] for spread in spreads]
        return [Property(symbol, "symmetric")] if [symbol] in arrays or [symbol**-1] in arrays else []

    def _random(self, name: str, symbol: Term, sizes: list[str]) -> Iterator[str]:
        if _is_information(symbol) and any(symbol in arguments(t)[:-1] for t in self.parts if kind(t) in _AVERAGES):
            yield f"{name} {'filtration' if symbol.args else 'sigma-algebra'}"
            return
        laws = [] if sizes else [said for said in self._properties(symbol, "~") if self._is_fixed(said)]
        if self._is_sequence(symbol):
            family, length = self.said.draws.families.get(kind(symbol)), self._text(self._length(symbol))
            how = "random" if not family or not family.count else "iid" if family.law else "independent"
            yield f"{name} {how}({length})"
            laws = laws if how == "iid" else []
        elif not laws:
            yield f"{name} random({sizes[0]})" if sizes else f"{name} random"
        for said in [*laws[-1:], *([] if sizes else self._properties(symbol, "subgaussian"))]:
            yield self._say(name, said)
        for said in self._properties(symbol, "adapted") if self._is_sequence(symbol) else ():
            self.used.append(said)
            yield f"{name} adapted({self._name(said.values[0])})"
        for said in self._properties(symbol, "measurable") if not self._is_sequence(symbol) else ():
            at = dict(zip(arguments(said.subject), arguments(symbol), strict=False))
            yield self._say(name, replace(said, subject=symbol, values=(substitute(said.values[0], at),)))

    def _is_fixed(self, law: Property) -> bool:
        """With a parameter that is random itself, it is only a conditional law."""
        drawn = {kind(each.subject) for each in self.said.properties if each.words.startswith("~")}
        return stems(*law.values).isdisjoint({*drawn, *self.said.draws.random, *self.said.draws.families})

    def _length(self, symbol: Term) -> Term:
        if (family := self.said.draws.families.get(kind(symbol))) and family.count:
            return family.count
        ends = [t.domain.args[1] for t in self.parts if t.op == "sum" and t.domain.op == "range"]
        return next((end for end in ends if end is not INFINITY), var("length"))

    def _independence(self) -> Iterator[str]:
        families = self.said.draws.families
        own = {kind(x): name for name, x in self.symbols.items() if kind(x) in families and self._is_random(x)}
        if len(own) > 1:
            yield f"{', '.join(own.values())} independent"


def _outermost_symbols(term: Term) -> list[Term]:
    return [term] if head(term) else [x for part in term.args for x in _outermost_symbols(part)]


def _covers(said: Property, symbol: Term) -> bool:
    """What is said of one member of a family, such as X_1, is not said of the others. Nor is the L_t of f_t."""
    own = arguments(said.subject)
    varies = not said.words.startswith(("measurable", "adapted")) and any({*own} & x.free for x in said.values)
    is_general = all(x.op == "var" for x in own) and not varies or own == arguments(symbol)[: len(own)]
    shape, other = (head(t).partition("(#")[0] for t in (said.subject, symbol))
    return shape == other and is_general


def _operands(term: Term) -> set[Term]:
    """The variables that stand anywhere but in a subscript."""
    term = _differentiated(term) if _is_gradient(term) else term
    if not term.args:
        return {term}
    lowered = len(atoms.subscripts(term)) if head(term).startswith(kind(term) + "_{") else 0
    return {x for part in (arguments(term)[lowered:] if head(term) else term.args) for x in _operands(part)}


def _is_gradient(term: Term) -> bool:
    return head(term).startswith(atoms.GRADIENT) and head(term).endswith("(#))")


def _differentiated(gradient: Term) -> Term:
    f, *args = arguments(gradient)
    return atoms.atom(f.name + head(gradient)[len(atoms.GRADIENT) : -1], args)


def _last_factor(term: Term) -> Term:
    if term.op in ("mul", "add", "neg", "sum") or kind(term) == atoms.EXPECTATION:
        return _last_factor(term.args[-1])
    return _last_factor(term.args[0]) if term.op in ("div", "pow") else term


def _is_information(symbol: Term) -> bool:
    return kind(symbol).startswith(("cal", "scr")) and head(symbol) in (kind(symbol), kind(symbol) + "_{#}")


def _curried(points: Sequence[Sort], value: Sort) -> Sort:
    return function(points[0], _curried(points[1:], value)) if points else value


def _rank(sort: Sort, is_sequence: bool) -> int:
    while sort[0] == "function":
        sort = sort[-1]
    return 2 if sort == MATRIX else 1 if sort == VECTOR and not is_sequence else 0
