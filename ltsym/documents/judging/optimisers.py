"""A step from one argmin or argmax to another. It holds if the two functions rank any two points alike."""

from dataclasses import replace

from ltsym.documents.findings import Finding
from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.dependence import spelt_out
from ltsym.documents.judging.leaning import attempt
from ltsym.documents.judging.premises import Premise
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import has_one_variable, optimum_in
from ltsym.documents.prose.said import Pairs
from ltsym.documents.prose.wording import DISPLAYED, ISLAND, letters_in
from ltsym.syntax.latex_in.atoms import BOUND
from ltsym.terms.build import ge, le
from ltsym.terms.substitution import alike, body_at
from ltsym.terms.tree import var


def _spoken_of_together(chain: Chain, name: str) -> Pairs:
    """A letter may depend on the variable, or be a part of it, if what was not read of a sentence has both."""
    texts = {doubt.text for doubt in chain.said.doubts if doubt.letters and DISPLAYED not in doubt.text}
    groups = [{y for latex in ISLAND.findall(text) for y in letters_in(latex)} for text in texts]
    return frozenset((y, name) for letters in groups if name in letters for y in letters)


def same_optimisers(chain: Chain, step: int, timeout: float) -> Finding | None:
    spelt = [optimum_in(side) for side in chain.task.sides[step : step + 2]]
    optima = [best for latex in spelt if latex and (best := chain.part(latex)) and has_one_variable(best)]
    if len(optima) != 2 or chain.task.relations[step] != "=":
        return None
    first, second = optima
    if not alike(first.domain, second.domain):
        return None
    names = [best.variable.name.removesuffix(BOUND) for best in optima]
    optima = [spelt_out(best, _spoken_of_together(chain, name)) for best, name in zip(optima, names, strict=True)]
    x, y = (var(names[0] + BOUND + mark) for mark in ("", "'"))
    ranks = [(le if best.op == "inf" else ge)(body_at(best, x), body_at(best, y)) for best in optima]
    forwards = attempt(chain, step, ranks[1], [Premise(None, ranks[0])], timeout)
    if not forwards or not (backwards := attempt(chain, step, ranks[0], [Premise(None, ranks[1])], timeout)):
        return None
    texts = list(map(shown, ranks))
    hypotheses = [text for text in (*forwards.hypotheses, *backwards.hypotheses) if text not in texts]
    return replace(forwards, reading="  ⇔  ".join(texts), hypotheses=tuple(dict.fromkeys(hypotheses)))
