"""Prior knowledge: what it allows, its contradictions, and editing a graph to obey it."""

import pickle

import pytest

from harness.errors import InputError
from harness.graph import Graph, Knowledge


def test_tiers_bar_only_edges_that_run_back():
    known = Knowledge([["a", "b"], ["c"], ["y"]])
    barred = {a + b for a in "abcyu" for b in "abcyu" if a != b and not known.allows(a, b)}
    assert barred == {"ca", "cb", "ya", "yb", "yc"}
    assert pickle.loads(pickle.dumps(known)) == known
    assert known and not Knowledge()


def test_an_edge_against_a_chain_of_required_edges_and_tiers_is_barred():
    known = Knowledge([["b"], ["c"]], required=[("a", "b"), ("c", "d")])
    assert not known.allows("d", "a")
    assert known.allows("a", "d")


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"tiers": [["a"], ["b", "a"]]}, "a is in two tiers"),
        ({"forbidden": ["ab"], "required": ["ab"]}, "a -> b is both forbidden and required"),
        ({"required": ["ab", "bc", "ca"]}, "cycle, which c -> a closes"),
        ({"tiers": ["a", "b"], "required": ["ba"]}, "b -> a is required, but the tiers put a"),
        ({"tiers": ["a", "b"], "required": ["bu", "ua"]}, "u -> a .* the other required edges"),
        ({"required": ["aa"]}, "self-loop"),
    ],
)
def test_a_contradiction_is_refused_by_name(stated, message):
    with pytest.raises(InputError, match=message):
        Knowledge(**stated)


def test_editing_removes_adds_and_directs_and_says_so():
    graph = Graph("abcde", ["ba", "ec"], ["bc", "ad"], {("b", "a"): 0.9, ("e", "c"): 0.8})
    known = Knowledge([["a"], ["b"]], forbidden=["cb"], required=["de"])
    edited = known.imposed_on(graph, "notears")
    assert edited == Graph("abcde", ["bc", "de", "ec"], ["ad"])
    assert edited.confidence == {("e", "c"): 0.8}
    assert edited.warnings == (
        "notears cannot use prior knowledge as it searches, so its graph was edited afterwards, "
        "which ruled out b -> a, c -> b and added d -> e.",
    )
    assert Knowledge().imposed_on(graph, "notears") is graph


def test_a_required_edge_outranks_the_found_edges_on_its_cycle():
    edited, removed = Knowledge(required=["ca"]).edit(Graph("abc", ["ab", "bc"]))
    assert (edited, removed) == (Graph("abc", ["ab", "ca"]), [("b", "c")])
