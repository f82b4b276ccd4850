"""test.py, testvectors.py, benchmarks.py, convert_benchmarks.py and build_everything.py."""

import csv
import json
import shutil

import pytest
import toy
from scripts import run

from anyring.backends import AVX2
from anyring.runners import host
from anyring.runners.benchmark import peers, pqm4_layout, report
from anyring.runners.benchmark.measure import summarise
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.storing import Files
from anyring.runners.implementations import find, own, select
from anyring.runners.vectors import checks
from anyring.schemes import SCHEMES

QUICK = ("--nohashing", "--nostack", "--nosize")


@pytest.mark.parametrize("script", ["test", "testvectors", "benchmarks", "build_everything"])
def test_an_unknown_scheme_is_a_failure(script):
    assert 'no scheme "sabre"; did you mean one of: saber' in run(
        f"{script}.py", "saber", "sabre", succeeds=False
    )


def test_selection():
    assert select() == own()
    assert {each.scheme for each in select(["saber"], exclude=True)} == set(SCHEMES) - {"saber"}
    assert select(["saber/m4"]) == [find("saber/m4")]


def test_pqm4s_arguments_are_taken():
    arguments = [
        "-p",
        "host",
        "-o",
        "size",
        "-l",
        "--no-aio",
        "-u",
        "/dev/null",
        "-i",
        "2",
        "lightsaber/ref",
    ]
    assert "lightsaber/ref: 100 known answers, on host" in run("test.py", *arguments)
    assert "lightsaber/ref: test vectors" in run("testvectors.py", *arguments)
    assert "lightsaber/ref: built for host" in run("build_everything.py", *arguments)


def test_a_users_file_is_replayed_on_every_implementation(tmp_path):
    path = tmp_path / "my vectors.rsp"
    text = checks.vectors_path("lightsaber.rsp").read_text()
    path.write_text(text.replace("ct = ", "ct = 00", 1))
    assert "line 8: ct has 737 bytes" in run("test.py", "--rsp", path, "lightsaber", succeeds=False)
    path.write_text(text.rstrip()[:-8] + "00000000")
    output = run("test.py", "--rsp", path, "lightsaber", succeeds=False)
    for each in select(["lightsaber"]):
        assert each.obstacle or f"{each}: record 11 of my vectors.rsp: ss differs" in output
    assert "exactly one scheme" in run("test.py", "--rsp", path, succeeds=False)


def test_someone_elses_code_is_held_to_the_known_answers(tmp_path):
    """A fault that both sides share gets past the functional tests."""
    copy = shutil.copytree(find("lightsaber/ref").directory, tmp_path / "a b/lightsaber/ref")
    arguments = ("-p", "host", "lightsaber/ref", "--extra", copy)
    assert "ok      lightsaber/ref-extra: 100 known answers" in run("test.py", *arguments)
    source = copy / "kem.c"
    source.write_text(
        source.read_text().replace('"coins.h"', '"coins.h"\n#define draw_coins(...) 0', 1)
    )
    output = run("test.py", *arguments, succeeds=False)
    assert "lightsaber/ref-extra: record 0 of NIST's file: sk differs at byte" in output


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("ss[0]++;", 'printed "ERROR KEYS"'),
        ("ss[16] = 0;", 'printed "ERROR canary overwritten"'),
        ("*(volatile int *)0 = 0;", "Segmentation fault"),
        ("for (;;) sink++;", "silent for 1 s"),
        ("not C", "kem.c:8"),
    ],
)
def test_each_failure_on_the_host_has_its_message(tmp_path, fault, message):
    extra = toy.write(tmp_path, fault).directory
    arguments = ("-p", "host", "--timeout", 1, "toy", "--extra", extra)
    assert message in run("test.py", *arguments, succeeds=False)


def test_a_fault_under_qemu_is_reported(tmp_path):
    extra = toy.write(tmp_path, "__builtin_trap();").directory
    output = run("test.py", "-p", "mps2-an386", "toy", "--extra", extra, succeeds=False)
    assert "the processor faulted" in output


def test_avx2_is_skipped_with_a_reason(monkeypatch):
    monkeypatch.setattr(host, "x86_features", lambda: AVX2.cpu_features - {"bmi2"})
    assert find("saber/avx2").obstacle == "this CPU lacks bmi2"
    assert not find("saber/ref").obstacle


def test_benchmarks_write_pqm4s_layout_and_keep_earlier_results(tmp_path):
    build = {"BUILD_DIR": str(tmp_path / "build")}
    printed = run("benchmarks.py", "saber/m4", "-i", 2, "--output", tmp_path, **build)
    assert "modelled cycles" in printed and "*best known, modelled*" in printed
    for kernel in ("NTT", "inverse NTT", "matrix-vector product", "CPA encryption", "Keccak-f1600"):
        assert f"| {kernel} " in printed
    run("benchmarks.py", "lightsaber/m4", *QUICK, "--output", tmp_path, **build)

    text = (tmp_path / "benchmarks.csv").read_text()
    rows = list(csv.reader(text.splitlines()))
    assert {len(row) for row in rows} == {11}
    titles = [row[0] for row in rows if row[0].endswith("Evaluation")]
    assert titles == [f"{part} Evaluation" for part in ("Speed", "Memory", "Hashing", "Size")]
    assert rows[2][2:4] == ["Key Generation [cycles] (mean)", "Key Generation [cycles] (min)"]
    assert [row[0] for row in rows[3:5]] == ["lightsaber (1 executions)", "saber (2 executions)"]
    assert "modelled" in rows[-1][0]
    assert run("convert_benchmarks.py", "csv", **build) == text
    assert "| saber (2 executions)" in run("convert_benchmarks.py", "md", **build)
    assert "(chart.svg)" in (tmp_path / "results.md").read_text()
    assert "lightsaber" in (tmp_path / "chart.svg").read_text()


def test_the_three_multipliers_stand_side_by_side(tmp_path):
    printed = run("benchmarks.py", "ntruhps2048509/m4", *QUICK, "--output", tmp_path)
    table = printed.partition("## NTRU's multipliers")[2]
    assert all(word in table for word in ("NTT", "Toeplitz", "Toom-Cook", "stack", "flash"))


@pytest.mark.parametrize("platform", ["sim", "aarch64"])
def test_the_profile_names_functions(tmp_path, platform):
    extra = toy.write(tmp_path, "while (++sink % 1000) {}").directory
    printed = run("benchmarks.py", "-p", platform, "--profile", "toy", "--extra", extra)
    assert printed.partition("toy/plain, dec")[2].splitlines()[4].startswith("| planted")


@pytest.mark.parametrize(
    ("platform", "said", "unsaid"),
    [
        ("mps2-an386", "ticks", "cycle"),
        ("host", "quartiles", "cycle"),
        ("aarch64", "llvm-mca", "tick"),
    ],
)
def test_each_platform_says_what_it_counts(tmp_path, platform, said, unsaid):
    extra = toy.write(tmp_path).directory
    printed = run("benchmarks.py", "-p", platform, "toy", "--extra", extra, "--output", tmp_path)
    assert "| toy " in printed
    assert said in printed
    assert (
        unsaid not in printed.replace(str(tmp_path), "") + (tmp_path / "benchmarks.csv").read_text()
    )


def test_host_times_are_compared_with_the_peer_of_the_same_level():
    def entry(time):
        speed = summarise(dict.fromkeys(("keypair", "enc", "dec"), [time - 1, time, time + 5]))
        return {"primitive": "crypto_kem", "speed": speed}

    results = Results("host", {}, {"lac-192-v3a/avx2": entry(40), f"saber/{peers.NAME}": entry(80)})
    assert "| 0.50 / 0.50 / 0.50 | saber/pqclean |" in report.page(results)


@pytest.mark.parametrize("content", ["{", json.dumps({"format": 2}), json.dumps({"format": 1})])
def test_results_that_cannot_be_read_are_not_overwritten(tmp_path, content):
    (tmp_path / "results.json").write_text(content)
    assert "results.json" in run("benchmarks.py", "saber/m4", "--output", tmp_path, succeeds=False)
    assert (tmp_path / "results.json").read_text() == content


def test_the_published_files_agree_with_the_stored_results():
    files = Files.headline()
    results = Results.read(files.results)
    assert files.csv.read_text() == pqm4_layout.as_csv(results)
    assert files.page.read_text() == report.page(results, "../benchmarks/sim/chart.svg")
