from pathlib import Path

import pytest

from harness.data import load_benchmark


@pytest.fixture
def discover(cli):
    load_benchmark("asia").sample().to_csv("own.csv", index=False)
    return lambda *more: cli("discover", "own.csv", "--method", "empty", *more)


def test_out_replaces_a_graph_and_spares_a_table(discover):
    Path("other.csv").write_text("age,pay\n30,1000\n")
    assert discover("--out", "other.csv").status == 2
    assert Path("other.csv").read_text() == "age,pay\n30,1000\n"
    assert discover("--out", "other.csv", "--force").status == 0
    assert discover("--out", "other.csv", "--require", "smoke->lung").status == 0
    assert "smoke,lung" in Path("other.csv").read_text()
    assert discover("--out", "own.csv", "--force").status == 2


def test_knowledge_and_table_flags_reach_the_method(discover):
    graph = discover("--require", "smoke->*ng", "--ignore", "xray", "--json").json
    assert (graph["edges"], "xray" in graph["nodes"]) == ([["smoke", "lung"]], False)
    assert discover("--tiers", "lung < smoke", "--require", "smoke->lung").status == 2
