"""All that a document may take from one result, as text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ltsym.derive import numbers
from ltsym.publish.fitting import Blocks, Shape, fitted
from ltsym.render import layout
from ltsym.render.exposition import Block, Figures, Table
from ltsym.render.house import ROOMS, House
from ltsym.render.notation import in_latex
from ltsym.render.renderer import render, writer_for
from ltsym.render.result import Result
from ltsym.render.writers import LatexWriter
from ltsym.syntax.text import to_ascii
from ltsym.terms.errors import InputError
from ltsym.terms.sorts import NUMBER
from ltsym.terms.tree import Term, num

DIGITS = 6
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")

Pieces = dict[str, dict[str, Any]]


def pieces(result: Result, shape: Shape, house: House, format: str, detail: bool) -> Pieces:
    """By kind and by field: "result" has a text for each room, and "source" what another result may be made from."""
    found: Pieces = {"result": {}, "formula": {}, "value": {}, "source": {}}
    divided = fitted(result, shape, house)
    found["labels"] = {label: None for block in divided[""] if (label := getattr(block, "label", ""))}
    for part, blocks in divided.items():
        rooms = ROOMS if format == "latex" else ROOMS[:1]
        found["result"][part] = [_set(blocks, replace(house, room=room), format, detail) for room in rooms]
    summary = result.summary()
    for name, answer in _fields(summary):
        terms = answer if isinstance(answer, list) else [answer]
        writer = writer_for(format, house, terms)
        found["formula"][name] = r",\ ".join(map(writer.math, terms))
        found["source"][name] = [in_latex(term, {"log": r"\ln"}) for term in terms]
        if isinstance(answer, Term) and answer.sort == NUMBER and not answer.free:
            with suppress(InputError):
                digits = _digits(answer, _safe_side(name, summary.get("relation") or ""))
                found["value"][name] = writer.figures(Figures(digits)).strip("$")
                found["source"][f"{name} value"] = [in_latex(numbers.as_term(digits), {})]
    return found


def _safe_side(name: str, relation: str) -> str:
    """A threshold that suffices is rounded to a stricter one, and one that follows to a weaker."""
    if name.startswith("at.") or not relation.startswith(("<", ">")):
        return "nearest"
    return "up" if relation.startswith(">") != (name == "consequence") else "down"


def _digits(term: Term, rounding: str) -> str:
    """A number that was given in figures keeps them all."""
    text = to_ascii(term)
    return text if _NUMBER.fullmatch(text) else numbers.figures(term, DIGITS, rounding)


def _fields(answers: Mapping[Any, Any]) -> Iterator[tuple[str, Term | list[Term]]]:
    for key, value in answers.items():
        name = to_ascii(key) if isinstance(key, Term) else str(key)
        if not re.fullmatch(r"[A-Za-z0-9_]+", name) or isinstance(value, bool):
            continue
        if isinstance(value, Mapping):
            yield from ((f"{name}.{inner}", each) for inner, each in _fields(value))
        elif isinstance(value, Term):
            yield name, value
        elif isinstance(value, int | Fraction):
            yield name, num(value)
        elif isinstance(value, str) and _NUMBER.fullmatch(value):
            yield name, numbers.as_term(value)
        elif isinstance(value, list | tuple) and value and all(isinstance(each, Term) for each in value):
            yield name, list(value)


def _set(blocks: Sequence[Block], house: House, format: str, detail: bool) -> str:
    writer = writer_for(format, house, blocks)
    if isinstance(writer, LatexWriter):
        blocks = [part for b in blocks for part in (_floats(b, writer) if isinstance(b, Table) else [b])]
    return render(Blocks(blocks), format, detail=detail, house=house).strip("\n")


def _floats(table: Table, writer: LatexWriter) -> list[Table]:
    """A long table in parts, as longtable stops TeX in two columns."""
    grids = layout.grids(table, writer)
    is_tall = writer.room < ROOMS[0] and not grids[0].header  # stacked, in a column or on a slide
    if len(table.rows) < 2 or not (is_tall or layout.is_long(grids)):
        return [table]
    half = (len(table.rows) + 1) // 2
    first = replace(table, rows=table.rows[:half], notes=())
    rest = replace(table, rows=table.rows[half:], label="", caption="Continued." if table.caption else "")
    return [*_floats(first, writer), *_floats(rest, writer)]
