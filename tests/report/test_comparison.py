from pathlib import Path

import pytest
from scipy import stats

from harness.errors import InputError
from harness.records.store import write_results
from harness.report import compare
from tests.report.invented import TWO, repeats, results_of

GES, BIG = [0.5, 0.6, 0.4, 0.0, 0.0], [0.7, 0.78, 0.61]


@pytest.fixture
def results():
    return results_of(
        repeats("ges", GES),
        repeats("ges", [0.1], n=500, suite="sample-size", variant="raw"),
        repeats("pc", [0.4], n=500, suite="sample-size", variant="raw"),
        repeats("got-cd", BIG, "big"),
        repeats("got-cd", [0.2, 0.1], "small"),
        repeats("llm-bfs", [0.1, 0.0], "big", TWO[:1]),
        repeats("llm-bfs", [0.0], "big", TWO[:1], first=2, status="failed"),
    )


def test_the_difference_is_paired_on_the_shared_repeats_and_corrected(results):
    overall, *each = compare(results, "got-cd@big", "ges")["differences"]
    expected = stats.ttest_rel(BIG, GES[:3])
    assert [row["benchmark"] for row in (overall, *each)] == [None, *TWO]
    assert (overall["repeats"], overall["mean_b"], overall["significant"]) == (3, 0.5, True)
    assert [overall[key] for key in ("low", "high", "p", "p_corrected")] == pytest.approx(
        [*expected.confidence_interval(), expected.pvalue, expected.pvalue]
    )
    assert min(row["p_corrected"] for row in each) == pytest.approx(2 * expected.pvalue)


def test_the_means_of_several_models_are_corrected_together(results):
    means = [
        row for row in compare(results, "got-cd", "ges")["differences"] if not row["benchmark"]
    ]
    surest = min(means, key=lambda row: row["p"])
    assert surest["p_corrected"] == pytest.approx(2 * surest["p"])


@pytest.mark.parametrize(
    ("a", "b", "pairs"),
    [
        ("got-cd@big", "got-cd@small", {("got-cd@big", "got-cd@small")}),
        ("got-cd", "ges", {("got-cd@big", "ges"), ("got-cd@small", "ges")}),
        ("got-cd", "llm-bfs", {("got-cd@big", "llm-bfs@big")}),
    ],
)
def test_a_method_with_no_model_named_takes_each_that_fits(results, a, b, pairs):
    assert {(row["a"], row["b"]) for row in compare(results, a, b)["differences"]} == pairs


def test_a_missing_benchmark_and_a_failed_run_are_told_of(results):
    lacking, failed = compare(results, "llm-bfs", "ges")["warnings"]
    assert "share no sample of covid-respiratory" in lacking
    assert "llm-bfs with big failed on 1 of the samples" in failed


def test_the_variant_is_the_one_that_covers_most_benchmarks():
    both = ("asia", "alzheimers")
    results = results_of(
        *(repeats("ges", GES, benchmarks=both, variant=each) for each in ("raw", "standardised")),
        repeats("pc", [0.4], benchmarks=both, variant="raw", suite="paper"),
    )
    found = compare(results, "pc", "ges")
    assert (found["variant"], found["benchmarks"]) == ("raw", list(both))


def test_the_suite_is_the_first_that_both_ran(results):
    found = compare(results, "pc", "ges")
    assert (found["suite"], found["variant"], found["n"]) == ("sample-size", "raw", [500])
    assert (found["differences"][0]["difference"], found["differences"][0]["p"]) == (0.3, None)


@pytest.mark.parametrize(
    ("a", "b", "settings", "message"),
    [
        ("got-cd", "got-cd", {}, "are the same"),
        ("ges@big", "pc", {}, "asks no model"),
        ("got-cd@bigg", "ges", {}, "did you mean 'big'"),
        ("pc", "got-cd", {}, "share no sample"),
        ("ges", "got-cd", {"n": 7}, "share no sample"),
        ("ges", "got-cd", {"metrics": ["F1"]}, "did you mean 'f1'"),
        ("ges", "got-cd", {"metrics": ["auprc"]}, "No shared sample has auprc"),
    ],
)
def test_what_cannot_be_compared_is_refused(results, a, b, settings, message):
    with pytest.raises(InputError, match=message):
        compare(results, a, b, **settings)


def test_the_command_prints_a_finding_or_json_alone(cli, results):
    write_results(Path("mine"), results.records, results.cards.values())
    command = ["compare", "ges", "got-cd@big", "--results", "mine"]
    assert "got-cd@big is significantly higher." in cli(*command).out
    assert cli(*command, "--json").json == compare(results, "ges", "got-cd@big")
