"""Sums, products, integrals, suprema, expectations and probabilities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from ltsym.letters import INDEX_LETTERS
from ltsym.syntax.latex_in import integrals, typed
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import (
    EXPECTATION,
    PROBABILITY,
    SET,
    TRANSPOSE,
    VARIANCE,
    anything,
    arguments,
    as_chance,
    atom,
    kind,
    letter,
    pattern,
    stems,
    unexplained,
)
from ltsym.syntax.latex_in.pieces import Piece, Pieces, spell, split, walk
from ltsym.syntax.latex_in.points import is_whole, renamed
from ltsym.syntax.latex_in.readings import BODY, POWER, STRAINED
from ltsym.syntax.latex_in.tokens import Unreadable
from ltsym.terms.build import INFINITY, PI, REALS, add, all_of, mul
from ltsym.terms.errors import SortError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term, node, subterms, var
from ltsym.theories.conditioning.signature import GIVEN

if TYPE_CHECKING:
    from ltsym.syntax.latex_in.expressions import Cursor
    from ltsym.syntax.latex_in.grammar import Reader

_BINDERS = {"\\sum": "sum", "\\prod": "prod", "\\sup": "sup", "\\max": "sup", "\\inf": "inf", "\\min": "inf"}
_AVERAGES = {
    **dict.fromkeys(["E", "bbE", "bfE", "Exp"], EXPECTATION),
    **dict.fromkeys(["bbP", "bfP", "Pr", "Prob", "bfPr"], PROBABILITY),
    **dict.fromkeys(["Var", "var", "bbV", "bfVar"], VARIANCE),
}
_INDICATORS = ("\\mathbb{1}", "\\mathbf{1}", "\\mathbb{I}", "\\mathbf{I}")
_BEFORE_A_SET = ("\\in", "\\notin", "\\subset", "\\subseteq", "\\sim", ":")
_SET_SIGNS = frozenset(["\\cup", "\\cap", "\\setminus", "\\bigcup", "\\bigcap"])
_MARKS = ("'", "*", "^")
MAX_BOUND = 3  # letters of a range that is not understood
_BRACKETS = ("(", "[", "\\{")
_POLICY = var("pi")  # no one binds the constant
Head = list[tuple[Term, Term]]  # the variables that an operator binds, each with its set


def read(cursor: Cursor) -> Term | None:
    """The operator that starts here, if one does."""
    text = cursor.next.text
    if text in ("\\max", "\\min") and cursor.ahead(1).text in _BRACKETS and cursor.ahead(1).closing:
        cursor.at += 2
        values = split(cursor.ahead(-1).inside, ",")
        if len(values) > 1 and all(piece.text != "\\dots" for piece in cursor.ahead(-1).inside):
            return node(text[1:], *map(cursor.reader.expression, values))
        return unexplained(cursor.pieces[cursor.at - 2 : cursor.at])
    if text in _BINDERS:
        return _big_operator(cursor)
    if text == "\\int":
        return _integral(cursor)
    if text in ("\\lim", "\\limsup", "\\liminf", "\\arg", "\\argmin", "\\argmax"):
        return _rest_unexplained(cursor, cursor.at)
    if symbol := is_average(cursor):
        return _average(cursor, symbol)
    is_plain = text in ("1", "I") and not cursor.reader.alone and holds_a_relation(cursor.ahead(1))
    return _indicator(cursor) if is_plain or cursor.next.parts and spell([cursor.next]) in _INDICATORS else None


def holds_a_relation(piece: Piece) -> bool:
    """Outside any condition: I(X; Y | Z = z) is no indicator."""
    held = piece.inside if piece.closing or piece.text == "_" else ()
    if piece.text == "_" and len(held) == 1:
        return holds_a_relation(held[0])
    texts = {each.text for each in held}
    return not texts.isdisjoint([*tex.COMPARISONS, "\\in"]) and texts.isdisjoint([";", "|", "\\mid"])


def is_average(cursor: Cursor) -> str:
    """Which of E, Pr and Var starts here. A plain E or P must be seen to act on something."""
    name = "Pr" if cursor.next.text == "\\Pr" else letter(cursor.next)
    if cursor.reader.alone and name in cursor.reader.functions:
        return ""
    if as_chance(name) in cursor.reader.numbers and _is_an_event(cursor.ahead(2 if cursor.ahead(1).text == "_" else 1)):
        return PROBABILITY
    if name not in ("E", "P"):
        return _AVERAGES.get(name, "")
    is_squared = name == "E" and spell([cursor.ahead(1)]) == "^{2}" and cursor.ahead(2).text == "["
    after = cursor.ahead(2 if cursor.ahead(1).text == "_" or is_squared else 1)
    if name == "P":
        return PROBABILITY if after.closing and any(piece.text in tex.RELATIONS for piece in after.inside) else ""
    acts = (
        after.text in ("[", "(")
        if cursor.reader.alone
        else after.closing or letter(after) or after.text in tex.OPERATORS
    )
    return EXPECTATION if acts and name not in cursor.reader.numbers else ""


def names_a_chance(pieces: Pieces) -> Iterator[str]:
    """The P or p of P(A ∪ B)."""
    for row in (pieces, *[part for piece in walk(pieces) for part in piece.parts]):
        for piece, bracket in pairwise(held for held in row if held.text != "_"):
            is_of_sets = _SET_SIGNS.intersection(p.text for p in bracket.inside) if bracket.closing else ()
            is_of_a_complement = bracket.closing and re.fullmatch(
                r"[A-Z]\^\{(?:c|\\complement)\}", spell(bracket.inside)
            )
            if piece.text in ("P", "p") and (is_of_sets or is_of_a_complement):
                yield piece.text


def _is_an_event(bracket: Piece) -> bool:
    first = bracket.inside[0] if bracket.closing and bracket.inside else Piece("")
    return first.text in _SET_SIGNS or letter(first).removeprefix("cal")[:1].isupper()


def _rest_unexplained(cursor: Cursor, start: int) -> Term:
    """An operator that is not understood may reach to the end."""
    cursor.at = len(cursor.pieces)
    return unexplained(cursor.pieces[start:])


def _limits(cursor: Cursor) -> tuple[Pieces, Pieces]:
    lower, upper = cursor.script("_"), cursor.script("^")
    return lower or cursor.script("_"), upper


def _big_operator(cursor: Cursor) -> Term:
    start, command = cursor.at, cursor.pop().text
    op = _BINDERS[command]
    lower, upper = _limits(cursor)
    try:
        head = bound_by(cursor.reader, op, command, lower, upper)
    except (Unreadable, SortError):
        if cursor.reader.alone:
            raise
        if not (head := _loosely_bound(cursor, op, lower, upper)):
            return _rest_unexplained(cursor, start)
    used = typed.mentioned if cursor.reader.alone else _letters
    bound, end = {x.name for x, _ in head}, cursor.at
    minus = cursor.take("-")
    factors = cursor.product()
    points = [x for x, _ in head if op in ("sup", "inf") and not cursor.reader.alone]
    later = _later_summands(cursor, bound, start, points, mul(factors))
    outside: list[Term] = []
    last = next((factor for factor in reversed(factors) if bound & used(factor)), None)
    may_end = op != "sum" and last and last is not factors[-1] and kind(last) != TRANSPOSE  # a row needs its column
    if may_end and not later and not cursor.reader.choices.unusual(BODY, spell(cursor.pieces[start:end])):
        while not bound & used(factors[-1]):
            outside.insert(0, factors.pop())
    if cursor.reader.alone and any(op == "prod" or factor.op not in ("num", "sqrt") for factor in outside):
        raise Unreadable(f"it is not clear where the body of {spell(cursor.pieces[start:end])} ends; add brackets")
    terms = [-mul(factors) if minus else mul(factors), *later]
    points = [x for x in points if is_whole(x, terms)]
    term = substitute(add(terms), {PI: _POLICY}) if _POLICY.name in bound else add(terms)
    for x, domain in reversed(head):
        term = Term(
            op, (x, domain, term), command[1:] if cursor.reader.alone and command in ("\\max", "\\min") else None
        )
        term = renamed(term) if x in points and x not in domain.free else term
    return mul([term, *outside])


def _letters(*terms: Term) -> set[str]:
    """Not the i of a sum over i ≠ j, whose range is only named by it."""
    loose = [t for term in terms for t in subterms(term) if t.op == "sum" and arguments(t.domain)[:1] == (t.variable,)]
    closed = {t: Term("sum", (t.variable, REALS, t.body)) for t in loose}
    return stems(*[substitute(substitute(term, closed), {PI: _POLICY}) for term in terms])


def _loosely_bound(cursor: Cursor, op: str, lower: Pieces, upper: Pieces) -> Head:
    """For a range that is not understood. Each letter that may be bound runs over a set that may depend on all of them.

    One that is in truth free is covered, as its set may hold that one value. A bare sum runs over its body's one index.
    """
    if not lower:
        body = split(cursor.pieces[cursor.at :], ("+", "-"))[0]
        indices = {letter(held) for piece in walk(body) if piece.text == "_" for held in piece.inside} & INDEX_LETTERS
        is_single = op in ("sum", "prod") and not upper and len(indices) == 1
        return [(var(name), anything(var(name))) for name in indices if is_single]
    rows = split(lower[0].inside, ["\\\\"]) if lower[0].text == "\\substack" and len(lower) == 1 else [lower]
    xs = list(dict.fromkeys(x for row in rows for x in pattern(split(row, _BEFORE_A_SET)[0])[1]))
    is_renamed = any(piece.text in _MARKS or piece.words for piece in walk(lower))  # binding x would not bind x'
    if len(xs) > MAX_BOUND or is_renamed or any(x.name in ("e", "pi") for x in xs):
        return []
    text, letters = pattern([*lower, *([Piece("^", (upper,))] if upper else [])])
    return [(x, atom(f"({text}){' ' * k}", letters, SET)) for k, x in enumerate(xs)]


def _later_summands(cursor: Cursor, bound: set[str], start: int, points: list[Term], body: Term) -> list[Term]:
    """In `sup_h L(h) - R(h)` the body runs on for as long as the variable is used."""
    first = end = cursor.at
    used = typed.mentioned if cursor.reader.alone else _letters
    seen: list[Term] = []
    count = 0
    while cursor.next.text in ("+", "-") and len(seen) < count + 8:
        seen.append(cursor.summand())
        if points and seen[-1] is -body:  # max_a Q(a) − Q(a) is a gap, not the maximum of 0
            break
        others = {x.name for x in points if x not in seen[-1].free and is_whole(x, [body, seen[-1]])}
        if bound & used(seen[-1]) - others:
            count, end = len(seen), cursor.at
    cursor.at = first
    if not count or cursor.unusual(BODY, start):
        return []
    cursor.at = end
    return seen[:count]


def bound_by(reader: Reader, op: str, command: str, lower: Pieces, upper: Pieces) -> Head:
    signs = [piece.text for piece in lower if piece.text in tex.RELATIONS or piece.text == ":"]
    sides = split(lower, [*tex.RELATIONS, ":"])
    counts = op in ("sum", "prod")
    unsaid = typed.UNSAID if reader.alone else REALS
    first, *rows = _rows(lower, upper) if not reader.alone else [lower]
    if rows:
        ((x, domain),) = _only(bound_by(reader, op, command, first, upper))
        if domain.op == "range":
            return [(x, node("filter", x, domain, all_of(map(reader.statement, rows))))]
    if signs == ["="]:
        span = node("range", reader.expression(sides[1]), reader.expression(upper)) if upper else reader.span(sides[1])
        if span:
            return [(x, span) for x in _variables(reader, sides[0])]
    elif upper:
        pass
    elif lower and not signs:
        return [(x, anything(x)) for x in _variables(reader, lower)]
    elif signs == ["\\in"]:
        xs = _variables(reader, sides[0])
        if not reader.alone and _SET_SIGNS.intersection(piece.text for piece in sides[1]):
            return [(x, reader.set(sides[1])) for x in xs]
        tests = [reader.membership(x, sides[1]) for x in xs]
        return [(x, t.args[1] if t.op == "in" else node("filter", x, REALS, t)) for x, t in zip(xs, tests, strict=True)]
    elif signs == ["\\le", "\\le"] and (counts or command in ("\\max", "\\min") and spell(sides[0]) == "1"):
        span = node("range", reader.expression(sides[0]), reader.expression(sides[2]))
        return [(x, span) for x in _variables(reader, sides[1])]
    elif signs == ["\\ge"] and counts and spell(sides[1]).isdigit():
        return [(x, node("range", reader.expression(sides[1]), INFINITY)) for x in _variables(reader, sides[0])]
    elif (
        signs == ["\\le"]
        and spell(sides[0]) in (*"ijk", *("st" if counts and reader.alone else ""))
        and (counts or command == "\\max")
    ):
        return [(var(spell(sides[0])), node("range", 1, reader.expression(sides[1])))]
    elif ":" in signs:
        first, *rest = split(lower, ":")
        ((x, domain),) = _only(bound_by(reader, op, command, first, ()))
        return [(x, node("filter", x, domain if len(first) > 1 else unsaid, reader.statement(rest[0])))]
    elif signs and not counts:
        subject = reader.expression(sides[len(signs) - 1])
        (x,) = _only([v for v in subject.free if v.sort == NUMBER])
        return [(x, node("filter", x, unsaid, reader.statement(lower)))]
    raise Unreadable(f"the range of {command}_{{{spell(lower)}}} is not understood")


def _rows(lower: Pieces, upper: Pieces) -> list[Pieces]:
    """A range, and then its conditions: those of a stack, or the j ≠ i of j = 1, j ≠ i."""
    is_stacked = [piece.text for piece in lower] == ["\\substack"]
    first, *rows = split(lower[0].inside, ["\\\\"]) if is_stacked else split(lower, ",")
    leaves_out = len(first) > 2 and all(row[:1] == first[:1] and spell(row[1:2]).strip() == "\\ne" for row in rows)
    return [first, *rows] if is_stacked and not upper or leaves_out else [lower]


def quantified(reader: Reader, pieces: Pieces) -> Head:
    """What follows a quantifier: x, or x ∈ A, or s, t ≥ 1, or several of these."""
    groups: list[list[Pieces]] = [[]]
    for part in split(pieces, [",", "\\quad"]):
        has_range = any(piece.text in tex.RELATIONS for earlier in groups[-1] for piece in earlier)
        continues = any(piece.text == "=" for earlier in groups[-1] for piece in earlier) and not any(
            p.text in tex.RELATIONS for p in part
        )
        if bool(part) and has_range and not continues:
            groups.append([])
        if part:
            groups[-1].append(part)
    head: Head = []
    for group in groups:
        lower = tuple(piece for part in group for piece in (Piece(","), *part))[1:]
        signs, sides = [p.text for p in lower if p.text in tex.RELATIONS], split(lower, tex.RELATIONS)
        if not signs:
            head += [(x, typed.UNSAID) for x in _variables(reader, lower)]
        elif len(signs) == 1 and signs[0] not in ("=", "\\in"):
            tests = [
                (x, reader.statement((*part, *lower[len(sides[0]) :])))
                for part in split(sides[0], ",")
                for x in _variables(reader, part)
            ]
            head += [(x, node("filter", x, typed.UNSAID, test)) for x, test in tests]
        else:
            head += bound_by(reader, "forall", "\\forall", lower, ())
    return head


def _only(things: list) -> list:
    if len(things) != 1:
        raise Unreadable("it is not clear which variable is bound")
    return things


def _variables(reader: Reader, pieces: Pieces) -> list[Term]:
    found = [reader.expression(part) for part in split(pieces, ",")]
    found = found if reader.alone else [_POLICY if x is PI else x for x in found]
    if any(x.op != "var" for x in found):
        raise Unreadable(f"{spell(pieces)} is not a variable")
    return found


def _integral(cursor: Cursor) -> Term:
    start = cursor.at
    cursor.pop()
    if term := integrals.read(cursor, *_limits(cursor)):
        return term
    if cursor.reader.alone:
        raise Unreadable("an integral needs both limits, and ends with its differential: \\int_0^1 x \\,dx")
    return _rest_unexplained(cursor, start)


def _average(cursor: Cursor, symbol: str) -> Term:
    """The subscript, and any condition, go into the atom's name: they say what is averaged over."""
    start, reader = cursor.at, cursor.reader
    cursor.pop()
    lower, upper = _limits(cursor)
    power = upper if spell(upper).isdigit() and int(spell(upper)) > 1 else ()
    name, letters = pattern([*lower, *([Piece("^", (upper,))] if upper and not power else [])])
    name = f"{symbol}_{{{name}}}" if name else symbol
    given: list[Term] = []
    if cursor.next.text in _BRACKETS and cursor.next.closing:
        bracket = cursor.pop()
        inside, *conditions = split(bracket.inside, ("\\mid", "|", ";"))
        if conditions and reader.alone:
            given = _conditions(reader, bracket.inside[len(inside) :])
        elif len(conditions) == 1 and bracket.inside[len(inside)].text != ";":
            told = [_condition(reader, part, symbol) for part in split(conditions[0], ",")]
            name, letters = f"{name}[\\mid{','.join('#' * len(told))}]", letters + told
        elif conditions:
            text, more = pattern(bracket.inside[len(inside) :])
            name, letters = f"{name}[{text}]", letters + more
        body = reader.event(inside) if symbol == PROBABILITY else reader.expression(inside)
        is_raised = symbol == EXPECTATION and not conditions and cursor.next.text == "^"
        needs_brackets = bracket.text == "(" and body.op not in ("var", "apply")  # E(X - m)^2, but E(X)^2
        is_a_deviation = not reader.alone and _is_a_deviation(body)
        if is_raised and (needs_brackets or is_a_deviation) != cursor.unusual(POWER, start):
            body = body ** reader.expression(cursor.script("^"))
        if symbol == EXPECTATION and bracket.text == "(" and cursor.at_factor() and not is_average(cursor):
            is_a_product = is_a_deviation and not is_raised and cursor.next.text == "("
            goes_on = is_a_product != cursor.unusual(STRAINED if is_a_product else BODY, start)
            body = mul([body, *_bare_factors(cursor)]) if goes_on else body
    elif symbol == PROBABILITY:
        raise Unreadable("a probability has no event")
    else:
        body = mul(_bare_factors(cursor))
    if reader.alone and upper and not power:
        raise Unreadable(f"{spell(cursor.pieces[start : cursor.at])} has no single meaning")
    term = _typed_average(reader, symbol, lower, body, given) if reader.alone else atom(name, [*letters, body])
    return term ** reader.expression(power) if power else term


def _is_a_deviation(term: Term) -> bool:
    """As in E[X - m]^2 and E(X - m)(Y - n), where the mean is of the whole."""
    if term.op in ("sum", "mul"):
        return _is_a_deviation(term.args[-1])
    return term.op == "add" and term.args[-1].op == "neg"


def _condition(reader: Reader, pieces: Pieces, average: str) -> Term:
    """In a document. After Pr, one of the first capitals is taken for an event, and any other letter for a variable."""
    is_named = average == PROBABILITY and bool(pieces) and letter(pieces[0]) in (*"ABCEG", "calE")
    is_event = is_named or any(piece.text in (*tex.RELATIONS, "\\cap", "\\cup") for piece in pieces)
    return reader.event(pieces) if is_event else reader.argument(pieces)


def _conditions(reader: Reader, pieces: Pieces) -> list[Term]:
    """A bar, then events and variables. σ(X, Y) tells what X and Y do."""
    bar, *rest = pieces
    if bar.text == ";" or len(split(rest, ("\\mid", "|", ";"))) > 1:
        raise Unreadable("one bar must part an average from its conditions")
    found: list[Term] = []
    for part in split(rest, ","):
        is_generated = [piece.text for piece in part] == ["\\sigma", "("] and "sigma" not in reader.functions
        is_bracket = len(part) == 1 and part[0].text in _BRACKETS and part[0].closing
        is_event = any(piece.text in tex.RELATIONS for piece in (part[0].inside if is_bracket else part))
        if is_generated:
            found += map(reader.expression, split(part[1].inside, ","))
        else:
            found.append(reader.event(part) if is_event else reader.expression(part))
    return [typed.form(GIVEN.name, condition) for condition in found]


def _typed_average(reader: Reader, symbol: str, lower: Pieces, body: Term, given: list[Term]) -> Term:
    """The subscript names what is averaged over, or else makes new draws: z ~ D."""
    if not any(piece.text == "\\sim" for piece in lower):
        op = {EXPECTATION: "mean", PROBABILITY: "chance", VARIANCE: "variance"}[symbol]
        return typed.form(op, body, *[reader.expression(part) for part in split(lower, ",") if lower], *given)
    if symbol == VARIANCE or given:
        raise Unreadable("only an expectation or a probability with no condition takes a new draw")
    op, law = "E" if symbol == EXPECTATION else "Pr", None
    for part in reversed(split(lower, ",")):
        x, *source = map(reader.expression, split(part, ["\\sim"]))
        if len(source) > 1 or not (law := source[0] if source else law):
            raise Unreadable(f"the draws {spell(lower)} are not understood")
        op, body = "E", typed.form(op, x, law, body)
    return body


def _bare_factors(cursor: Cursor) -> list[Term]:
    factors = [cursor.factor()]
    while cursor.at_factor() and not is_average(cursor):
        factors.append(cursor.factor())
    return factors


def _indicator(cursor: Cursor) -> Term | None:
    after = cursor.ahead(1)
    is_lowered = after.text == "_" and any(piece.text in tex.RELATIONS or piece.closing for piece in after.inside)
    if not (is_lowered and cursor.ahead(2).text != "(" or after.text in _BRACKETS and after.closing):
        return None
    cursor.at += 2
    return node("indicator", cursor.reader.event(after.inside))
