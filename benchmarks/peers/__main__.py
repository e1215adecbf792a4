"""Give a peer prover a fair attempt at each claim on standard input, and print a line of JSON for each.

usage, in benchmarks/: python -m peers z3|cvc5|sympy SECONDS < cases/known.jsonl

A peer is a portfolio of strategies that share the CPU seconds, so that a busy machine does not change the score.
Each runs in a forked child, which is ended when its share is spent. Reading and encoding the claim count as its time.
"""

import json
import os
import select
import signal
import sys
from functools import partial

import sympy as sp

from .problem import Problem
from .with_smt import cvc5_try, z3_try
from .with_sympy import sympy_ask, sympy_assumptions, sympy_range, sympy_solveset, sympy_subs

PEERS = {  # (name, weight, strategy); time a strategy leaves unused passes to the later ones
    "sympy": [
        ("subs", 1, sympy_subs),
        ("assumptions", 3, sympy_assumptions),
        ("ask", 1, sympy_ask),
        ("solveset", 2, sympy_solveset),
        ("range", 2, sympy_range),
    ],
    "z3": [
        ("uninterpreted", 2, z3_try(lemmas=False, relax=True)),
        ("lemmas", 2, z3_try(relax=True)),
        ("integers,unexpanded", 1, z3_try(expand=False)),
    ],
    "cvc5": [
        ("coverings+lemmas", 1, cvc5_try({"nl-cov": "true", "nl-ext": "light"}, native=False, relax=True)),
        ("exp+lemmas", 1, cvc5_try({"nl-ext-tplanes": "true", "decision": "justification"}, expand=False, relax=True)),
        ("exp", 2, cvc5_try({"nl-ext-tplanes": "true"}, lemmas=False)),
    ],
}


def in_child(job, cpu):
    """Run job() in a forked child limited to `cpu` CPU seconds. Returns (text, CPU seconds used)."""
    read, write = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            signal.setitimer(signal.ITIMER_PROF, cpu)  # default action of SIGPROF ends the process
            try:
                answer = job() or "gave up"
            except Exception as error:
                answer = f"{type(error).__name__}: {error}"[:120]
            os.write(write, answer.encode())
        finally:
            os._exit(0)
    os.close(write)
    answer = os.read(read, 1000).decode(errors="replace") if select.select([read], [], [], 10 * cpu + 5)[0] else ""
    os.close(read)
    os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    crashed = os.WIFSIGNALED(status) and os.WTERMSIG(status) not in (signal.SIGPROF, signal.SIGKILL)
    return answer or ("crash" if crashed else "timeout"), usage.ru_utime + usage.ru_stime


def attempt(row, strategies, timeout):
    def run(strategy):
        return strategy(Problem(row))

    spent, notes = 0.0, []
    for i, (name, weight, strategy) in enumerate(strategies):
        share = (timeout - spent) * weight / sum(w for _, w, _ in strategies[i:])
        answer, used = in_child(partial(run, strategy), max(share, 0.01))
        spent += used
        if answer in ("proved", "refuted"):
            return answer, spent, name
        notes.append(f"{name}: {' '.join(answer.split())}")
    return "undecided", spent, "; ".join(notes)


def main(peer, timeout):
    __import__(peer)
    warm = Problem({"claim": "x < exp(x) + log(2)", "given": ["x > 0"]})  # pay SymPy's lazy imports once
    sympy_assumptions(warm)
    sympy_ask(warm)
    warm.violated({"x": sp.S.One})
    for row in [json.loads(line) for line in sys.stdin]:
        verdict, seconds, how = attempt(row, PEERS[peer], float(timeout))
        print(json.dumps({"id": row["id"], "verdict": verdict, "seconds": seconds, "how": how}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
