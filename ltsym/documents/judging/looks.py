"""What a rule that warns is given, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from ltsym.documents.findings import Finding
from ltsym.documents.judging.claims import Chain


@dataclass(frozen=True)
class Look:
    chain: Chain
    step: int
    findings: Sequence[Finding]  # on each step of the chain
    timeout: float

    @property
    def is_open_claim(self) -> bool:
        return self.findings[self.step].code not in ("not-a-claim", "unreadable", "needs-hypothesis")


@dataclass(frozen=True)
class Sign:
    message: str
    fix: str = ""
