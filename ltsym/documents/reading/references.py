"""The names by which a display or a theorem is cited: labels, tags, numbers and titles."""

import re
from collections import Counter
from collections.abc import Sequence

from ltsym.documents.reading.outline import REFERENCES
from ltsym.syntax.latex_in.tokens import Token, text_of

_KINDS = {kind[:2]: kind for kind in ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "assumption")}
_NUMBERED = re.compile(rf"\b(?:(?:{'|'.join(_KINDS.values())}) \d+(?:\.\d+)*)|\((?:[\d.]+|\*+)\)")
_TITLE = re.compile(r"(?:\w+ [\d.]+ ?)?[\[(]([^\])]{3,60})[\])]")
_NAMING = re.compile(r"\\(label|tag)\*? ?\{([^{}]*)\}")
_CITING = re.compile(rf"(?:{'|'.join(map(re.escape, sorted(REFERENCES)))})\*? ?\{{([^{{}}]*)\}}")


class Titles:
    """Of the theorems so far."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.known: set[str] = set()

    def numbered(self, environment: str) -> list[str]:
        """The next theorem's number, whether its kind is counted alone or with the others."""
        kind = _KINDS.get(environment[:2], environment)
        counters = [kind] if kind == "assumption" else [kind, ""]
        self.counts.update(counters)
        return [f"{kind} {self.counts[counter]}" for counter in counters]

    def of(self, opening: str) -> list[str]:
        """The title in brackets with which a theorem opens, if it has one."""
        found = _TITLE.match(opening)
        titles = [_plain(found[1])] if found else []
        self.known.update(titles)
        return titles

    def cited_in(self, prose: str) -> list[str]:
        plain = _plain(prose)
        return [*_NUMBERED.findall(plain), *sorted(title for title in self.known if title in plain)]


def _plain(words: str) -> str:
    return re.sub(r"['’]s?(?= )", "", words.lower())


def references_in(tokens: Sequence[Token]) -> list[str]:
    has_any = any(token.text in REFERENCES for token in tokens)
    return [label for listed in _CITING.findall(text_of(tokens)) for label in listed.split(",")] if has_any else []


def labels_by_row(tokens: Sequence[Token], chains: Sequence[Sequence[Token]]) -> list[list[str]]:
    """For each chain, given by its signs, the labels and tags on its rows. A display's only label names them all."""
    if not any(token.text in ("\\label", "\\tag") for token in tokens):
        return [[] for _ in chains]
    rows: list[list[Token]] = [[]]
    for token in tokens:
        rows[-1].append(token)
        if token.text == "\\\\":
            rows.append([])
    names = [[f"({name})" if how == "tag" else name for how, name in _NAMING.findall(text_of(row))] for row in rows]
    if sum(map(bool, names)) == 1:
        return [[name for own in names for name in own] for _ in chains]
    return [
        [name for row, own in zip(rows, names, strict=True) if not set(signs).isdisjoint(row) for name in own]
        for signs in chains
    ]
