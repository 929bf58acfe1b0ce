import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from harness import Graph
from harness.data import load_benchmark
from harness.drawing.overlay import Overlay
from harness.metrics import compare_edges


def drawn(graph, reference, path=()):
    kinds = compare_edges(graph, reference)
    return ElementTree.fromstring(Overlay(reference, path).draw(kinds, graph.undirected, "<t>"))


@pytest.mark.parametrize(
    ("edges", "lines"),
    [([], []), ([("M<", "S"), ("M<", "Y")], []), ([("S", "Y")], [("S", "M<")])],
)
def test_the_designated_path_is_drawn_whole_whatever_the_graph_makes_of_it(edges, lines):
    path = ["S", "M<", "Y"]
    picture = drawn(Graph(path, edges, lines), Graph(path, [path[:2], path[1:]]), path)
    classes = [group.get("class").split() for group in picture]
    assert sum("band" in each for each in classes) == 2
    assert sum({"edge", "marked"} <= set(each) for each in classes) == 2
    assert sum({"node", "marked"} <= set(each) for each in classes) == 3


@pytest.mark.parametrize("name", ["alzheimers", "child", "covid-respiratory"])
def test_no_edge_passes_through_a_node_or_leaves_the_picture(name):
    reference = load_benchmark(name).graph
    picture = drawn(Graph(reference.nodes, combinations(reference.nodes, 2)), reference)
    sides = ("x", "y", "width", "height")
    boxes = [[float(box.get(side)) for side in sides] for box in picture.iter("rect")]
    for line in picture.iter("path"):
        for end in re.findall(r"([-\d.]+),([-\d.]+)(?=C|$)", line.get("d")):
            x, y = map(float, end)
            assert 0 <= x <= float(picture.get("width")) and 0 <= y <= float(picture.get("height"))
            assert not any(a < x < a + w and b + 1 < y < b + h - 1 for a, b, w, h in boxes)
