"""Prior knowledge as text."""

import pytest

from harness.data.knowledge_text import read_knowledge
from harness.errors import InputError

NAMES = ["Sex", "q1", "q2", "weight, kg", "age<30", "Crohn's", "a*b", "dose[1,2]", "y"]


@pytest.mark.parametrize(
    ("text", "tiers"),
    [
        ("sex,Q1 < q2<y", [["Sex", "q1"], ["q2"], ["y"]]),
        ("q2 < q* < y", [["q2"], ["q1"], ["y"]]),
        ("\"weight, kg\", 'age<30' < Crohn's, a*b", [NAMES[3:5], NAMES[5:7]]),
        ("sex, < * < q*, y", [["Sex"], NAMES[3:8], ["y", "q1", "q2"]]),
        ([["weight, kg", "sex"], "y"], [["weight, kg", "Sex"], ["y"]]),
        (" ", []),
    ],
)
def test_tiers(text, tiers):
    assert list(map(list, read_knowledge(NAMES, tiers=text).tiers)) == tiers


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("*->sex", [(name, "Sex") for name in NAMES[1:]]),
        ("q*->y, sex -> y,", [("q1", "y"), ("q2", "y"), ("Sex", "y")]),
        ("q*->q*", [("q1", "q2"), ("q2", "q1")]),
        ('"weight, kg"->y,age<30->y', [("weight, kg", "y"), ("age<30", "y")]),
        ("dose[1,2]->y,a*b->y", [("dose[1,2]", "y"), ("a*b", "y")]),
        (["weight, kg->y", ("sex", "q*")], [("weight, kg", "y"), ("Sex", "q1"), ("Sex", "q2")]),
    ],
)
def test_edges(text, edges):
    assert list(read_knowledge(NAMES, forbid=text).forbidden) == edges


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"tiers": "sex, y"}, "both sides"),
        ({"tiers": "sex < , < y"}, "both sides"),
        ({"tiers": "sexx < y"}, "did you mean 'Sex'"),
        ({"tiers": "age<30 < y"}, "in quotes"),
        ({"tiers": "q* < *1"}, "q1 is in two tiers"),
        ({"forbid": "z*->y"}, "'z\\*' matches no column"),
        ({"forbid": "sex-"}, "not an edge"),
        ({"forbid": "sex->q1->y"}, "not an edge"),
        ({"forbid": "y->y"}, "self-loop"),
        ({"forbid": "*->sex", "require": "q1->sex"}, "q1 -> Sex is both"),
    ],
)
def test_bad_text_is_refused_with_its_cause(stated, message):
    with pytest.raises(InputError, match=message):
        read_knowledge(NAMES, **stated)
