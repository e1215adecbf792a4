"""Evidence from beyond one step as it was read: the rest of its chain, an earlier display, a sketch. It only warns."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from ltsym.documents.findings import FLAGS, Finding
from ltsym.documents.judging import echoes, excuses, tails
from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.edits import Edit, Slip
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.fixes import advising, certain_mendings
from ltsym.documents.judging.following import (
    follows_when_turned,
    is_another_claim,
    may_be_asked_for,
    mended_from_scope,
)
from ltsym.documents.judging.forms import FORMS
from ltsym.documents.judging.looks import Look, Sign
from ltsym.documents.judging.misses import (
    mended_as_written,
    mended_by_a_theory,
    mended_implication,
    mended_unrolling,
    mended_when_recast,
)
from ltsym.documents.judging.rules import SMALL, Rule, registering
from ltsym.documents.judging.sketches import Sketch, restated, sketched
from ltsym.documents.judging.telling import cancels, changed_by, is_telling
from ltsym.documents.judging.trials import Trial
from ltsym.documents.judging.unreal import NotReal
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.wording import DEFINING, REVISING, letters_in
from ltsym.syntax.latex_in.atoms import DERIVATIVE, stems
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.terms.build import ONE
from ltsym.terms.clock import SECOND, OutOfTime, budget, time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.tree import Term

LOOKING = 4 * SECOND  # of work, for one step
_SETTLED = (*FLAGS, "proved", "ignored", "fault", "other-notation")
_APPLIED = re.compile(r"\b(?:by|using|applying|from)(?: the)? definition", re.IGNORECASE)


SECOND_LOOKS: list[Rule[Callable[[Look], Sign | None]]] = []
rule = registering(SECOND_LOOKS)


def reconsidered(chain: Chain, findings: Sequence[Finding], timeout: float) -> list[Finding]:
    """With a warning in the place of each open finding to which a rule applies."""
    found = list(findings)
    if chain.task.is_defining or chain.task.is_passing or excuses.is_only_supposed(chain):
        return found
    for step, relation in reversed(list(enumerate(chain.task.relations))):
        is_idle = found[step].code == "proved" and tails.impossible_bound(chain, step)  # true, and surely not meant
        if is_idle or found[step].code not in _SETTLED and COMPARISONS.get(relation, "ne") != "ne":
            try:
                look = Look(chain, step, found, timeout)
                found[step] = _warning(look, SECOND_LOOKS) or _warning(look, FORMS) or found[step]
            except Exception as error:  # one step must not cost the report on all the others
                found[step] = Finding("fault", f"a fault in ltsym itself: {error!r}")
    return found


def _warning(look: Look, rules: Sequence[Rule[Callable[[Look], Sign | None]]]) -> Finding | None:
    """The rules share one budget."""
    with suppress(OutOfTime, RecursionError), time_limit(2 * look.timeout), budget(LOOKING):
        for each in rules:
            with suppress(InputError, NotReal):
                if sign := each.test(look):
                    reading = look.findings[look.step].reading
                    return Finding("suspect", sign.message, reading, fix=sign.fix, rule=each.code, reason=each.reason)
    return None


@rule(
    "next-step",
    "the next step fails, and is mended by an edit of this line",
    r"\[ S = \sum_{i=1}^n x_i^2 - n m^2 = \sum_{i=1}^n (x_i^2 + m^2) = \sum_{i=1}^n x_i^2 + \sum_{i=1}^n m^2 \]",
)
def _next_step(look: Look) -> Sign | None:
    after = look.findings[look.step + 1 :]
    if not after or after[0].code not in FLAGS or " on the left" not in after[0].fix:
        return None
    return Sign("its right side seems to have a slip", after[0].fix.replace(" on the left", " on the right"))


@rule(
    "against-the-chain", "it points against the other inequalities of its chain", r"\[ f(x) \le g(x) \ge h(x) \le 1 \]"
)
def _against_the_chain(look: Look) -> Sign | None:
    task = look.chain.task
    ways = [COMPARISONS.get(relation, "e")[0] for relation in task.relations]
    own, opposite = ways[look.step], {"l": "g", "g": "l"}.get(ways[look.step])
    if not opposite or look.chain.said.unasserted or ways.count(own) > 1 or opposite not in ways:
        return None
    # What was not read may be an "and" between two relations, and so may an arrow.
    if None in look.chain.sides[1:-1] or any("arrow" in relation for relation in task.relations):
        return None
    if any(look.findings[k].code in FLAGS for k, way in enumerate(ways) if way == opposite):
        return None
    if ways.count(opposite) > 1:
        return Sign("the chain's ends cannot be compared", advising(opposite))
    is_a_range = len(ways) == 2 and echoes.weight(echoes.line_of(task.sides[1])) == 1  # a > 0 < b
    return None if is_a_range else Sign("the chain's ends cannot be compared")


@rule(
    "from-scope",
    "one small edit makes it follow, sharply, from what the document has stated",
    r"Let $a, b > 0$. We know that \[ u \le \frac{2a}{b}. \] Multiplying through, \[ a u \le \frac{2a}{b}. \]",
)
def _from_scope(look: Look) -> Sign | None:
    fix = mended_from_scope(look.chain, look.step, look.timeout)
    return Sign("it does not follow from the facts that it seems to use", fix) if fix else None


@rule(
    "implication",
    "one small edit makes it follow from the relation before it",
    r"Let $a < 0$. \[ a x \le 1 \iff x \le \frac1a \]",
)
def _implication(look: Look) -> Sign | None:
    fix = mended_implication(look.chain, look.step, look.timeout)
    return Sign("it does not follow from the relation before it", fix) if fix else None


@rule(
    "by-a-theory",
    "one small edit makes it follow from what the text says of its functions or matrices",
    r"Let $f$ be convex. Then \[ f(x) - f(u) \le \langle \nabla f(x), x + u \rangle. \]",
)
def _by_a_theory(look: Look) -> Sign | None:
    fix = mended_by_a_theory(look.chain, look.step, look.timeout) if look.is_open_claim else ""
    return Sign("it does not follow from what is said of its symbols", fix) if fix else None


@rule(
    "unrolled",
    "one small edit makes it what its recurrence comes to",
    r"Let $0 < r < 1$. We have \[ a_{k+1} \le r a_k. \] Hence \[ a_k \le r^k a_1. \]",
)
def _unrolled(look: Look) -> Sign | None:
    fix = mended_unrolling(look.chain, look.step, look.timeout) if look.is_open_claim else ""
    return Sign("it does not follow from the recurrence", fix) if fix else None


@rule(
    "restated",
    "one small edit makes it what an earlier display arrived at",
    r"We found \[ B = \ln\frac{p(y)}{q(y)} + 2c. \] Splitting the logarithm, \[ B = \ln p(y) + \ln q(y) + 2c. \]",
)
def _restated(look: Look) -> Sign | None:
    task = look.chain.task
    if (
        look.step
        or REVISING.search(task.lead)
        or is_another_claim(task)
        or not (again := restated(task))
        or not _is_akin(again.sides[:2], 2)
    ):
        return None
    if (
        (DEFINING.search(_APPLIED.sub("", task.lead)) or may_be_asked_for(task))
        and (left := look.chain.sides[0])
        and is_symbol(left)
    ):
        return None  # it is given another value
    chain = Chain(again)
    written = chain.readings(0)[0].value
    if written.size < 2 * SMALL - 8 or not Trial(chain.claim(0, written)).failure:
        return None
    evidence = Evidence(chain, 0, Trial(chain.claim(0, Term("eq", written.args))), look.timeout)
    edit = next((edit for edit in certain_mendings(evidence) if edit.side and _is_a_slip(evidence, edit)), None)
    return Sign("it does not agree with an earlier display", edit.advice()) if edit else None


@rule(
    "sketch",
    "one small edit makes the sides equal, with numbers for matrices and sums for integrals",
    r"\[ \int_0^1 e^{-\frac12(g(x) - 2b^\top b)}\,dx = e^{2b^\top b} \int_0^1 e^{-\frac12 g(x)}\,dx \]",
)
def _sketch(look: Look) -> Sign | None:
    task, step = look.chain.task, look.step
    if (
        task.relations[step] != "="
        or not (simpler := sketched(look.chain, step))
        or not _is_akin(simpler.sides[step:], 2)
    ):
        return None
    chain = Sketch(simpler)
    trials = [Trial(chain.claim(step, each.value, everything=False)) for each in chain.readings(step)[:4]]
    if not all(trial.failure for trial in trials):
        return None
    for evidence in (Evidence(chain, step, trial, look.timeout) for trial in (trials[0], *trials[1:][-1:])):
        is_fixed = DERIVATIVE in stems(evidence.claim.written.left)
        allowed = (edit for edit in certain_mendings(evidence) if edit.side or not is_fixed)
        if edit := next((edit for edit in allowed if _shows_in_a_sketch(evidence, edit)), None):
            return Sign("the two sides seem to differ", edit.advice())
    return None


def _is_akin(sides: Sequence[str], most: int) -> bool:
    """Whether the first two are written with nearly the same letters."""
    left, right = (set(letters_in(side)) - {"d"} for side in sides[:2])
    return len(left ^ right) <= most and bool(left & right)


def _is_a_slip(evidence: Evidence, edit: Edit) -> bool:
    return is_telling(evidence, edit) or edit.slip is Slip.SYMBOL and cancels(edit)


def _shows_in_a_sketch(evidence: Evidence, edit: Edit) -> bool:
    """A matrix may be its own square or its transpose's inverse, and a determinant has the dimension in its powers."""
    changed = changed_by(edit)
    may_project = changed.op == "add" and ONE in changed.args or changed.op == "div"  # I − uuᵀ, or uuᵀ/uᵀu
    if edit.slip is Slip.EXPONENT and (may_project or any(x[0].isupper() for x in excuses.letters_of(changed))):
        return False
    is_plain = edit.slip in (Slip.CONSTANT, Slip.SIGN) or edit.slip is Slip.EXPONENT and edit.old.free == edit.new.free
    return is_plain and is_telling(evidence, edit)


@rule(
    "spelt-out",
    "one small edit makes the sides equal, once its notation is spelt out",
    r"\[ \frac1n \|x - y\|_2^2 = \frac1n \sum_{i=1}^n (x_i + y_i)^2 \]",
)
def _spelt_out(look: Look) -> Sign | None:
    fix = mended_when_recast(look.chain, look.step, look.timeout) if look.is_open_claim else ""
    return Sign("the two sides seem to differ", fix) if fix else None


@rule(
    "as-written",
    "one small edit makes the sides equal, with no definition put in",
    r"Let $m(x) = g(x, y)$. \[ r = x\,m(1) + (1 - x)\,m(0) = m(0) + x\,(m(2) - m(0)) \]",
)
def _as_written(look: Look) -> Sign | None:
    fix = mended_as_written(look.chain, look.step, look.timeout) if look.is_open_claim else ""
    return Sign("the two sides seem to differ", fix) if fix else None


# The dearest comes last.
@rule(
    "reverse-follows",
    "the reverse follows from what the document has stated",
    r"Let $f$ be convex. Then \[ \langle \nabla f(x), x - u \rangle \le f(x) - f(u). \]",
)
def _reverse_follows(look: Look) -> Sign | None:
    fix = follows_when_turned(look.chain, look.step, look.timeout) if look.is_open_claim else ""
    return Sign("it would make the two sides equal", fix) if fix else None
