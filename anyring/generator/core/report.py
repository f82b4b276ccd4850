"""The bounds report: what the checker proved of each kernel, in Markdown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log2

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof
from anyring.generator.core.header import contract
from anyring.generator.core.ir import Compute, Store, walk
from anyring.table import markdown


def bounds_report(title: str, proofs: Sequence[Proof], preface: str = "") -> str:
    sections = [f"# {title}", preface] if preface else [f"# {title}"]
    for proof in proofs:
        sections += [f"## {proof.kernel.name}", f"```\n{contract(proof)}\n```"]
        sections += [_stages(proof)] if proof.stages else []
        sections += margins(proof)
    return "\n\n".join(sections) + "\n"


def scope(command: str) -> str:
    """What is proved and what is trusted, where `command` runs the further proofs."""
    return (
        "These bounds are proved for every operand within the contracts. "
        f"`{command}` also proves that a multiplier's operations give the ring's product.\n\n"
        "For the Cortex-M4 it proves that the binary is those operations, and trusts the "
        "disassembler. Z3 has proved each operation's rule from its instructions, for a few "
        "choices of its constants. For other targets the rules are only tested, and the printer "
        "and the compiler are trusted. So is the caller, on every target."
    )


def _stages(proof: Proof) -> str:
    """Headroom is counted to the top of the elements that the kernel stores."""
    stores = [step for step in walk(proof.kernel.body) if isinstance(step, Store)]
    limit = max(step.kind.range.magnitude for step in stores)

    def headroom(bound: Interval) -> str:
        return f"{log2(limit / max(bound.magnitude, 1)):.2f}"

    rows: list[list[object]] = [
        [stage, str(bound), headroom(bound), proof.reductions[stage]]
        for stage, bound in proof.stages.items()
    ]
    rows += [[s, None, None, n] for s, n in proof.reductions.items() if s not in proof.stages]
    return markdown(["after", "bound", "bits of headroom", "reductions on the way"], rows)


def margins(proof: Proof) -> Iterator[str]:
    """Read from the very operations that rely on the modulus, or the lane, being large enough."""
    seen = set()
    for step in walk(proof.kernel.body):
        if not isinstance(step, Compute):
            continue
        named = zip(step.operation.parameters, step.operands, strict=True)
        numbers = {name: operand for name, operand in named if isinstance(operand, int)}
        if (key := tuple(numbers.items())) in seen:
            continue
        seen.add(key)
        if worst := numbers.pop("worst", None):
            modulus = numbers["modulus"]
            yield (
                f"The worst product is ±{worst:,}. The modulus, {modulus:,}, is "
                f"{modulus / (2 * worst):.4f} times the least that would hold it."
            )
        elif numbers.keys() == {"shift", "bits"}:
            yield (
                f"Lanes wrap modulo 2^16. One exact division by 2^{numbers['shift']} covers the "
                f"interpolation's, and leaves the {numbers['bits']} bits that are needed."
            )
