"""Why a failing step that shows no sign of a slip is left open, and what would settle it."""

from ltsym.documents.findings import Finding
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.excuses import why_not_real
from ltsym.documents.judging.proving import as_comment, as_written, prove
from ltsym.documents.judging.showing import shown
from ltsym.syntax.latex_in.atoms import PRODUCT, is_integral, is_unsaid, kind
from ltsym.terms.tree import Term, subterms

MAX_NAMED = 4


def conditional(evidence: Evidence) -> Finding | None:
    """The hypotheses under which it is proved. If the last of them will do alone, it stands alone."""
    natural = evidence.natural_hypotheses
    for extra in dict.fromkeys([tuple(natural[-1:]), tuple(natural)]) if natural else ():
        if (used := prove(evidence.trial, evidence.timeout / 4, extra)) is not None:
            needs = tuple(as_written(evidence.claim, hypothesis) for hypothesis in extra)
            texts = tuple(map(shown, needs))
            message = f"it holds if {' and '.join(texts)}"
            return Finding("needs-hypothesis", message, hypotheses=used, needs=texts, comment=as_comment(needs))
    return None


def what_is_missing(evidence: Evidence) -> Finding:
    def named(symbols: list[Term]) -> str:
        origins = [evidence.origins[x] for x in symbols]
        names = list(dict.fromkeys(map(shown, [x for x in origins if not is_unsaid(x)] or origins)))
        return ", ".join([*names[:MAX_NAMED], "…"] if len(names) > MAX_NAMED else names)

    if unknown := [x for x in evidence.one_sided if not evidence.is_linked(x) and kind(evidence.origins[x]) != PRODUCT]:
        if evidence.is_equality:
            return Finding("needs-definition", f"only one side has {named(unknown)}, and no definition was read")
        return Finding("needs-bound", f"only one side has {named(unknown)}, and no bound was read")
    if reason := why_not_real(evidence):
        return Finding("not-real", reason)
    if any(map(is_integral, subterms(evidence.claim.written))):
        return Finding("needs-property", "it rests on more than that its integrals are linear and monotone")
    if evidence.changes_its_draws or any(t.sort[0] == "law" for t in evidence.statement.free):
        return Finding("needs-law", "it rests on how its random variables are distributed")
    if evidence.at_new_points:
        return Finding("needs-property", f"nothing that was read relates the values of {named(evidence.at_new_points)}")
    unranged = [x for x in evidence.symbols if not evidence.is_ranged(x)]
    if unranged and not evidence.fails_always:
        return Finding("needs-range", f"it holds only for some values of {named(unranged)}, and no range was read")
    about = f" about {named(evidence.symbols)}" if evidence.symbols else ""
    return Finding("needs-context", f"it does not follow from what was read{about}")
