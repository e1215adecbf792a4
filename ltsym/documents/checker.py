"""Read the documents, judge their chains on every core, and gather the report."""

import gc
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from pathlib import Path
from threading import Thread
from time import monotonic, sleep

from ltsym.documents.cache import Cache, LastReport, digest
from ltsym.documents.findings import CODES, Finding
from ltsym.documents.prose.passages import Located, Task, tasks
from ltsym.documents.reading.outline import Block
from ltsym.documents.reading.project import documents
from ltsym.documents.reading.sources import Library
from ltsym.documents.report import Report, located_step
from ltsym.documents.standing import Standing
from ltsym.files import note_input
from ltsym.settings import Settings
from ltsym.syntax.latex_in.tokens import text_of
from ltsym.terms.clock import watching

ALONE_SECONDS = 1.0  # of work before other processes are worth starting
BATCH, MANY = 8, 200  # chains: for one call of a worker, and that surely take longer than that

Work = tuple[Task, frozenset[int]]
Judged = tuple[str, list[Finding], bool]  # a chain's key, its findings, and whether another run would find the same
Progress = Callable[[int, int], None]  # steps judged, and steps to judge


def read(paths: Iterable[Path], library: Library) -> list[Located]:
    return _chains(_expanded(paths, library), library)


def _expanded(paths: Iterable[Path], library: Library) -> list[tuple[list[Block], Settings]]:
    """All that depends on the files."""
    parts = list(documents(paths, library))
    for source in library.sources[1:]:  # the first stands for the settings
        note_input(source.path)
    return parts


def _chains(parts: Iterable[tuple[list[Block], Settings]], library: Library) -> list[Located]:
    return [found for blocks, chosen in parts for found in tasks(blocks, library, chosen, True)]


def report_on(
    paths: Sequence[Path],
    library: Library,
    timeout: float,
    jobs: int | None,
    use_cache: bool,
    progress: Progress | None,
) -> Report:
    """Where no text has changed since the last run, its report."""
    parts = _expanded(paths, library)
    spelt = [(chosen, [(b.kind, b.text, b.level, text_of(b.tokens)) for b in blocks]) for blocks, chosen in parts]
    key = digest(timeout, [(source.path, source.text) for source in library.sources], sorted(library.problems), spelt)
    last = LastReport(paths[0], key) if use_cache else None
    if last and (report := last.load()):
        return report
    chains = _chains(parts, library)
    report, lasts = check(chains, library, timeout, jobs, use_cache, progress)
    report = without_idle_steps(report, chains)
    if last and lasts:
        last.save(report)
    return report


def key_of(chain: Located, timeout: float) -> str:
    """Chains with one key have the same findings."""
    return digest(chain.task, sorted(chain.ignored), timeout)


def check(
    chains: Sequence[Located],
    library: Library,
    timeout: float,
    jobs: int | None,
    use_cache: bool,
    progress: Progress | None,
) -> tuple[Report, bool]:
    """With whether another run would find the same."""
    keys = [key_of(chain, timeout) for chain in chains]
    known = dict(zip(map(id, chains), keys, strict=True))
    caches = {source: Cache(library.sources[source].path) for source in set(map(_source, chains)) if use_cache}
    findings = {key: found for cache in caches.values() for key, found in cache.old.items()}
    work = {key: (chain.task, chain.ignored) for key, chain in zip(keys, chains, strict=True) if key not in findings}
    done, total = 0, sum(len(task.relations) for task, _ in work.values())
    lasting, used = set(findings), dict(zip(keys, chains, strict=True))

    def judged(chain: Located) -> list[Finding]:
        """Most are judged already. One that has lost a fact may be new."""
        used.setdefault(key := known.get(id(chain)) or key_of(chain, timeout), chain)
        if key not in findings:
            [(_, findings[key], lasts)] = judge_batch([(key, (chain.task, chain.ignored))], timeout)
            if lasts:
                lasting.add(key)
        return findings[key]

    try:
        for key, found, lasts in _judged(work, timeout, jobs):
            findings[key], done = found, done + len(found)
            if lasts:
                lasting.add(key)
            if progress:
                progress(done, total)
        standing = Standing(judged, library)
        final = [standing.findings(chain) for chain in chains]
    finally:  # what an interrupted run has found is kept
        for key, chain in used.items():
            if key in lasting and _source(chain) in caches:
                caches[_source(chain)].new[key] = findings[key]
        for cache in caches.values():
            cache.save()
    steps = [
        located_step(library, chain, position, finding)
        for chain, found in zip(chains, final, strict=True)
        for position, finding in enumerate(found)
    ]
    return Report(tuple(steps), tuple(sorted(library.problems))), lasting >= used.keys()


def without_idle_steps(report: Report, chains: Sequence[Located]) -> Report:
    """Most inline relations are no steps. Those are reported that are proved or flagged."""
    inline = [chain.task.is_inline for chain in chains for _ in chain.signs]
    steps = [
        step
        for step, is_inline in zip(report.steps, inline, strict=True)
        if not is_inline or step.status == "proved" or step.severity != "note"
    ]
    return replace(report, steps=tuple(steps))


def _source(chain: Located) -> int:
    return chain.signs[0].source


def judge_batch(batch: list[tuple[str, Work]], timeout: float) -> list[Judged]:
    # The prover is slow to load, and an unchanged document needs none.
    from ltsym.documents.judging.verdicts import judge

    judged = []
    for key, (task, ignored) in batch:
        with watching() as watch:
            found = judge(task, timeout, ignored)
        is_cut_short = watch.ran_out and any(CODES[finding.code] in ("undecided", "refuted") for finding in found)
        lasts = not is_cut_short and all(finding.code != "fault" for finding in found)
        judged.append((key, list(map(_with_time_out, found)) if is_cut_short else found, lasts))
    return judged


def _with_time_out(finding: Finding) -> Finding:
    if finding.code != "no-proof":
        return finding
    return replace(finding, code="timeout", message=f"{finding.message}; a time limit passed in this display")


def _judged(work: dict[str, Work], timeout: float, jobs: int | None) -> Iterator[Judged]:
    waiting, start = list(work.items())[::-1], monotonic()
    while waiting and (jobs == 1 or len(waiting) <= BATCH or len(work) < MANY and monotonic() - start < ALONE_SECONDS):
        yield from judge_batch([waiting.pop()], timeout)
    if not waiting:
        return
    from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

    batches = [waiting[k : k + BATCH] for k in range(0, len(waiting), BATCH)]
    executor = ProcessPoolExecutor(min(jobs or cpu_count(), len(batches)), initializer=_serve, initargs=(os.getpid(),))
    try:
        futures = {executor.submit(judge_batch, batch, timeout): batch for batch in batches}
        for future in as_completed(futures):
            is_lost = isinstance(future.exception(), BrokenProcessPool)  # a worker was killed
            yield from judge_batch(futures[future], timeout) if is_lost else future.result()
    finally:
        executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)  # as in the command line's own process
    Thread(target=watch, daemon=True).start()
