"""A model as text: every value that the step or one of its hypotheses reads."""

from collections.abc import Iterable, Iterator
from typing import Any

from flint import arb

from ltsym.documents.judging.lowering import COORDINATE
from ltsym.documents.judging.models import Model, draws_of, key_of, root
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.trials import Trial
from ltsym.documents.prose.draws import DRAW
from ltsym.elaborate.scope import MEASURE
from ltsym.syntax.latex_in.atoms import SET, head, kind
from ltsym.terms.tree import Term, subterms, var


def counterexample(trial: Trial, model: Model) -> tuple[tuple[str, str], ...]:
    """A random variable's values are equally likely, and those of two variables on one space go together in order."""
    origins = trial.claim.origins
    vectors = set().union(*map(vectors_in, (trial.statement, *trial.claim.given)))
    tables: dict[Term, dict[tuple, arb]] = {}
    for (symbol, at), value in list(model.drawn.items()):
        tables.setdefault(symbol, {})[at] = value
    entries = next((table for symbol, table in tables.items() if symbol.name == COORDINATE), {})

    def text(symbol: Term, value: arb) -> str:
        own = sorted((at[1], entry) for at, entry in entries.items() if at[0] == key_of(value))
        return _tuple(_number(entry) for _, entry in own) if symbol in vectors and own else _number(value)

    found = []
    for symbol, table in tables.items():
        if symbol in origins and symbol.sort == SET:
            found.append((shown(origins[symbol]), f"{{{', '.join(map(_number, model.members(symbol, {})))}}}"))
        elif symbol in origins:
            name = shown(origins[symbol])
            values = {at: text(symbol, value) for at, value in table.items()}
            is_call = "(" in head(origins[symbol])
            found.append(
                (f"|{name}|" if symbol in trial.claim.sizes else name, _table(values, _own_arguments(symbol), is_call))
            )
    return (*found, *_draws(trial, model))


def _draws(trial: Trial, model: Model) -> Iterator[tuple[str, str]]:
    """The variables that are drawn from a law directly."""
    named = {kind(origin) for origin in trial.claim.origins.values() if "(" not in head(origin)}
    averages = [t for t in subterms(trial.statement) if t.op in ("E", "Pr")]
    joint = [(var(x.name), law) for x, law, is_alike in trial.ranges[MEASURE].parts if is_alike]
    for x, law in {(x.name, law): (x, law) for x, law in [*[t.args[:2] for t in averages], *joint]}.values():
        name, one = x.name.strip("~°"), law.args[0] if law.op == "iid" else law
        if x.name.startswith(DRAW) and name.isascii() and name not in named and one.op == "var":
            values = _tuple(_number(value) for value, _ in model.outcomes(one, {}))
            yield (
                shown(var(name)) + "_i" * (law.op == "iid"),
                f"{values} at random{', independently' * (law.op == 'iid')}",
            )


def vectors_in(statement: Term) -> set[Term]:
    held = [t.args[1] for t in subterms(statement) if t.op == "apply" and head(t) == COORDINATE]
    return set(map(root, held))


def _own_arguments(symbol: Term) -> int:
    count, sort = 0, symbol.sort
    while sort[0] in ("function", "tuple"):
        count, sort = count + max(len(sort) - 2, 1), sort[-1]
    return count - draws_of(symbol)


def _table(values: dict[tuple, str], own: int, is_call: bool) -> str:
    """All but its own first few arguments are draws. A sequence that starts at 1 is shown without its indices."""
    rows: dict[tuple, list[str]] = {}
    for at in sorted(values, key=lambda at: [(isinstance(k, tuple), k) for k in at]):
        rows.setdefault(at[:own], []).append(values[at])
    texts = {at: row[0] if len(row) == 1 else _tuple(row) for at, row in rows.items()}
    ending = " at random" * any(len(row) > 1 for row in rows.values())
    if list(texts) == [()]:
        return texts[()] + ending
    if not is_call and list(texts) == [(k + 1,) for k in range(len(texts))]:
        return _tuple(texts.values()) + ending
    return f"({'; '.join(f'{_point(at)[1:-1]} ↦ {text}' for at, text in texts.items())}){ending}"


def _point(at: Any) -> str:
    return _tuple(map(_point, at)) if isinstance(at, tuple) else f"{at:g}"


def _tuple(texts: Iterable[str]) -> str:
    return f"({', '.join(texts)})"


def _number(value: arb) -> str:
    return f"{key_of(value):.6g}"
