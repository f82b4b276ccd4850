"""`anyring time`, and the profiles that it shares with benchmarks.py."""

import re
import subprocess

import pytest
import toy
from scripts import anyring, run

from anyring.runners.benchmark import measure
from anyring.runners.implementations import find
from anyring.runners.platforms import Target

# By the rules: 3 for push, 1 + 6 for the loop's last pass and 8 for each other, and 3 for pop.
SUM = """
    push {r4, lr}
    movs r4, #0
1:  ldr r2, [r0], #4
    add r4, r2
    subs r1, #1
    nop
    bne 1b
    mov r0, r4
    pop {r4, pc}
"""
CALLS = """\
#include "sizes.h"
#define APART __attribute__((noipa))
int sum(const int *words, int count);
APART int leaf(const int *words) { return sum(words, WORDS); }
APART int down(const int *words, int depth) {
    return depth ? 3 * down(words, depth - 1) ^ 1 : leaf(words) + 1;
}
int top(const int *words) { return down(words, 2) + leaf(words); }
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Names with spaces and more, in two folders, and a header in a third."""
    folder = tmp_path_factory.mktemp("time") / "my $(code) #1"
    texts = {"a/calls (copy).c": CALLS, "b/my sum.s": toy.assembly(SUM, "sum")}
    for name, text in {**texts, "include/sizes.h": "#define WORDS 4\n"}.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)
    return [*(folder / name for name in texts), "-I", folder / "include"]


def figures(output):
    return [
        int(n.replace(",", "")) for n in re.findall(r"([\d,]+) (?:cycles|bytes of)", output)[:3]
    ]


def rows(output):
    cells = ([cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines())
    return {row[0]: row[1:] for row in cells if row}


SUM_CYCLES = 3 + 1 + 10 * 6 + 9 * 2 + 1 + 3


def test_cycles_stack_and_flash_of_one_function(files):
    output = anyring("time", *files, "--function", "sum", "--args", "zeros:40", "0xA")
    assert "left 0x0 in r0" in output and "modelled" in output
    assert figures(output)[:2] == [SUM_CYCLES, 8]
    assert 20 <= figures(output)[2] <= 32


@pytest.mark.parametrize(
    "layout", [("-Ttext=0",), ("-Ttext=0x60100000",), ("-Ttext=0x20000000", "-Wl,-N")]
)
def test_an_elf_file_at_any_address(files, tmp_path, layout):
    path = tmp_path / "my firmware"
    command = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-nostdlib", "-e", "sum", *layout]
    subprocess.run([*command, files[1], "-o", path], check=True, capture_output=True)
    output = anyring("time", path, "-f", "sum", "-a", "buffer:40", 10)
    assert figures(output) == [SUM_CYCLES, 8, 20] and "left 0x0 in r0" not in output
    assert "the nearest are: sum" in anyring("time", path, "-f", "summ", succeeds=False)
    subprocess.run(["arm-none-eabi-strip", path], check=True)
    assert "stripped" in anyring("time", path, "-f", "sum", succeeds=False)
    path.write_bytes(path.read_bytes()[:70])
    assert "not a sound ELF file" in anyring("time", path, "-f", "sum", succeeds=False)


def test_calls_and_callees_and_the_callgrind_file(files, tmp_path):
    arguments = ("-f", "top", "-a", "zeros:16", "--profile", "--callgrind", tmp_path)
    output = anyring("time", *files, *arguments)
    table = {name: rows(output)[name] for name in ("top", "down", "leaf", "sum")}
    calls, own, whole = ({n: int(row[i]) for n, row in table.items()} for i in (0, 1, 3))
    assert calls == {"top": 1, "down": 3, "leaf": 2, "sum": 2}  # leaf ends in a tail call
    assert whole["top"] == sum(own.values()) == figures(output)[0]
    assert whole["leaf"] == own["leaf"] + own["sum"]
    assert whole["down"] == own["down"] + whole["leaf"] // 2

    viewer = ["callgrind_annotate", "--threshold=100", "--inclusive=yes", "--auto=no"]
    shown = subprocess.run(
        [*viewer, tmp_path / "callgrind.out.top"], capture_output=True, text=True
    )
    assert not shown.stderr
    for name in ("top", "leaf", "sum"):
        assert re.search(rf"(?m)^ *{whole[name]} .*:{name}$", shown.stdout)
    (tmp_path / "callgrind.out.top").write_text("my notes")
    assert "--force" in anyring("time", *files, *arguments, succeeds=False)


def test_lines_and_instructions_give_the_reason_for_each_stall(files):
    arguments = ("-f", "sum", "-a", "zeros:40", 10, "--lines", "sum", "--instructions", "sum")
    table = rows(anyring("time", *files, *arguments))
    assert table["my sum.s:10"] == ["1: ldr r2, [r0], #4", "load +10", "10", "20"]
    assert table["my sum.s:14"] == ["bne 1b", "taken branch +18", "10", "28"]
    listing = [row for address, row in table.items() if address.startswith("0x")]
    assert listing[0] == ["my sum.s:8", "push {r4, lr}", "words moved +2", "1", "3"]
    assert sum(int(row[-1]) for row in listing) == SUM_CYCLES


def test_an_edit_to_what_assembly_includes_is_seen(tmp_path):
    (tmp_path / "f.S").write_text(toy.assembly('.include "body.i"\nbx lr', "f"))
    for count in (1, 5):
        (tmp_path / "body.i").write_text("nop\n" * count)
        assert figures(anyring("time", tmp_path / "f.S", "-f", "f"))[0] == count + 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-f", "summ"), 'no global function "summ"; the nearest are: sum'),
        (("-f", "$(shell false)"), "not the name of a function"),
        (("-f", "sum", "-a", "1.5"), "expected an integer, buffer:BYTES"),
        (("-f", "sum", "-a", 2**32), "does not fit in 32 bits"),
        (("-f", "sum", "-a", "buffer:999999999"), "may take 4 MiB"),
        (("-f", "sum"), "fault: read of 0xdead"),
        (("-f", "sum", "-a", "zeros:4", 1, "--lines", "top"), 'no function "top" ran'),
        (("-f", "sum", "absent.c"), "absent.c does not exist"),
        (("-f", "sum", __file__), "is not C or assembly"),
    ],
)
def test_bad_input(files, arguments, message):
    assert message in anyring("time", *files, *arguments, succeeds=False)


def test_the_profile_of_a_scheme_adds_up_to_its_benchmark():
    target = Target(find("saber/m4"))
    measured = measure.speed(target)
    for operation, [interval] in measure.intervals(target).items():
        total = sum(measured[part][operation]["median"] for part in ("speed", "random"))
        functions = interval.details.functions()
        assert interval.details.cycles == total == functions["main"].with_callees
        entry = functions[f"anyring_saber_m4_crypto_kem_{operation}"]
        assert entry.calls == 1 and total - 100 < entry.with_callees < total


def test_benchmarks_write_a_profile_for_each_operation(tmp_path):
    extra = ("toy", "--extra", toy.write(tmp_path, "while (++sink % 1000) {}").directory)
    output = run("benchmarks.py", *extra, "-i", 3, "--lines", "planted", "--callgrind", tmp_path)
    assert "toy/plain, dec, within planted" in output and "the sum of 3 runs" in output
    assert "taken branch +5,994" in output
    assert len(list(tmp_path.glob("callgrind.out.toy.plain.*"))) == 3
