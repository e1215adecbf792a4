"""Generated claims in plain text, LaTeX and SymPy: each verdict against the oracle of tests/meaning.

The exit status is 1 if there is a fault. To measure another checkout, put it on PYTHONPATH.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[1] / "tests")  # not this folder, where `meaning` is this file

from meaning.claims import LAWS  # noqa: E402
from meaning.judging import report, trial  # noqa: E402

import ltsym  # noqa: E402

STATUSES = ("proved", "refuted", "undecided", "refused", "crashed")


def examine(index, options):
    """What the summary needs of one trial. Models do not pickle, so it is written out here."""
    answers = trial(options.seed, index, options.timeout, options.family, options.varied)
    first, faults = answers[0], [answer.fault.split(":")[0] for answer in answers if answer.fault]
    counts = Counter({first.status: 1, "claims": 1, "true": not first.claim.failure, "faults": len(faults)})
    counts.update({"variants": len(answers) - 1, "read back": int(first.read_back)})
    shown = report(answers) if faults or options.only is not None or first.status in options.show else ""
    return first.claim.family, first.syntax, (first.claim.claim, first.claim.given), counts, faults, shown


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=20_000)
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=1, help="seconds for a claim, or for a line of a proof")
    parser.add_argument("--varied", type=float, default=0.2, help="the share that is asked again in another form")
    parser.add_argument("--family", choices=list(LAWS))
    parser.add_argument("--only", type=int, metavar="INDEX", help="repeat one claim")
    parser.add_argument("--show", action="append", choices=STATUSES, default=[], help="print these answers too")
    return parser.parse_args()


def main():
    options, start = arguments(), time.monotonic()
    indices = range(options.count) if options.only is None else [options.only]
    command = f"python benchmarks/meaning.py --seed {options.seed} --timeout {options.timeout:g}"
    command += f" --varied {options.varied:g}" + (f" --family {options.family}" if options.family else "")
    rows, kinds, distinct = defaultdict(Counter), Counter(), set()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(examine, options=options), indices, chunksize=10)
        for index, (family, syntax, claim, counts, faults, shown) in zip(indices, results, strict=True):
            for row in ((0, family, syntax), (1, "all", syntax), (2, "all", "all")):
                rows[row].update(counts)
            kinds.update(faults)
            distinct.add(claim)
            if shown:
                print(f"{shown}\n    repeat: {command} --only {index}\n", flush=True)
    columns = ("claims", "true", *STATUSES, "faults")
    print(f"{'family':12}{'syntax':7}" + "".join(f"{column:>10}" for column in columns))
    for (_, family, syntax), counts in sorted(rows.items()):
        print(f"{family:12}{syntax:7}" + "".join(f"{counts[column]:10}" for column in columns))
    total = rows[2, "all", "all"]
    print(
        f"\n{Path(ltsym.__file__).parent}, {time.monotonic() - start:.0f} s: {len(distinct)} distinct claims,", end=" "
    )
    print(f"{total['variants']} variants, {total['read back']} of {total['refuted']} counterexamples read back.")
    print("\n".join(f"{count:6}  {kind}" for kind, count in kinds.most_common()) or "No wrong verdict.")
    return bool(kinds)


if __name__ == "__main__":
    sys.exit(main())
