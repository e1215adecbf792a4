"""`ltsym build` on a chapter of 100 steps with ten results: python benchmarks/building.py"""

import os
import tempfile
from pathlib import Path

from publishing import seconds

STEP = r"""Let $n\ge1$ and $0<\delta<1$. With probability at least $1-\delta$,
\begin{equation}\label{eq:K} L(h)-\hat L_n(h) \le K\sqrt{\frac{\ln(2/\delta)}{n}}. \end{equation}
"""
COMMANDS = [
    "invert #eq:1 --at eps=0.1 --at delta=0.05 --as corollary --label cor:size",
    "invert vc --at d=10 --at eps=0.1 --at delta=0.05 --timeout 60",
    "eval #eq:20 --at n=1000 --at delta=0.05 --digits 4",
    "rate #eq:30",
    "table #eq:40 #eq:50 --vary n=100,1000,10000 --at delta=0.05",
    "plot #eq:60 hoeffding --at delta=0.05",
    "compare #eq:70 #eq:80 --at delta=0.05",
    "prove #lem:roots",
    'minimize "log(A)/t + t*r^2/2" --over t --given "t > 0, A > 1, r > 0"',
    "chernoff bennett",
]
LEMMA = r"""\begin{lemma}\label{lem:roots} For every integer $T\ge1$,
\[ \sum_{t=1}^T \frac{1}{\sqrt t} \le 2\sqrt T. \] \end{lemma}"""

if __name__ == "__main__":
    lines = [STEP.replace("K", str(k)) for k in range(1, 100)] + [LEMMA]
    lines += [f"% ltsym: make result{k} = {command}" for k, command in enumerate(COMMANDS)]
    print(f"{'':34}{'clock':>8}{'CPU':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        Path(scratch, "chapter.tex").write_text("\n".join(lines), encoding="utf-8")
        jobs = {
            "the first build": [],
            "--check, unchanged": ["--check"],
            "--check --no-cache": ["--check", "--no-cache"],
        }
        for name, options in jobs.items():
            times = seconds(["-m", "ltsym", "build", "chapter.tex", *options], Path(scratch))
            print("{:34}{:7.2f}s{:7.2f}s".format(name, *times), flush=True)
