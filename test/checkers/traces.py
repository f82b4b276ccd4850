"""On the AArch64 binary: secrets change no branch, address or division, and leave no remains."""

from itertools import zip_longest

from anyring.errors import Failure

# The only exemptions. docs/security.md gives the reasons.
PUBLIC_SAMPLING = (
    "sample_uniform",
    "sample_matrix_row",
    "sample_matrix",
    "sample_secrets",
    "sample_challenge",
    "pack_hints",
)
DECISIONS = ("exceeds", "too_many_hints")


def check(kem, calls, decisions=DECISIONS):
    """Calls are compared if the functions in `decisions` gave them the same verdicts."""
    verdicts, core = [], kem.library.caller.core

    def note_verdict():
        verdicts.append(core.read(core.architecture.arguments[0]) % 2**32 != 0)

    for function in (each for name in decisions for each in core.image.named(name)):
        core.watch(function, lambda: note_verdict)
    for operation, group in calls.items():
        # The first time that Unicorn meets a very long block, it may cut it in another place.
        _result(kem, group[0])
        seen = {}
        for call in group:
            verdicts.clear()
            result = _result(kem, call)
            first, expected = seen.setdefault(tuple(verdicts), (call, result))
            between = f'between "{first.title}" and "{call.title}"'
            if result.trace != expected.trace:
                window = _first_difference(result.trace, expected.trace)
                raise Failure(f"{operation}: {_locate(kem, first, call, window)} differs {between}")
            if result.leftover != expected.leftover:
                problem = describe_remains(result.leftover, expected.leftover)
                raise Failure(f"{operation}: {problem} {between}")
        if len(seen) == len(group):
            raise Failure(f"{operation}: no two calls had the same verdicts, so none was compared")


def describe_remains(one, other):
    pairs = zip_longest(reversed(one), reversed(other))
    depths = [depth for depth, (a, b) in enumerate(pairs, 1) if a != b]
    return f"the stack, {depths[0]} to {depths[-1]} bytes down, is left different"


def _result(kem, call, window=None):
    kem.library.caller.window = window
    call.run(kem)
    return kem.last


def _first_difference(one, other):
    return next(index for index, (a, b) in enumerate(zip_longest(one, other)) if a != b)


def _locate(kem, first, second, window):
    one, other = (_result(kem, call, window).steps for call in (first, second))
    index = _first_difference(one, other)
    if index < min(len(one), len(other)) and one[index].position == other[index].position:
        what = {"address": "an address", "division": "an operand of a division"}[one[index].kind]
        return f"{what} in {kem.library.image.describe(one[index].position)}"
    # The paths have parted, so the branch ends the last block that they share.
    step = (one or other)[max(index - 1, 0)]
    blocks = [each for each in one[:index] if each.kind == "branch"] or [step]
    branch = kem.library.caller.core.last_instruction(blocks[-1].position)
    return f"a branch in {kem.library.image.describe(branch)}"
