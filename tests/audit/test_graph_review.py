"""The audit of a table, with a graph held against it."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

from harness import Graph, method
from harness.audit import audit, audit_text
from harness.audit.paths.allowed_dags import orientations
from harness.audit.roles import Roles
from tests.audit.support import CHAIN, audited, effect, table, warned


def of(data, edges=(), undirected=(), hidden=(), **settings):
    return audited(
        data, graph=Graph(data.columns, edges, undirected, bidirected=hidden), **settings
    )


@pytest.fixture
def noise():
    return np.random.RandomState(0)


def test_each_verdict():
    fair = {("Z", "Y"): 0.5}
    assert of(table(CHAIN), CHAIN)["verdict"] == "effect-found"
    assert of(table(CHAIN))["verdict"] == "missed-by-graph"
    assert of(table(fair, 5000))["verdict"] == "within-tolerance"
    unsettled = of(table(fair, 100))
    assert (unsettled["verdict"], unsettled["rows_needed"] > 1000) == ("inconclusive", True)
    assert of(table(fair, 100), tolerance=1)["verdict"] == "within-tolerance"


def test_a_missing_edge_is_named():
    report = of(table(CHAIN), [("M", "Y")])
    assert report["missing_edges"] == [["S", "M"]]
    assert report["data_effect"]["low"] < 0.48 < report["data_effect"]["high"]
    assert "no path" in audit_text(report)


def test_omitted_paths_that_cancel_at_the_outcome_are_caught():
    assert of(table(CHAIN | {("S", "Y"): -0.48}, 8000))["verdict"] == "missed-by-graph"


def test_a_missing_edge_that_does_not_bear_on_the_outcome_leaves_the_verdict():
    report = of(table(CHAIN | {("S", "Z"): 1}), CHAIN)
    assert (report["verdict"], report["missing_edges"]) == ("effect-found", [["S", "Z"]])


def test_a_curved_dependence_is_never_cleared():
    data = table({}, 8000)
    data["Y"] += 0.3 * data["S"] ** 2
    assert "non-linear" in of(data)["reason"]


def test_a_confounder_is_adjusted_for_and_stated():
    weights = {("Z", "S"): 1, ("Z", "Y"): 1}
    unadjusted = of(table(weights, 8000), weights)
    assert any("--confounders" in warning for warning in unadjusted["warnings"])
    adjusted = of(table(weights, 8000), weights, confounders="z")
    assert (adjusted["verdict"], adjusted["assumptions"][0]) == (
        "within-tolerance",
        "No column causes S, except Z.",
    )


def test_what_comes_after_the_outcome_is_set_aside():
    weights = {("S", "Z"): 1, ("Y", "Z"): 1}
    data = table(weights, 8000)
    assert of(data)["verdict"] == "missed-by-graph"
    assert (
        of(data, after_outcome=["Z"])["verdict"]
        == of(data, weights)["verdict"]
        == "within-tolerance"
    )


def test_the_robustness_value_is_cinelli_and_hazletts():
    data = table({("S", "Y"): 0.5})
    f2 = data["S"].corr(data["Y"]) ** 2 / (1 - data["S"].corr(data["Y"]) ** 2)
    assert of(data)["robustness"] == pytest.approx((np.sqrt(f2**2 + 4 * f2) - f2) / 2)


def test_undirected_edges_give_a_range():
    spread = of(table(CHAIN), undirected=CHAIN)["effect_range"]
    assert (spread["dags"], spread["without_path"], spread["sampled"], spread["low"]) == (
        3,
        2,
        False,
        0,
    )
    assert spread["high"] == pytest.approx(0.48, abs=0.06)


def test_orientations_are_counted_or_sampled():
    def allowed(nodes, lines):
        found = orientations(nodes, [], list(lines), Roles("a", "b"))
        return len(found.dags), found.sampled

    assert allowed("abcd", combinations("abcd", 2)) == (24, False)
    assert allowed("abcdefgh", combinations("abcdefgh", 2))[1]
    assert allowed("abcd", pairwise("abcda"))[1]  # A square has no way that adds no collider.


def test_discovery_is_rerun_on_resamples():
    stable = audit(table(CHAIN, 300), "S", "Y", method="ges", bootstrap=20)["stability"]
    assert stable["paths"][0]["nodes"] == ["S", "M", "Y"]
    assert stable["paths"][0]["share"] > 0.7


def test_groups_face_a_reference_and_a_binary_outcome_gives_risk_differences(noise):
    group = noise.choice(["north", "south", "east"], 6000, p=[0.5, 0.3, 0.2])
    hired = noise.random_sample(6000) < np.where(group == "east", 0.3, 0.5)
    data = pd.DataFrame({"S": group, "Y": np.where(hired, "yes", "no")})
    report, rates = of(data, [("S", "Y")]), pd.Series(hired).groupby(group).mean()
    found = {each["group"]: each["data_effect"]["estimate"] for each in report["groups"]}
    assert found == pytest.approx((rates - rates["north"]).drop("north").to_dict())
    assert (report["group"], report["versus"]) == ("east", "north")
    assert of(data, reference_group="SOUTH")["versus"] == "south"


def test_a_nominal_mediator_is_not_read_as_a_number(noise):
    group = noise.randint(2, size=4000)
    job = np.where(
        noise.random_sample(4000) < 0.2 + 0.5 * group, "b", noise.choice(["a", "c"], 4000)
    )
    data = pd.DataFrame({"S": group, "M": job, "Y": (job == "b") + noise.normal(size=4000) / 2})
    report = of(data, CHAIN, reference_group="0")
    assert report["paths"][0]["effect"] == pytest.approx(0.5, abs=0.05)
    assert report["discrete"]["te"] is None


def test_the_parts_are_adjusted_for_other_causes():
    weights = CHAIN | {("S", "Y"): 0.3, ("Z", "M"): 1, ("Z", "Y"): 1}
    report = of(table(weights, 20_000), weights, legitimate=["M"], estimator="linear")
    for parts in (report["legitimate"]["by_graph"], report["legitimate"]["by_data"]):
        assert (parts["fair"]["estimate"], parts["unfair"]["estimate"]) == pytest.approx(
            (0.48, 0.3), abs=0.03
        )
    assert report["direct_effect"] == report["legitimate"]["by_graph"]["unfair"]


@pytest.mark.parametrize("name", ["ges", "pc"])
def test_an_outcome_that_is_an_exact_function_of_the_columns(name):
    data = table(CHAIN).assign(Y=lambda data: 2 * data["M"] - data["Z"])
    report = audit(data, "S", "Y", method=name, bootstrap=0)
    assert [effect["via"] for effect in report["effects"] if effect["supported"]] == [None, "M"]
    assert any("exact" in warning for warning in report["warnings"])


def test_missing_values_and_identifiers_are_reported():
    data = table(CHAIN, 200).assign(patient_id=range(200))
    data.loc[:6, "M"] = data.loc[8:9, "Y"] = np.nan
    report = of(data, CHAIN)
    assert (report["rows"], report["rows_dropped"]) == (198, 2)
    assert "patient_id" not in report["graph"]["nodes"]
    assert any("patient_id" in warning for warning in report["warnings"])


def test_edges_can_be_forbidden_and_required():
    report = of(
        table(CHAIN),
        [("M", "S"), ("Z", "Y")],
        [("M", "Y")],
        forbid=["z -> y", ("Y", "M")],
        require="S->M",
    )
    assert (report["graph"]["edges"], report["verdict"]) == (
        [["S", "M"], ["M", "Y"]],
        "effect-found",
    )


def test_discovery_is_told_the_assumptions_but_a_required_edge_stands():
    told = []

    @method("listener", uses_knowledge=True)
    def listener(problem, provider):
        """Notes what it is told."""
        told.append(problem.knowledge)
        return Graph(problem.variables)

    data = table(CHAIN, 100, "SMZWY")
    audit(data, "S", "Y", method=listener, confounders="Z", require="W->S", bootstrap=0)
    [known] = told
    assert [name for name in "MZWY" if known.allows(name, "S")] == ["Z", "W"]
    assert not any(known.allows("Y", name) for name in "SMZW")


def test_a_search_no_longer_points_the_outcome_at_the_protected_attribute():
    report = audit(table(CHAIN, 400)[list("YMZS")], "S", "Y", method="ges", bootstrap=0)
    assert sorted(report["graph"]["edges"]) == [["M", "Y"], ["S", "M"]]


def test_a_hidden_cause_of_the_group_and_the_outcome_neither_accuses_nor_clears():
    for strength in (0, 1):
        data = table({("U", "S"): strength, ("U", "Y"): strength}, 4000, "USZY").drop(columns="U")
        report = of(data, hidden=[("S", "Y")])
        assert (report["verdict"], effect(report, "total")["identified"]) == ("inconclusive", False)
        assert warned(report, "not identified: the total effect")


def test_a_hidden_cause_of_a_mediator_and_the_outcome_spares_the_total():
    report = of(table(CHAIN), CHAIN, hidden=[("M", "Y")])
    identified = [
        effect(report, *each)["identified"] for each in (["total"], ["direct"], ["through", "M"])
    ]
    assert (report["verdict"], identified) == ("effect-found", [True, False, False])


def test_with_no_graph_nothing_reads_as_a_zero_effect():
    report = audited(table(CHAIN, 300))
    assert (report["verdict"], report["graph"]) == ("effect-found", None)
    assert (report["path_count"], report["total_effect"], report["paths"]) == (None, None, [])
