"""The page that sets our Cortex-M4 figures beside the papers', from benchmarks/papers.csv."""

from __future__ import annotations

import csv
from itertools import groupby

from anyring import table, workspace
from anyring.runners.benchmark.entries import Entry
from anyring.runners.benchmark.results import Results

INTRODUCTION = """\
# Beside the papers

`make benchmark` writes this page. It sets our `m4` code beside these two papers:

- Chung, Hwang, Kannwischer, Seiler, Shih and Yang, "NTT Multiplication for NTT-unfriendly Rings"
- Paksoy and Cenk, "Faster NTRU on ARM Cortex-M4 with TMVP-based multiplication"

Their cycles were measured on an STM32F407. Ours are [modelled](../docs/timing-model.md), each from
1 run. The papers had the slower Keccak of their day, and Chung et al. had a far slower inversion
for NTRU, so the [results](../docs/results.md) are the fair comparison of whole schemes. This page
shows the arithmetic.

## What the rows include

- The rows `keypair`, `enc` and `dec` are the whole KEM. Ours leave out `randombytes`, and include
  wiping the stack.
- The CPA rows include `randombytes` wherever the scheme draws in that step. NTRU draws kilobytes,
  so its CPA key generation can look slower than the whole.
- Our NTRU CPA encryption also samples its two polynomials, which takes a sort in NTRU-HPS. That
  is why it can look slower than the paper's.
- Saber's inner product starts from a secret that is already transformed.
- LAC's product is the sum of two of our kernels: preparing an operand, and the product with it.
"""


def _ours(entry: Entry, figure: str) -> int | None:
    if figure in entry.get("speed", {}):
        return int(entry["speed"][figure]["median"])
    if figure in entry.get("multipliers", {}):
        return int(entry["multipliers"][figure]["cycles"])
    kernels = [entry.get("kernels", {}).get(name) for name in figure.split(" + ")]
    return sum(each["median"] for each in kernels) if all(kernels) else None


def page(results: Results) -> str:
    with (workspace.root() / "benchmarks/papers.csv").open(newline="") as stream:
        published = list(csv.DictReader(stream))
    blocks = [INTRODUCTION.strip()]
    for title, group in groupby(published, lambda row: row["table"]):
        rows = []
        for row in group:
            theirs = int(row["cycles"])
            ours = _ours(results.entries.get(f"{row['scheme']}/m4", {}), row["figure"])
            rows.append(
                [row["scheme"], row["figure"], theirs, ours, ours and f"{ours / theirs:.2f}"]
            )
        names = " ".join(dict.fromkeys(f"{row[0]}/m4" for row in rows))
        grid = table.markdown(["scheme", "figure", "published", "ours, modelled", "ratio"], rows, 2)
        blocks += [f"## {title}", f"`./benchmarks.py {names}`", grid]
    return "\n\n".join(blocks) + "\n"
