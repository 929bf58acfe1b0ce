"""Tables and graphs, as people really save them."""

from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Graph
from harness.data import clean_table, csv_text, load_benchmark, read_graph, read_table, write_graph
from harness.errors import InputError

CLEAN = "Größe,group,score\n1.5,a,10\n2.25,b,-3\n-0.5,a,7\n4.75,b,2\n"
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "pipes": CLEAN.replace(",", "|").encode(),
    "title and gaps": f"Survey 2024,,\n,,\n{CLEAN},,\n\n".encode(),
    "spaces": CLEAN.replace(",", ", ").encode(),
    "typed unevenly": CLEAN.replace("-0.5,a", "-０．５,Ａ.").encode(),
    "separator line": f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
}


def cleaned(path):
    table = clean_table(read_table(path))
    return table.frame.astype(float).to_dict("list"), table.levels


@pytest.fixture
def expected():
    Path("clean.csv").write_text(CLEAN, encoding="utf-8")
    assert cleaned("clean.csv")[0]["Größe"] == [1.5, 2.25, -0.5, 4.75]
    return cleaned("clean.csv")


@pytest.mark.parametrize("form", SAVED)
def test_a_text_file_reads_as_the_clean_one(expected, form):
    Path("saved.csv").write_bytes(SAVED[form])
    assert cleaned("saved.csv") == expected


def test_excel_and_parquet_read_as_the_clean_file(expected):
    pd.read_csv("clean.csv").to_excel("saved.xlsx", index=False, startrow=2)
    pd.read_csv("clean.csv").to_parquet("saved.parquet")
    assert cleaned("saved.xlsx") == cleaned("saved.parquet") == expected


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0\0", b"PK\x03\x04broken", b"a,b\n"]
)
def test_a_file_that_is_no_table_is_refused(content):
    Path("bad.csv").write_bytes(content)
    with pytest.raises(InputError):
        cleaned("bad.csv")


names = st.text("ab =+@\"'\\<>&{};,-é#", min_size=1, max_size=6).map(
    lambda text: " ".join(f"{text}x".split())
)


@pytest.mark.parametrize("ending", ["csv", "dot", "graphml", "dagitty", "json"])
@given(
    nodes=st.lists(
        names, min_size=4, max_size=4, unique_by=lambda name: "".join(filter(str.isalpha, name))
    )
)
def test_any_name_survives_each_graph_format(tmp_path_factory, ending, nodes):
    path = tmp_path_factory.getbasetemp() / f"graph.{ending}"
    graph = Graph(nodes, [nodes[:2], nodes[1:3]], [nodes[2:]])
    write_graph(graph, path)
    found = read_graph(path)
    assert Graph(nodes, found.edges, found.undirected) == graph


def test_a_csv_holds_no_formula():
    assert csv_text([["=1+1", "-0.5", "@x"]]) == "'=1+1,-0.5,'@x\n"


def test_discover_writes_a_graph_that_score_reads(cli):
    load_benchmark("sweden-traffic").sample(2000).to_csv("data.csv", index=False)
    found = cli("discover", "data.csv", "--method", "ges", "--out", "graph.dot", "--json").json
    scores = cli("score", "graph.dot", "--reference", "sweden-traffic", "--json").json
    assert scores["predicted"] == len(found["edges"]) + 2 * len(found["undirected"])
    assert scores["skeleton_f1"] > 0.9
    assert cli("discover", "data.csv", "--method", "ges", "--out", "data.csv").status == 2
    assert "--model" in cli("discover", "data.csv", "--method", "got-cd").err
