"""Stored results: the gate against a baseline, damaged files, and the folder that they go to."""

import json
import os
import pty
import re
import subprocess
from fractions import Fraction

import pytest
import toy
from matrix import only_in_full, targets
from scripts import command, run

from anyring import workspace
from anyring.errors import Failure
from anyring.runners.benchmark import (
    baseline,
    interleave,
    measure,
    pqm4_layout,
    report,
    storing,
    summary,
)
from anyring.runners.benchmark.entries import OPERATIONS
from anyring.runners.benchmark.measure import summarise
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.storing import Files
from anyring.runners.build import Build
from anyring.runners.implementations import find, own
from anyring.runners.platforms import Target
from anyring.runners.vectors import nist
from anyring.schemes import SCHEMES


def entry(times=(1000,), stack=500, flash=2000, primitive="crypto_kem"):
    names = OPERATIONS[primitive]
    speed = summarise(dict.fromkeys(names, times))
    return {
        "primitive": primitive,
        "speed": speed,
        "stack": dict.fromkeys(names, stack),
        "flash": flash,
    }


def results(**parts):
    return Results("sim", {"flags": "-O3"}, {"mine/m4": entry(**parts)})


@pytest.mark.parametrize(
    ("grown", "figure"),
    [({"times": [1020]}, "modelled cycles"), ({"stack": 510}, "stack"), ({"flash": 2040}, "flash")],
)
def test_each_figure_is_gated_at_exactly_the_tolerance(grown, figure):
    baseline.enforce(results(), results(**grown), Fraction(2))
    baseline.enforce(results(**grown), results(), Fraction(0))
    with pytest.raises(Failure, match=rf"{figure}: \+2.00%"):
        baseline.enforce(results(), results(**grown), Fraction("1.99"))


def test_a_gate_that_compares_nothing_fails():
    with pytest.raises(Failure, match="shares no figure .* other/m4"):
        baseline.enforce(Results("sim", {}, {"other/m4": entry()}), results(), Fraction(5))


def test_the_gate_from_the_command_line(tmp_path):
    def benchmark(fault, *arguments, succeeds=True):
        extra = ("toy", "--extra", toy.write(tmp_path, fault).directory, "--nohashing")
        return run(
            "benchmarks.py", *extra, "--output", tmp_path / "out", *arguments, succeeds=succeeds
        )

    benchmark("")
    gate = ("--baseline", tmp_path / "out", "--tolerance", "1%")
    assert "0 of 7 figures changed" in benchmark("", *gate)
    for _ in range(2):  # the run must not replace its own baseline
        output = benchmark("while (++sink % 99) {}", *gate, succeeds=False)
        assert "grew by more than 1%:\n  toy/plain: dec, modelled cycles: +" in output
    assert "| median of 1 run |" in benchmark("while (++sink % 99) {}", *gate[:2])
    assert "needs --baseline" in benchmark("", *gate[2:], succeeds=False)
    assert "was measured on sim" in benchmark("", *gate, "-p", "host", succeeds=False)


def test_ratios_and_the_basis_of_each_table():
    entries = {
        "mine/fast": entry(),
        "mine/small": entry(times=[1500, 1500, 9000], stack=250),
        "signer/m4": entry(times=[100, 100, 700], primitive="crypto_sign"),
    }
    page = report.page(Results("sim", {}, entries))
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in page.splitlines()]
    assert ["mine/small", "mine/fast", "1.50", "1.50", "1.50", "0.50", "1.00"] in cells
    assert ["signer", "m4", "300", "300", "300", "3", "500", "2,000"] in cells
    assert "the median of 1 to 3 runs" in page and "the mean of 3 runs" in page


@pytest.mark.parametrize(
    "path", sorted(workspace.root().glob("benchmarks/*/results.json")), ids=lambda p: p.parent.name
)
def test_every_stored_table_names_its_runs(path):
    for section in report.page(Results.read(path)).split("\n## ")[1:]:
        assert " run" in section.rpartition("|")[2], section


def test_a_terminal_gets_one_table_that_fits(tmp_path):
    stored = Results.read(Files.headline().results)
    stored.entries["x" * 99 + "/mine"] = entry(times=[999_999_999], stack=999_999, flash=999_999)
    lines = summary.for_terminal(stored).splitlines()
    assert max(map(len, lines)) <= 100 and len(lines) - len(stored.entries) in (4, 5, 6)
    assert re.search(r"(?m)^saber/m4 .*k +0\.\d\d 0\.\d\d 0\.\d\d ", "\n".join(lines))

    master, slave = pty.openpty()
    arguments = (
        "toy",
        "--extra",
        toy.write(tmp_path).directory,
        "--nospeed",
        "--nohashing",
        "--nosize",
    )
    done = subprocess.run(
        command("benchmarks.py", *arguments, "--output", tmp_path / "out"),
        stdout=slave,
        stderr=subprocess.PIPE,
        check=True,
    )
    printed = os.read(master, 1 << 16).decode()
    assert "stack" in printed and "## " not in printed and b"results.md" in done.stderr


def test_the_front_page_agrees_with_the_stored_results():
    stored = Results.read(Files.headline().results)
    texts = storing.front_page(stored)
    readme = workspace.root() / "README.md"
    assert readme.read_text() == texts[readme] and "| saber/m4 " in texts[readme]
    papers = workspace.root() / "benchmarks/papers.md"
    assert papers.read_text() == texts[papers] and not re.search(r"\| +\|", texts[papers])
    assert len(texts) == 3 and all(path.exists() for path in texts)


def test_each_implementation_is_held_to_its_own_record():
    stored = Results("sim", {})
    with_records = [each for each in own() if stored.records(each.scheme)]
    assert {SCHEMES[each.scheme].family for each in with_records} >= {"saber", "ml-kem", "ml-dsa"}
    for each in (each for each in with_records if each.instruction_set.name == "m4"):
        record = stored.yardstick(str(each))
        assert record.origin and (record.source == "least stack") == (each.name == "m4stack")


def test_a_signer_is_timed_on_the_same_cases_everywhere(load):
    """The firmware's figure is that of bare calls with NIST's seeds and coins of zeros."""
    code, scheme, cycles = load("ml-dsa-44/m4", checked=False), SCHEMES["ml-dsa-44"], []
    for seed in nist.official_seeds(4):
        pk, sk = bytearray(scheme.public_key_bytes), bytearray(scheme.secret_key_bytes)
        source = code.randombytes = nist.Drbg(seed)
        code.call("crypto_sign_keypair", pk, sk)
        message, code.randombytes = source(59), bytes
        signed = bytearray(scheme.signature_bytes + 59)
        cycles.append(code.call("crypto_sign", signed, bytearray(8), message, 59, sk).cycles)
    timed = measure.speed(Target(find("ml-dsa-44/m4"), Build(iterations=4)))["speed"]["sign"]
    expected = [min(cycles), sum(cycles) / 4, max(cycles)]
    assert [timed[kind] for kind in ("min", "mean", "max")] == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize("name", ["ml-kem-512/m4", "ml-kem-512/neon"])
def test_expanded_keys_are_timed_by_the_model_too(name):
    target = Target(find(name), Build("sim" if name.endswith("m4") else "aarch64"))
    plain, expanded = measure.speed(target)["speed"], measure.expanded(target)["expanded"]
    assert 0.2 < expanded["enc"]["median"] / plain["enc"]["median"] < 0.6


@pytest.mark.full
@pytest.mark.verify("stored figures")
@targets("m4", "ref")
def test_the_stored_figures_are_what_the_code_gives(target):
    stored = Results.read(Files.headline().results)
    if stored.setup != Results.empty(Build()).setup:
        pytest.skip("they were measured with another compiler")
    expected = stored.entries[target]
    measured = Target(
        find(target), Build(iterations=expected["speed"]["keypair"]["runs"]), timeout=600
    )
    for measurement in (measure.speed, measure.stack, measure.defaults, measure.size):
        fresh = measurement(measure.on_equal_terms(measured))
        if not stored.rows("signing"):  # results of format 1 need not have this part
            fresh.pop("signing", None)
        assert fresh == {part: expected[part] for part in fresh}, "run `make benchmark`"


def test_an_interruption_does_not_reach_a_signers_mean_on_the_host():
    runs = [100, 700] * interleave.TURNS
    runs[6] = 10**9
    assert interleave.median_of_each_case(runs) == [100, 700]


def places(value, path=()):
    yield path
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from places(inner, (*path, key))


@pytest.mark.parametrize(
    "wrong", ["text", 0, "absent", *map(only_in_full, [None, [1], {}, -1, 1.5, True])]
)
def test_damage_anywhere_gives_a_message_or_does_no_harm(tmp_path, wrong):
    sound = json.loads(Files.headline().results.read_text())
    sound["entries"] = {"ntruhps2048509/m4": sound["entries"]["ntruhps2048509/m4"]}
    path, refused = tmp_path / "results.json", 0
    for *outer, last in list(places(sound))[1:]:
        damaged = holder = json.loads(json.dumps(sound))
        for key in outer:
            holder = holder[key]
        holder[last] = wrong
        if wrong == "absent":
            del holder[last]
        path.write_text(json.dumps(damaged))
        try:
            read = Results.read(path)
        except Failure as failure:
            refused += "results.json" in str(failure)
        else:
            assert report.page(read) and pqm4_layout.as_csv(read) and baseline.page(read, read)
    assert refused


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_results_survive_an_editor(tmp_path, encoding):
    stored = json.loads(Files.headline().results.read_text())
    text = json.dumps(stored, sort_keys=True, indent=4).replace("\n", "\r\n")
    (tmp_path / "results.json").write_bytes(text.encode(encoding))
    read, expected = (
        Results.read(path) for path in (tmp_path / "results.json", Files.headline().results)
    )
    assert pqm4_layout.as_csv(read) == pqm4_layout.as_csv(expected)


def test_an_endless_baseline_is_refused():
    output = run("benchmarks.py", "saber/m4", "--baseline", "/dev/zero", succeeds=False)
    assert "larger than 16 MiB" in output


@pytest.mark.parametrize("name", ["results.md", "benchmarks.csv", "chart.svg"])
def test_a_users_file_is_not_overwritten(tmp_path, name):
    theirs = Files.headline().csv.read_text()  # as pqm4's own would be
    (tmp_path / name).write_text(theirs)
    output = run("benchmarks.py", "saber/m4", "--output", tmp_path, succeeds=False)
    assert f"--force replaces them:\n  {tmp_path / name}" in output and "measured" not in output
    assert [path.read_text() for path in tmp_path.iterdir()] == [theirs]


def test_an_edited_page_is_kept(tmp_path):
    files = Files.inside(tmp_path, is_users_folder=True)
    files.update(results())
    files.update(results(stack=1))
    files.page.write_text(files.page.read_text() + "My remarks.\n")
    with pytest.raises(Failure, match="results.md"):
        files.update(results(stack=2))
    Files.inside(tmp_path, is_users_folder=True, force=True).update(results(stack=2))
    assert "remarks" not in files.page.read_text()
