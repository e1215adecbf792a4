"""Writing proofs, with the catalogue at hand."""

from difflib import get_close_matches
from typing import Any

from ltsym.derive.verdict import decide
from ltsym.proof import hints, language
from ltsym.proof.theorem import Theorem
from ltsym.render.exposition import Words
from ltsym.terms.build import TRUE
from ltsym.terms.errors import InputError
from ltsym.theorems import index, proofs
from ltsym.theorems.wording import reference


class Proof(language.Proof):
    __doc__ = language.Proof.__doc__

    def __init__(self, title: str = "", let: Any = (), given: Any = (), timeout: float = 10) -> None:
        super().__init__(title, let, given, timeout)
        decide(TRUE, self._given(), timeout)  # refuses contradictory hypotheses

    def _theorem(self, name: str) -> Theorem:
        entry = index.find(name) or index.find(hints.key(name))
        known = entry.name if entry else hints.key(name)
        is_hidden = entry and entry.own and index.key(known) in index.ITEMS
        if known in proofs.usable() and not is_hidden and (found := proofs.theorem(known)):
            return found
        if entry:
            raise InputError(f"{entry.name} is a formula that the kernel does not know, so no proof can use it")
        close = get_close_matches(hints.key(name), [*hints.RULES, hints.ADMIT, *proofs.usable()], 1)
        advice = f"did you mean {close[0]}?" if close else f"the rules are {', '.join(hints.RULES)}"
        raise InputError(f"{name!r} is neither a rule nor a theorem of the catalogue; {advice}")

    def _reference(self, theorem: Theorem) -> Words:
        name = theorem.lemma.name
        return (
            reference(name)
            if name in index.ENTRIES and proofs.theorem(name) is theorem
            else super()._reference(theorem)
        )
