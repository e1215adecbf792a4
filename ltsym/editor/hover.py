"""What is said of the step under the cursor: its verdict, its reading and its proof."""

from ltsym.derive.verdict import judged
from ltsym.documents.findings import Finding
from ltsym.documents.judging.proving import recording
from ltsym.documents.judging.verdicts import judge
from ltsym.documents.report import located_step
from ltsym.editor.draft import Draft, Position

MAX_PROOF_LINES = 60


def account(draft: Draft, step: Position, finding: Finding) -> str:
    found = located_step(draft.library, step.chain, step.index, finding)
    if found.status != "proved":
        return f"{found.status} ({found.code}): {found.summary}"
    return "\n\n".join([found.summary, *_proofs(draft, step)])


def _proofs(draft: Draft, step: Position) -> list[str]:
    """A finding does not hold its certificates, so the step is proved again."""
    others = frozenset(range(len(step.chain.signs))) - {step.index}
    with recording() as certificates:
        if judge(step.chain.task, draft.timeout, others)[step.index].code != "proved":
            return ["The time limit passed before its proof was found again."]
    proofs = [judged(certificate).render("text").strip().splitlines() for certificate in certificates]
    return ["\n".join(lines[:MAX_PROOF_LINES] + ["…"] * (len(lines) > MAX_PROOF_LINES)) for lines in proofs]
