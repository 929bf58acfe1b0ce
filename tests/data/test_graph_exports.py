"""One graph, as other programs export it."""

import json
from pathlib import Path

import networkx as nx
import pytest

from harness.data import read_graph

NAMES = ["a", "b", "c"]
CHAIN = {("a", "b"), ("b", "c")}
NODES = "".join(f'node [ id {i} label "{name}" ] ' for i, name in enumerate(NAMES))


def read(text):
    Path("g.txt").write_text(text, encoding="utf-8")
    return read_graph("g.txt", NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "from,link,to\na,-->,b\nc,<--,b\n",
        "from,to,type\na,b,⇒\nc,b,⟵\n",
        "node1,node2,endpoint1,endpoint2\na,b,TAIL,ARROW\nc,b,ARROW,TAIL\n",
        "from,to,beta\na,b,0.4\nb,c,-1\na,c,0.0\n",
        "from,to,effect\na,b,0.4\nb,c,-1\na,c,0\n",
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n',
        "a b {'weight': 0.5, 'color': 'red'}\nb c {'weight': 2}\na c {'weight': 0}\n",
        "[('a', 'b'), ('b', 'c')]",
        "My graph\neffect,a,b,c\na,0,0,0\nb,1,0,0\nc,0,1,0\n",
        ",a,b,c\na,,1\nb,,,1\nc\n",
        "digraph { 0 [name=a]; 1 [label=<<b>b</b>>]; 2 [name=c]; 0 -> 1 -> 2 }",
        f"graph [ directed 1 {NODES} edge [ source 1 target 2 ] "
        'edge [ source 1 target 0 graphics [ sourceArrow "standard" ] ] ]',
    ],
)
def test_an_export_gives_the_chain(text):
    graph = read(text)
    assert (set(graph.edges), graph.undirected, graph.bidirected) == (CHAIN, (), ())


def test_a_column_may_flag_hidden_common_causes():
    graph = read("from,to,bidirected\na,b,False\nb,c,False\na,c,True\n")
    assert (set(graph.edges), graph.bidirected) == (CHAIN, (("a", "c"),))


@pytest.mark.parametrize(
    "lines", [nx.generate_gml, nx.generate_graphml, lambda g: [json.dumps(nx.node_link_data(g))]]
)
def test_a_latent_node_is_a_hidden_common_cause(lines):
    drawn = nx.DiGraph([*sorted(CHAIN), ("U", "a"), ("U", "c")])
    drawn.nodes["U"]["latent"] = True
    graph = read("\n".join(lines(drawn)))
    assert (set(graph.edges), graph.bidirected) == (CHAIN, (("a", "c"),))


@pytest.mark.parametrize("text", ["from,to,lag\na,b,0\n", "digraph { a -> b [weight=0] }"])
def test_a_zero_that_may_mean_no_edge_is_told(text):
    graph = read(text)
    assert graph.edges == (("a", "b"),)
    assert len(graph.warnings) == 1
