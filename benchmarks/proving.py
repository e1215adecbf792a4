"""How many claims are decided, and how fast; with --peers, beside SymPy, Z3 and cvc5.

usage: python benchmarks/proving.py [SET ...] [--peers [NAME ...]] [--first COUNT] [--timeout SECONDS]

A set is a file of benchmarks/cases. Times are CPU seconds, with the replay of each proof included.
The peers need `pip install ".[peers]"`, and a system that can fork.
"""

import argparse
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import median, quantiles
from time import process_time

import ltsym

CASES = Path(__file__).parent / "cases"
PEERS = ("z3", "cvc5", "sympy")


def own(cases, timeout):
    ltsym.prove("exp(x) > x")  # the peers, too, pay for their imports beforehand
    results = {}
    for case in cases:
        start = process_time()
        try:
            verdict = ltsym.prove(case["claim"], case["given"], timeout).status
        except ltsym.InputError:  # a function that ltsym does not know
            verdict = "undecided"
        results[case["id"]] = {"verdict": verdict, "seconds": process_time() - start}
    return results


def peer(name, cases, timeout):
    """In a process of its own, which is small and so quick to fork."""
    command, claims = [sys.executable, "-m", "peers", name, str(timeout)], "\n".join(map(json.dumps, cases))
    run = subprocess.run(command, input=claims, cwd=CASES.parent, check=True, stdout=subprocess.PIPE, text=True)
    return {row["id"]: row for row in map(json.loads, run.stdout.splitlines())}


def centiles(values):
    """The median and the 90th centile."""
    return median(values), quantiles(values, n=10, method="inclusive")[8] if len(values) > 1 else values[0]


def against_z3(proofs, z3):
    times = [(seconds, z3[key]["seconds"]) for key, seconds in proofs.items() if z3[key]["verdict"] == "proved"]
    print(f"  CPU time on the {len(times)} that Z3 also proves")
    if times:
        ours, theirs = map(centiles, zip(*times, strict=True))
        for name, a, b in zip(("median", "90th centile"), ours, theirs, strict=True):
            print(f"    {name}: {a:.3f} s against {b:.3f} s, a ratio of {a / b:.2f}")
        middle, high = centiles([a / b for a, b in times])
        print(f"    the ratio claim by claim: median {middle:.2f}, 90th centile {high:.2f}")


def report(name, cases, *runs):
    counts = []
    for truth, right, wrong in ((True, "proved", "refuted"), (False, "refuted", "proved")):
        verdicts = [{run[case["id"]]["verdict"] for run in runs} for case in cases if case["truth"] is truth]
        counts.append(f"{right} {sum(right in v for v in verdicts)}/{len(verdicts)}")
        counts += [f"WRONGLY {wrong} {k}" for k in [sum(wrong in v for v in verdicts)] if k]
    print(f"  {name}: {', '.join(counts)}", flush=True)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("sets", nargs="*", default=["known", "development", "held-out", "classical"])
    options.add_argument("--peers", nargs="*", choices=PEERS, help="all of them, if none is named")
    options.add_argument("--first", type=int, metavar="COUNT", help="claims of each set")
    options.add_argument("--timeout", type=float, default=5)
    args = options.parse_args()
    peers = () if args.peers is None else args.peers or PEERS
    if missing := [name for name in peers if not find_spec(name)]:
        options.error(f'{missing[0]} is not installed: pip install ".[peers]"')
    for name in args.sets:
        path = CASES / f"{name}.jsonl"
        cases = [json.loads(line) for line in path.read_text().splitlines()][: args.first]
        print(name)
        report("ltsym", cases, ours := own(cases, args.timeout))
        proofs = {key: row["seconds"] for key, row in ours.items() if row["verdict"] == "proved"}
        if proofs:
            middle, high = centiles(list(proofs.values()))
            print(f"  a proof: median {middle:.3f} s, 90th centile {high:.2f} s")
        theirs = {other: peer(other, cases, args.timeout) for other in peers}
        for other, results in theirs.items():
            report(other, cases, results)
        if len(theirs) > 1:
            report("the peers together", cases, *theirs.values())
        if "z3" in theirs:
            against_z3(proofs, theirs["z3"])


if __name__ == "__main__":
    main()
