import pytest

from harness.report import leaderboard_markdown, printed_rankings
from harness.report.ranking.board_tables import board_tables
from harness.report.ranking.boards import boards
from harness.report.ranking.headline import headline
from harness.report.ranking.standings import standings
from tests.report.invented import TWO, repeats, results_of

GES = [0.5, 0.6, 0.4, 0.5, 0.5]


def front(*groups):
    return next(boards(results_of(*groups)))


def ranks(board):
    return [(row.rank, row.entry.spec, row.repeats) for row in standings(board)]


def said(*groups):
    return " ".join(headline(front(*groups)))


def test_every_method_and_model_is_in_one_ranking_with_floors_and_the_ceiling_apart():
    board = front(
        repeats("pc", [0.9], variant="raw"),
        repeats("var-sort", [0.7], floor=True),
        repeats("true-cpdag", [0.8], ceiling=True),
        repeats("ges", GES),
        repeats("got-cd", [0.6, 0.6], "big"),
        repeats("got-cd", [0.5], "small"),
        repeats("got-cd", [1.0], "simulated-expert"),
    )
    assert board.variant == "standardised"
    assert ranks(board) == [
        (1, "got-cd@big", 2),
        (2, "ges", 5),
        (2, "got-cd@small", 1),
        (None, "true-cpdag", 1),
        (None, "var-sort", 1),
    ]
    assert "No method beats the trivial rule var-sort, at 0.70." in " ".join(headline(board))


def test_a_row_that_lacks_a_benchmark_is_ranked_only_where_it_ran():
    board = front(repeats("ges", GES), repeats("llm-bfs", [0.9], "m", TWO[:1]))
    assert ranks(board) == [(1, "ges", 5)]
    assert (
        "Not ranked: llm-bfs with m, which has standardised runs only on Alzheimer's."
        in board_tables(board)[0].notes
    )
    assert ranks(board.on(TWO[0])) == [(1, "llm-bfs@m", 1), (2, "ges", 5)]


def test_a_repeat_counts_only_if_it_covers_every_benchmark():
    board = front(repeats("ges", [0.2]), repeats("ges", [1.0], benchmarks=TWO[:1], first=1))
    assert [(row.f1, row.repeats) for row in standings(board)] == [(0.2, 1)]


def test_raw_runs_stand_for_standardised_ones_only_where_the_scale_cannot_matter():
    both = ("asia", "alzheimers")
    board = front(
        repeats("ges", GES, benchmarks=both),
        repeats("llm-bfs", [0.3], "m", both, variant="raw", suite="paper"),
        repeats("got-cd[k=5]", [0.3], "m", both, variant="raw", suite="paper"),
        repeats("pc-llm", [0.9], "m", both, variant="raw"),
    )
    assert ranks(board) == [(1, "ges", 5), (2, "llm-bfs@m", 1)]
    assert {entry.method: names for entry, names in board.incomplete.items()} == {
        "pc-llm": ["asia"]
    }


def test_a_failed_run_stays_in_its_methods_mean():
    board = front(repeats("ges", [0.6, 0.6]), repeats("ges", [0.0], first=2, status="failed"))
    structure = board_tables(board)[1]
    row = dict(zip(structure.headers, structure.rows[0], strict=True))
    assert standings(board)[0].f1 == pytest.approx(0.4)
    assert (float(row["F1"].split()[0]), float(row["DAGs"].split()[0])) == (0.4, 0.67)
    assert int(row["Failed runs"]) == 2


def test_runs_on_another_version_of_a_benchmark_are_left_out_with_a_note():
    board = front(repeats("ges", GES), repeats("pc", [0.9], stamp={"reference_sha256": "other"}))
    assert ranks(board) == [(1, "ges", 5)]
    assert "Left out: 2 runs on another version of a benchmark." in board_tables(board)[0].notes


@pytest.mark.parametrize(
    ("scores", "first", "expected"),
    [
        ([0.7, 0.81, 0.6], 0, "ges, trails by 0.20 ± 0.01, which is significant"),
        ([0.9, 0.5, 0.5], 0, "ges, trails by 0.13 ± 0.63, which is not significant"),
        ([0.7], 0, "ges, trails by 0.20, which one repeat cannot test"),
        ([0.55], 1, "ges, is in fact ahead by 0.05"),
        ([0.7, 0.7], 9, "It shares no repeat with the runner-up"),
        ([0.5], 0, "ges and pc share the lead"),
    ],
)
def test_the_headline_says_how_sure_the_lead_is(scores, first, expected):
    assert expected in said(repeats("ges", GES), repeats("pc", scores, first=first))


def test_the_lead_is_corrected_for_the_number_of_rivals():
    pair = repeats("ges", GES), repeats("pc", [0.6, 0.67, 0.55])
    rivals = [repeats(name, [0.5, 0.52, 0.38]) for name in ("dagma", "notears")]
    assert "which is significant" in said(*pair)
    assert "which is not significant" in said(*pair, *rivals)
    assert [board_tables(front(*groups))[0].rows[1][-1] for groups in (pair, [*pair, *rivals])] == [
        "-0.11 ± 0.10, behind",
        "-0.11 ± 0.10, likely behind",
    ]


def test_what_a_model_adds_is_paired_with_the_same_search_on_the_same_samples():
    plain = repeats("order-posterior", [0.5, 0.6, 0.1, 0.1])
    sentence = said(
        plain,
        repeats("order-guided", [0.52, 0.64], "big"),
        repeats("order-guided", [0.4], "small"),
    )
    assert "big adds 0.03 ± 0.13 of F1, which is not significant" in sentence
    assert "small costs 0.10 of F1, which one repeat cannot test" in sentence
    assert "m adds 0.20" in said(plain, repeats("got-cd-guided", [0.7], "m", stamp={"edition": 2}))
    assert "is not measured here" in said(plain, repeats("got-cd-guided", [0.7], "m"))


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        (["a", "b"], "gpt-4o-mini, is not on this board, which has only a and b."),
        (["gpt-4o-mini-tts"], "is not on this board"),
        (["a", "gpt-4o-mini"], "gpt-4o-mini is the paper's model; a is not."),
        (["openai/gpt-4o-mini-2024-07-18"], "2024-07-18 is the paper's model."),
    ],
)
def test_the_headline_says_whose_models_these_are(models, expected):
    assert expected in said(*(repeats("got-cd", [0.3], model) for model in models))


def test_other_suites_and_sizes_are_never_averaged_with_the_leaderboard():
    results = results_of(
        repeats("ges", GES), repeats("pc", [0.9], n=500), repeats("dagma", [0.9], suite="real")
    )
    assert [ranks(board)[0][1] for board in boards(results)] == ["ges", "pc", "dagma"]
    assert "Real data: " in leaderboard_markdown(results)
    assert "ges" not in printed_rankings(results, "pc")
