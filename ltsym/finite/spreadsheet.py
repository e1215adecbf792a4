"""A finite class from a CSV file. Every cell is a value or a name, or else the file is refused."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from ltsym.finite.headings import SUMMARIES, could_be_names, counts_up, is_name, shape
from ltsym.finite.matrix import MAX_CELLS, Matrix, from_rows, too_many_values
from ltsym.finite.typed import marks_shown, readings
from ltsym.terms.errors import InputError

_SKIPPED = re.compile(r"#\s|sep=|```")
_ANSWERS = {"yes": Fraction(1), "no": Fraction(0)}
_OUTLINE = bytes.maketrans(b'\t\r\n,;|"123456789+-.', b" " * 7 + b"0" * 12)  # a number then starts with " 0"
_SAMPLE = 1_000  # lines, from which the delimiter is told

Line = tuple[int, list[str]]  # its number, and its cells
Values = dict[str, Fraction]  # of the cells that are numbers


def from_csv(
    text: str,
    header: bool | None = None,
    labels: bool | None = None,
    transpose: bool = False,
    decimal: str | None = None,
) -> Matrix:
    """`header` and `labels` say whether the first row and the first column are names; `decimal` is the mark."""
    delimiter = _delimiter(text)
    lines, places = _grid(text, delimiter)
    values = _values(lines, delimiter, decimal)
    lines = _aligned(_without_titles(lines, values), values)
    (start, first), rest = lines[0], [row for _, row in lines[1:]]
    textual = [j for j, column in enumerate(zip(*rest or [first], strict=True)) if _are_names(column, values)]
    textual = textual if len(textual) < len(first) else []
    if header is None:
        header = _is_header(first, rest, textual, bool(labels), values, start)
    body = lines[header:]
    textual = [j for j in textual if header or _are_names([first[j]], values)]
    if labels is None and 0 not in textual and body and len(first) > 1:
        labels = _is_index(first if header else [], [row for _, row in body], textual, values)
    named = [0] if labels else []
    kept = list(range(len(named), len(first)))
    if textual and not (0 in textual and labels is not None) and textual[0] in (kept[0], kept[-1]):
        named.append(kept.pop(kept.index(textual[0])))
        _require_names(first if header else [], body, named[-1], kept, places)
    _require_values(body, named, kept, values, places, start)
    if summaries := [j for j in kept if header and first[j].lower() in SUMMARIES]:
        raise InputError(f"column {places[summaries[0]]} looks like a summary of the others; remove it, or rename it")
    points = [row[named[-1]] for _, row in body if named] if transpose else [first[j] for j in kept if header]
    return from_rows([[row[j] for j in kept] for _, row in body], points, transpose, values.get)


def _delimiter(text: str) -> str:
    """Where commas do not separate, they are part of a number."""
    lines = (found[0] for found in re.finditer(r"\S[^\r\n]*|\t[^\r\n]*", text))
    unquoted = [re.sub('"[^"]*"', "", line) for line in islice(lines, _SAMPLE) if not _SKIPPED.match(line)]
    return next((d for d in ";\t,|" if 2 * sum(d in line for line in unquoted) > len(unquoted)), " ")


def _grid(text: str, delimiter: str) -> tuple[list[Line], list[int]]:
    """Without comments, empty lines and empty columns; and the number of each column that is left."""
    if text.count(delimiter) + max(map(text.count, "\r\n")) >= MAX_CELLS:
        _require_few(text, delimiter)
    raw = ("" if _SKIPPED.match(line) else line for line in io.StringIO(text, newline=None))
    reader = csv.reader(map(str.strip, raw) if delimiter == " " else raw, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, cells) for row in reader if any(cells := [cell.strip() for cell in row])]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    if not rows:
        raise InputError("the file has no values")
    used = sorted({j for _, row in rows for j, cell in enumerate(row) if cell})
    if (len(rows) - 1) * (len(used) - 1) > 2 * MAX_CELLS:  # one long line among many short ones
        raise too_many_values()
    return [(n, [row[j] if j < len(row) else "" for j in used]) for n, row in rows], [j + 1 for j in used]


def _require_few(text: str, delimiter: str) -> None:
    """By a count that is much quicker than reading."""
    text = text if delimiter == "," else text.replace(",", "")
    outline = f" {text}".replace("−", "-").encode().lower().translate(_OUTLINE)
    if sum(map(outline.count, (b" 0", b" true", b" false", b" yes", b" no"))) > MAX_CELLS:
        raise too_many_values()


def _values(lines: Sequence[Line], delimiter: str, decimal: str | None) -> Values:
    """`1,000` is read as the file's other numbers show, and refused if they show nothing."""
    cells = {cell for _, row in lines for cell in row}
    # In `0,5 100,2` the space separates, though the file is taken to have commas.
    read = {cell: found for cell in cells if (found := readings(cell)) and not (delimiter == "," and " " in cell)}
    marks = {decimal} if decimal else marks_shown(read.values())
    values = {}
    for cell, found in read.items():
        if len(found) == 2 and found["."] != found[","]:
            possible = marks if len(marks) == 1 else {"."} if "." in cell and delimiter != ";" else set(".,")
            found = {mark: found[mark] for mark in possible}
        if len(set(found.values())) == 1:
            values[cell] = next(iter(found.values()))
    if doubtful := read.keys() - values.keys():
        line, cell = next((n, cell) for n, row in lines for cell in row if cell in doubtful)
        raise InputError(
            f"line {line}: the {'comma' if ',' in cell else 'point'} in {cell!r} could be a decimal mark or group"
            " thousands; name the file's decimal mark with --decimal . or --decimal ,"
        )
    answers = {cell: _ANSWERS[cell.lower()] for cell in cells if cell.lower() in _ANSWERS}
    below = [cell for _, row in lines[1:] for cell in row] if answers else []
    if not answers.keys().isdisjoint(below) and _only_labels(lines, values):
        values |= answers
    return values


def _only_labels(lines: Sequence[Line], values: Values) -> bool:
    """Beside -1, a "no" need not mean 0. The first row and column may be numbered names."""
    numbered = counts_up([values.get(row[0]) for _, row in lines[1:]])
    return all(values.get(cell, 0) in (0, 1) for _, row in lines[1:] for cell in row[numbered:]) and all(
        values.get(cell, 0) >= 0 for cell in lines[0][1]
    )


def _are_names(cells: Sequence[str], values: Values) -> bool:
    return all(cell not in values and is_name(cell) for cell in cells)


def _without_titles(lines: list[Line], values: Values) -> list[Line]:
    """A title is a lone text. One that looks like the name below it is a function whose values are missing."""
    for k, ((_, row), (_, below)) in enumerate(zip(lines, lines[1:], strict=False)):
        texts = list(filter(None, row))
        is_lone = len(texts) == 1 and _are_names(texts, values) and (len(row) > 2 or len(row) == 2 and row[0])
        if not is_lone or row[0] and any(cell in values for cell in below) and shape(row[0]) == shape(below[0]):
            return lines[k:]
    return lines[-1:]


def _aligned(lines: list[Line], values: Values) -> list[Line]:
    """R writes no cell above the rows' names."""
    (start, first), rest = lines[0], lines[1:]
    is_short = len(first) > 2 and not first[-1] and _are_names(first[:-1], values)
    if is_short and rest and all(row[-1] in values for _, row in rest):
        column = [row[0] for _, row in rest]
        if _are_names(column, values) or counts_up(list(map(values.get, column))):
            return [(start, ["", *first[:-1]]), *rest]
    return lines


def _is_header(
    first: list[str], rest: list[list[str]], textual: list[int], labels: bool, values: Values, line: int
) -> bool:
    has_corner = labels or 0 in textual or first[0] not in values and len(first) > 1
    above = [j for j in range(has_corner, len(first)) if j not in textual]
    if above and all(first[j] and first[j] not in values for j in above):
        return any(is_name(first[j]) or re.search("[0-9]{2}", first[j]) for j in above)  # a date is a name here
    numbers = [values.get(first[j]) for j in above]
    if not first[0] and len(set(numbers)) == len(numbers) and (labels or 0 in textual or counts_up(numbers)):
        return True
    names = [row[0] for row in (first, *rest)] if has_corner else []
    if could_be_names(numbers, [[values.get(row[j]) for j in above] for row in rest[:_SAMPLE]], names):
        raise InputError(f"line {line} could be values or a header of numbers; use --header or --no-header")
    return False


def _is_index(header: list[str], rows: list[list[str]], textual: list[int], values: Values) -> bool:
    """Whether a first column that is not text holds names."""
    is_unheaded = bool(header) and not header[0]
    if is_unheaded and len({row[0] for row in rows}) == len(rows):
        return True
    kept = [j for j in range(len(rows[0])) if j not in textual][:_SAMPLE]
    first, *others = [[values.get(row[j]) for row in rows[:_SAMPLE]] for j in kept]
    if is_unheaded or could_be_names(first, others, [header[j] for j in kept if header]):
        raise InputError("the first column could be values or the numbers of the rows; use --labels or --no-labels")
    return False


def _require_names(
    header: Sequence[str], body: Sequence[Line], column: int, kept: Sequence[int], places: Sequence[int]
) -> None:
    """A name belongs to one function. A word that several share is more likely a value, such as "positive"."""
    seen: dict[str, list[str]] = {}
    is_point = column > 0 and header and {shape(header[j]) for j in kept} == {shape(header[column])}  # x1, x2, x3
    is_point = is_point or all(row[column].lower() in _ANSWERS for _, row in body)
    for line, row in body:
        is_measure = column > 0 and re.match(r"\W*[0-9]", row[column])
        if is_point or is_measure or seen.setdefault(row[column], cells := [row[j] for j in kept]) != cells:
            raise InputError(
                f"line {line}, column {places[column]}: {row[column][:40]!r} is neither a number nor the name of one"
                f" row; write the column as numbers, or {'remove it' if column else 'use --labels if it holds names'}"
            )


def _require_values(
    body: Sequence[Line], named: Sequence[int], kept: Sequence[int], values: Values, places: Sequence[int], start: int
) -> None:
    for line, row in body:
        if any(row[j].lower() in SUMMARIES for j in named):
            raise InputError(f"line {line} looks like a summary of the others; remove it, or give it another name")
        for j in kept:
            if row[j] not in values:
                cause = f"{row[j][:40]!r} is not a number" if row[j] else "the value is missing"
                advice = "; if the line holds names, use --header" if line == start and j else ""
                if not any(other[j] in values for _, other in body):
                    advice = "; write the column as numbers, or " + ("remove it" if j else "use --labels for names")
                raise InputError(f"line {line}, column {places[j]}: {cause}{advice if row[j] else ''}")
