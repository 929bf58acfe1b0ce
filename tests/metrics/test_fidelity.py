"""The fidelity metrics, on a system without noise in which every effect is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard

from harness import Graph
from harness.audit import paper_audit
from harness.metrics import fidelity

TRUTH = Graph("SMYZ", [("S", "M"), ("M", "Y"), ("S", "Y")])
# Orthogonal columns of unit variance, so that least squares returns the weights exactly.
S, U, V, Z = hadamard(16)[1:5].astype(float)
M = 2 * S + U
DATA = pd.DataFrame({"S": S, "M": M, "Y": 1.5 * M - S + V, "Z": Z})
SD_M, SD_Y = np.sqrt(5), np.sqrt(4 + 2.25 + 1)


def scores(*edges):
    graph = Graph("SMYZ", map(tuple, edges))
    audits = (paper_audit(DATA, each, "S", "Y", verdict=False) for each in (graph, TRUTH))
    return fidelity(graph, TRUTH, "SMY", *audits, DATA)


def test_the_reference_is_faithful_to_itself():
    assert scores("SM", "MY", "SY") == {
        **dict.fromkeys(["path_recovered", "sign_right"], True),
        **dict.fromkeys(["path_f1", "mass_ratio", "pair_f1", "pair_sign_right"], 1),
        **dict.fromkeys(["effect_error", "pair_false_zeros", "pair_false_paths"], 0),
        **dict.fromkeys(["pairs_with_path", "pairs_without_path"], 2),
        "false_zero": False,
        "pair_effect_error": 0,
    }


def test_a_lost_mediator_edge_turns_the_sign():
    found = scores("MY", "SY")
    expected = {
        "path_recovered": False,
        "path_f1": 2 * 1 / (1 + 3),
        "false_zero": False,
        "sign_right": False,
        "effect_error": 3,  # -1 in place of 2 * 1.5 - 1.
        "mass_ratio": 1 / (3 + 1),
        "pair_f1": (0 + 0.5) / 2,
        "pair_false_zeros": 0.5,
        "pair_sign_right": 0,
        "pair_effect_error": (2 / SD_M + 3 / SD_Y) / 4,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_a_graph_with_no_path_is_a_false_zero_and_an_invented_path_is_counted():
    found = scores("ZM", "MY")
    names = ("false_zero", "effect_error", "mass_ratio", "pair_false_zeros", "pair_false_paths")
    assert [found[name] for name in names] == [True, 2, 0, 1, 1]


def test_a_number_is_the_mean_over_the_allowed_dags_and_a_yes_holds_in_all():
    graph = Graph("SMYZ", [("M", "Y"), ("S", "Y")], [("S", "M")])
    audits = (paper_audit(DATA, each, "S", "Y", verdict=False) for each in (graph, TRUTH))
    found = fidelity(graph, TRUTH, "SMY", *audits, DATA)
    right, turned = scores("SM", "MY", "SY"), scores("MS", "MY", "SY")
    flags = {name: right[name] and turned[name] for name in right if type(right[name]) is bool}
    means = {name: (right[name] + turned[name]) / 2 for name in right}
    assert right != turned
    assert found == pytest.approx(means | flags, abs=2e-6)
