"""What a report says: signing by attempts, LaTeX, a user's chart, and notes on its own columns."""

import csv
import json
import re
import statistics

import pytest
import toy
from matrix import only_in_full
from models.fips import MlDsa
from scripts import anyring

from anyring import workspace
from anyring.runners.benchmark import attempts, baseline, measure, pqm4_layout, report, summary
from anyring.runners.benchmark.entries import figures
from anyring.runners.benchmark.results import Results
from anyring.runners.benchmark.section import latex
from anyring.runners.benchmark.storing import Files
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import nist

SETS = list(attempts.by_scheme())


@pytest.mark.verify("the bench")
@pytest.mark.parametrize("cases", [4, only_in_full(100)])
@pytest.mark.parametrize("scheme", SETS)
def test_the_table_of_attempts_is_what_another_signer_makes(monkeypatch, scheme, cases):
    model, masks, made = MlDsa(scheme), [], []
    expand = model._scheme._expand_mask_vector
    monkeypatch.setattr(
        model._scheme, "_expand_mask_vector", lambda *a: masks.append(a) or expand(*a)
    )
    for seed in nist.official_seeds(cases):
        source = nist.Drbg(seed)
        masks.clear()
        model.sign(model.keypair(source)[1], source(59), b"", bytes)
        made.append(len(masks))
    assert made == attempts.by_scheme()[scheme].of_runs(cases)


def signer(name, runs=20, further=500_000):
    counts = attempts.by_scheme()[name.partition("/")[0]].of_runs(runs)
    times = {"keypair": [7] * runs, "sign": [2_000_000 + further * (n - 1) for n in counts]}
    timed = measure.timings(Target(find(name)), {"speed": times | {"verify": [9] * runs}})
    return Results("sim", {}, {name: {"primitive": "crypto_sign", **timed}})


def test_signing_is_given_for_the_expected_attempts_and_so_is_its_record(tmp_path):
    (tmp_path / "results.json").write_text(signer("ml-dsa-65/m4").as_json())
    results = Results.read(tmp_path / "results.json")
    entry = results.entries["ml-dsa-65/m4"]
    assert entry["speed"]["sign"]["mean"] == 3_625_000 and figures(entry) == [7, 4_050_000, 9]
    page = re.sub(" +", " ", report.page(results))
    assert "| 2,000,000 | 500,000 | 5.1 | 4,050,000 | 4.25 | 3,625,000 |" in page
    assert "| m4 | 7 | 4,050,000 | 9 |" in page and ",4050000," in pqm4_layout.as_csv(results)
    assert "4,050k" in summary.for_terminal(results)
    record = results.yardstick("ml-dsa-65/m4").cycles[1]
    assert f"{record:,}" in page
    del entry["signing"]
    assert record > 1.1 * results.yardstick("ml-dsa-65/m4").cycles[1]
    assert "do not make the expected number" in report.page(results)


def test_a_mean_is_never_set_against_a_figure_for_the_expected_attempts():
    stored = Results("host", {}, signer("ml-dsa-65/ref").entries)
    del stored.entries["ml-dsa-65/ref"]["signing"]
    stored.merge(signer("ml-dsa-65/avx2"))
    assert figures(stored.entries["ml-dsa-65/avx2"]) == stored.yardstick("ml-dsa-65/avx2").cycles
    stored.entries |= signer("ml-dsa-65/avx2").entries
    assert stored.yardstick("ml-dsa-65/avx2") is None


def test_every_record_of_a_signer_has_both_figures():
    for scheme in SETS:
        pairs = zip(*(Results("sim", {}).records(scheme, way) for way in (0, 1)), strict=True)
        assert all(mean.cycles[1] != expected.cycles[1] for mean, expected in pairs)


def test_no_line_is_drawn_through_times_that_do_not_follow_the_attempts():
    assert attempts.fit("ml-dsa-65", [5000]) is attempts.fit("ml-dsa-65", [5000] * 20) is None
    assert attempts.fit("ml-dsa-65", attempts.by_scheme()["ml-dsa-44"].of_runs(20)) is None


def test_the_line_of_real_code_gives_its_time_for_one_attempt():
    entry = measure.speed(Target(find("ml-dsa-44/m4"), Build(iterations=4)))
    assert entry["signing"]["speed"]["first"] == pytest.approx(
        entry["speed"]["sign"]["min"], rel=0.05
    )


def test_a_baseline_compares_like_with_like_and_a_new_run_drops_an_old_line():
    old, new = signer("ml-dsa-65/m4"), signer("ml-dsa-65/m4", further=600_000)
    assert (4_050_000, 4_460_000) in [(c.before, c.after) for c in baseline.changes(old, new)]
    old.merge(signer("ml-dsa-65/m4", runs=1))
    assert not old.rows("signing")
    old = signer("ml-dsa-65/m4")
    del old.entries["ml-dsa-65/m4"]["signing"]
    assert (3_625_000, 3_950_000) in [(c.before, c.after) for c in baseline.changes(old, new)]


def test_a_stored_folder_called_ref_is_known_by_its_new_name():
    entry = {"primitive": "crypto_kem", "flash": 5}
    old = Results("sim", {}, {"toy/ref-extra": dict(entry), "saber/m4-extra": dict(entry)})
    new = Results("sim", {}, {"toy/ref": entry, "saber/m4": entry})
    assert [change.code for change in baseline.changes(old, new)] == ["toy/ref"]


def test_a_users_scheme_gets_a_chart_and_latex_and_no_word_of_what_it_lacks(tmp_path):
    directory = toy.write(tmp_path).directory.rename(tmp_path / "toy/my_m4")
    place = {"BUILD_DIR": str(tmp_path / "build")}  # which remembers the latest results
    page = anyring("benchmark", "toy", "--extra", directory, "--output", tmp_path / "out", **place)
    for absent in ("0.0", "anyring's", "% hashing", "Hashing is", "Best known", "Published"):
        assert absent not in page
    assert "Flash is" in page and "any is the code's own" in page
    assert "0.0" not in (tmp_path / "out/benchmarks.csv").read_text()
    stored = json.loads((tmp_path / "out/results.json").read_text())["entries"]["toy/my_m4"]
    cycles = stored["speed"]["dec"]["median"]
    chart = (tmp_path / "out/chart.svg").read_text()
    assert all(text in chart for text in ("toy/my_m4", f">{cycles}<", "modelled cycles"))
    tables = anyring("convert", "tex", **place)
    assert re.search(rf"toy & my\\_m4 & \d+ & \d+ & {cycles} & ", tables)
    assert tables.count(r"\textbf{modelled}") == tables.count(r"\begin{tabular}") == 2


def test_what_a_scheme_takes_from_the_library_is_known(tmp_path):
    implementation = toy.write(tmp_path, "sha3_256(ss, ct, 16);")
    toy.prepend(implementation, '#include "fips202.h"')
    (implementation.directory / "aes.c").write_text("void aes_of_my_own(void) {}")
    Build().make([Build().archive(implementation)], implementation)
    assert measure.borrowed_hashing(Target(implementation)) == {"borrowed_hashing": "SHA-3"}


def test_the_aes_within_randombytes_is_no_share_of_a_scheme_with_its_own_hashing():
    shares = {"keypair": 0.0, "sign": 0.1, "verify": 0.0}
    entry = {"primitive": "crypto_sign", "hashing": shares, "borrowed_hashing": ""}
    assert "% hashing" not in report.page(Results("sim", {}, {"mine/m4": entry}))


def test_a_column_is_explained_only_if_it_is_there():
    results = Results("sim", {}, {"toy/m4": {"primitive": "crypto_kem", "flash": 5}})
    page = report.page(results) + summary.for_terminal(results)
    assert "Flash is" in page and not re.search("Stack|Cycles are|Ratios|Times|Static", page)


def test_latex_has_every_table_and_keeps_text_as_text():
    results = Results.read(Files.headline().results)
    tables = report.as_latex(results)
    assert tables.count(r"\begin{table}") == report.page(results).count("\n## ")
    assert not re.search(r"(?<!\\)[%_#]", tables.partition("\n")[2].replace("{%\n", "{"))
    assert latex(r"\input{a_b} 5% --x") == r"\textbackslash{}input\{a\_b\} 5\% -{}-x"


def test_the_stated_error_of_the_model_is_that_of_the_stored_comparison():
    with (workspace.root() / "benchmarks/model_error.csv").open(newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if row["pqm4_mean"]]
    errors = [
        int(row["modelled"]) / int(row["pqm4_mean"]) - 1
        for row in rows
        if int(row["pqm4_max"]) - int(row["pqm4_min"]) <= 0.02 * int(row["pqm4_mean"])
    ]
    rms, least, most = statistics.mean(e * e for e in errors) ** 0.5, min(errors), max(errors)
    page = (workspace.root() / "docs/timing-model.md").read_text().replace("−", "-")
    middle = statistics.median(errors)
    assert f"| {len(errors)} | {middle:+.1%} | {rms:.1%} | {least:+.1%} to {most:+.1%} |" in page
    assert f"speeds | {len({row['directory'] for row in rows})} | All ran" in page
    method = report.METHODS["sim"].replace("−", "-")
    assert f"{rms:.1%} rms, from {least:+.0%} to {most:+.0%}" in method and "wait states" in method
