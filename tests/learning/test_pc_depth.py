"""PC on columns that share a factor, where it has to condition on many at once."""

import numpy as np
import pandas as pd
import pytest

from harness import Problem
from harness.errors import CellFailed
from harness.graph import Knowledge
from harness.learning.edge_rules import EdgeRules
from harness.learning.pc import search
from harness.learning.pc.independence import FisherZ
from harness.methods import load_method


def survey(items, rows):
    stream = np.random.RandomState(items)
    return stream.standard_normal((rows, 1)) + stream.standard_normal((rows, items))


@pytest.mark.parametrize(("items", "rows", "depth"), [(11, 400, None), (70, 60, 1), (6, 5, None)])
@pytest.mark.parametrize("known", [Knowledge(), Knowledge([[0, 1, 2], [3, 4]], [], [(0, 5)])])
def test_the_compiled_walk_finds_the_same_separators(monkeypatch, items, rows, depth, known):
    test, rules = FisherZ(survey(items, rows)), EdgeRules.of(known, range(items))
    alpha = 0.6 if rows < 10 else 0.05
    found = []
    for least in (np.inf, 0):
        monkeypatch.setattr(search, "WORTH_COMPILING", least)
        found.append(search.skeleton(test, alpha, depth, rules))
    assert (found[0][0] == found[1][0]).all()
    assert found[0][1] == found[1][1] != {}


def test_a_search_that_cannot_finish_names_depth():
    test = FisherZ(survey(12, 5000))
    test.most_questions = 5000
    with pytest.raises(CellFailed, match=r"5,940 tests .* 2 columns .* pc\[depth=1\]"):
        search.pc(test)
    assert search.pc(test, depth=2).any()


def test_a_stated_depth_limits_the_method():
    problem = Problem(pd.DataFrame(survey(8, 200), columns=[*"abcdefgh"]))
    assert len(load_method("pc[depth=0]")(problem).arcs) == 56
    assert len(load_method("pc")(problem).arcs) < 56
