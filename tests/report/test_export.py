from pathlib import Path

import pandas as pd
import pytest

from harness.errors import InputError
from harness.records.store import write_results
from harness.report import export
from tests.report.invented import repeats, results_of

BILLED = {"calls": 1, "failed_replies": 0, "prompt_tokens": 1, "completion_tokens": 1, "cost": 0.25}


@pytest.fixture
def results():
    return results_of(
        repeats("ges", [0.5, 0.6], variant="raw"),
        repeats("ges", [0.5], variant="raw", suite="paper"),
        repeats("got-cd", [0.3], "gpt-4o-mini"),
        repeats("got-cd", [0.2], "=local"),
        repeats("got-cd", [0.4], "billed", usage=BILLED),
    )


def test_a_cell_is_one_row_however_many_suites_hold_it(results):
    cells = export(results, methods=["ges"], benchmarks=["alzheimers"])
    assert cells[["repeat", "suites", "f1"]].values.tolist() == [
        [0, "leaderboard paper", 0.5],
        [1, "leaderboard", 0.6],
    ]


def test_dollars_are_the_stored_cost_or_else_the_list_price_and_never_a_guess(results):
    dollars = export(results).fillna({"model": ""}).set_index("model").dollars.to_dict()
    assert pd.isna(dollars.pop("=local"))
    assert dollars == pytest.approx({"": 0, "billed": 0.25, "gpt-4o-mini": 0.00045})
    Path("prices.toml").write_text('["billed"]\ninput = 1e6\noutput = 2e6\n')
    assert (
        export(results, prices="prices.toml", methods="got-cd", models="billed").dollars.max() == 3
    )


@pytest.mark.parametrize("name", ["cells.csv", "cells.parquet"])
def test_the_command_writes_numbers_and_replaces_only_an_export(cli, results, name):
    write_results(Path("mine"), results.records, results.cards.values())
    command = ["export", "--results", "mine", "--out", name]
    Path(name).write_text("age,pay\n1,2\n")
    refused = cli(*command)
    assert (refused.status, Path(name).read_text()) == (2, "age,pay\n1,2\n")
    assert (cli(*command, "--force").status, cli(*command).status) == (0, 0)
    cells = pd.read_csv(name) if name.endswith("csv") else pd.read_parquet(name)
    assert (len(cells), cells.f1.max(), cells.prompt_tokens.sum()) == (10, 0.6, 4002)
    assert ("'=local" if name.endswith("csv") else "=local") in set(cells.model)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"out": "cells.xlsx"}, "neither .csv nor .parquet"),
        ({"methods": ["gess"]}, "did you mean 'ges'"),
        ({"suites": ["paper"], "methods": ["got-cd"]}, "No record fits"),
    ],
)
def test_a_mistake_is_named(results, settings, message):
    with pytest.raises(InputError, match=message):
        export(results, **settings)
