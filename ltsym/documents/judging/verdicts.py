"""A step's verdict: proved if the kernel replays a proof of one of its readings, and otherwise as `rules` has it."""

from contextlib import suppress
from dataclasses import replace

from ltsym.documents.findings import CODES, FLAGS, Finding
from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.evidence import Evidence
from ltsym.documents.judging.leaning import attempt, in_scope
from ltsym.documents.judging.lemmas import refuted_as_stated
from ltsym.documents.judging.optimisers import same_optimisers
from ltsym.documents.judging.proving import prove, recording, ruled_out
from ltsym.documents.judging.rounding import may_be_rounded, misrounded
from ltsym.documents.judging.second_looks import reconsidered
from ltsym.documents.judging.showing import shown
from ltsym.documents.judging.slips import failing
from ltsym.documents.judging.trials import Trial
from ltsym.documents.judging.unreal import NotReal
from ltsym.documents.prose.passages import FORWARDS, Task
from ltsym.elaborate.conventions import UNKNOWN, USUAL_CONVENTIONS, Matter
from ltsym.kernel.intervals import precision
from ltsym.kernel.replay import Certificate
from ltsym.kernel.serial import dumps
from ltsym.models.floats import quietly
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import stems
from ltsym.syntax.latex_in.readings import BODY, CALL, INDEX, MAX_READINGS, POWER, STRAINED, Reading
from ltsym.terms.build import conjuncts
from ltsym.terms.clock import OutOfTime, time_limit
from ltsym.terms.errors import InputError
from ltsym.terms.tree import Term

BITS = 128
EFFORTS = 5  # a step may take this many time limits in all: it has several readings, and edits to try


def judge(task: Task, timeout: float, ignored: frozenset[int] = frozenset()) -> list[Finding]:
    chain, findings = None, []
    for step, relation in enumerate(task.relations):
        is_compared = relation in tex.COMPARISONS and relation != "\\ne"
        if step in ignored:
            findings.append(Finding("ignored", "a comment says to ignore it"))
        elif not is_compared and not (relation == "\\approx" and may_be_rounded(task.sides[step : step + 2])):
            findings.append(_not_a_claim(relation))
        else:
            try:
                with time_limit(EFFORTS * timeout), precision(BITS), quietly(), recording() as proofs:
                    chain = chain or Chain(task)
                    finding = _verdict(chain, step, timeout) if is_compared else misrounded(chain, step)
                findings.append(_certified(finding, proofs) if finding else _not_a_claim(relation))
            except NotReal as error:
                findings.append(Finding("not-real", str(error)))
            except InputError as error:
                findings.append(Finding("unreadable", str(error)))
            except (OutOfTime, RecursionError):
                findings.append(Finding("timeout", "the time limit passed"))
            except Exception as error:  # one step must not cost the report on all the others
                findings.append(Finding("fault", f"a fault in ltsym itself: {error!r}"))
    with precision(BITS), quietly():
        return reconsidered(chain, findings, timeout) if chain else findings


def _certified(finding: Finding, proofs: list[Certificate]) -> Finding:
    """A claim that was proved again from fewer facts keeps the last of its proofs."""
    if finding.code != "proved":
        return finding
    return replace(finding, certificates=tuple(map(dumps, {proof.claim: proof for proof in proofs}.values())))


def _not_a_claim(relation: str) -> Finding:
    what = "a definition" if relation == tex.DEFINES else f"{tex.GLYPHS.get(relation, relation)} is not =, < or ≤"
    return Finding("not-a-claim", what)


def _verdict(chain: Chain, step: int, timeout: float) -> Finding:
    """What an author declares may have been misread or may have ended, so it never makes a slip of a usual truth."""
    finding = _verdict_as_read(chain, step, timeout)
    if CODES[finding.code] in ("undecided", "skipped") and not chain.task.is_defining and not chain.task.is_passing:
        with suppress(OutOfTime), time_limit(2 * timeout):
            finding = _from_scope(chain, step, timeout) or finding
    if finding.code in FLAGS and chain.conventions != USUAL_CONVENTIONS:
        usual = Chain(chain.task, USUAL_CONVENTIONS)
        is_same = (usual.sides, usual.said, usual.unreal) == (chain.sides, chain.said, chain.unreal)
        if not is_same and _verdict_as_read(usual, step, timeout).code not in FLAGS:
            return Finding(
                "other-notation", "it fails only under what the text declares of its notation", finding.reading
            )
    return finding


def _from_scope(chain: Chain, step: int, timeout: float) -> Finding | None:
    reading, conventions = chain.readings(step)[0], chain.conventions
    is_plain = not conventions.meaning(Matter.RELATION, "<") and not conventions.subjects(Matter.BRACKETS, UNKNOWN)
    is_asserted = chain.task.arrow in FORWARDS and _may_prove(chain, step, reading)
    if not is_plain or not is_asserted:
        return None
    found = same_optimisers(chain, step, timeout) or in_scope(chain, step, reading.value, timeout)
    indexed = [each.value for each in chain.readings(step) if each.departures == {INDEX}]  # no vector has a power
    return found or (attempt(chain, step, indexed[-1], [], timeout) if indexed and chain.arrays[0] else None)


def _verdict_as_read(chain: Chain, step: int, timeout: float) -> Finding:
    readings = chain.readings(step)
    if chain.conventions.meaning(Matter.RELATION, "<") and chain.task.relations[step] != "=":
        return Finding("other-notation", "the text gives its inequalities another meaning")
    latex = " ".join(chain.task.sides[step : step + 2])
    if any(bracket in latex for bracket in chain.conventions.subjects(Matter.BRACKETS, UNKNOWN)):
        return Finding("other-notation", "the text gives its brackets a meaning")
    trials: dict[Reading[Term], Trial] = {}
    # What is proved of an index holds of a power too, and needs fewer hypotheses.
    for reading in sorted(readings[:MAX_READINGS], key=lambda reading: reading.departures != {INDEX}):
        trials[reading], finding = _try_to_prove(chain, step, reading, timeout / 4 if reading.departures else timeout)
        if finding:
            return finding
    text = shown(readings[0].value)
    if finding := _try_the_arrow(chain, step, readings[0].value, timeout):
        return finding
    if len(readings) > MAX_READINGS:
        return Finding("ambiguous", "it has too many readings", text)
    evidence = [Evidence(chain, step, trials[r], timeout) for r in readings]
    if all(trial.failure for trial in trials.values()):
        finding = replace(failing(*evidence), reading=text)
    else:
        finding = Finding("no-proof", "no proof was found, and no counterexample", text)
    if CODES[finding.code] == "refuted":
        return finding
    return refuted_as_stated(evidence) or finding


def _try_to_prove(chain: Chain, step: int, reading: Reading[Term], timeout: float) -> tuple[Trial, Finding | None]:
    """From the symbols' ranges alone if they seem to be enough, so that the hypotheses listed are few."""
    full, trial = chain.claim(step, reading.value), Trial(chain.claim(step, reading.value, everything=False))
    is_plausible = trial.is_plausible()
    if not is_plausible and (trial.claim.statement, trial.claim.given) != (full.statement, full.given):
        trial = Trial(full)
        is_plausible = trial.is_plausible()
    share = 1 if is_plausible else 0 if trial.is_hopeless else 0.5
    if chain.task.is_passing and is_plausible is not False:
        return trial, Finding("no-proof", "no proof was looked for")
    if share and _may_prove(chain, step, reading) and (used := prove(trial, share * timeout)) is not None:
        if objection := ruled_out(full):
            return trial, replace(objection, reading=shown(reading.value))
        return trial, Finding("proved", "", shown(reading.value), used)
    return trial, None


def _may_prove(chain: Chain, step: int, reading: Reading[Term]) -> bool:
    """Neither f(x + y) = f(x) + f(y) by taking f for a number, nor E[X²] ≤ E[X]² by taking the square inside."""
    if reading.departures & {CALL, POWER, STRAINED}:
        return False
    if BODY in reading.departures and stems(reading.value) - stems(*filter(None, chain.sides)):
        return False  # the short reading of max_x f(x) + g(x) is meant only where the chain has a free x elsewhere
    left, right = reading.value.args
    return left is not right or not any(POWER in other.departures for other in chain.readings(step))


def _try_the_arrow(chain: Chain, step: int, written: Term, timeout: float) -> Finding | None:
    """After ⇒, ⇐ or ⇔ the step is the implication, not the relation itself."""
    try:
        implications = chain.implications(step, written)
    except InputError:
        return None
    hypotheses: list[str] = []
    for premise, conclusion in implications:
        if premise is written and not chain.task.arrow and Trial(chain.claim(0, conclusion)).is_plausible():
            return None  # the line before holds anyway, so it is no condition that is being solved
        trial = Trial(chain.claim(0, conclusion, premise=premise))
        used = None if trial.conflicting or trial.is_hopeless else prove(trial, timeout)
        if used is None or ruled_out(trial.claim):
            return None
        hypotheses += [text for text in used if text not in map(shown, conjuncts(premise))]
    if not implications:
        return None
    before = implications[0][chain.arrow == "\\impliedby"]
    reading = f"{shown(before)}  {tex.GLYPHS.get(chain.arrow, '⇒')}  {shown(written)}"
    return Finding("proved", "", reading, tuple(dict.fromkeys(hypotheses)))
