"""Effects whose true size is known."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from harness.audit import audit
from harness.errors import InputError
from tests.audit.support import CHAIN, audited, effect, table, two_groups, warned
from tests.support import ROOT


def test_the_gap_splits_into_parts_that_add_up_and_are_right(rng):
    z = rng.uniform(-2, 2, 8000)
    b = rng.random(8000) < expit(z**2 - 1.5)
    m = rng.normal(size=8000) + 0.5 * b
    y = z**2 + m**2 - 0.4 * b + rng.normal(size=8000) / 2
    report = audited({"S": b * 1, "z": z, "m": m, "Y": y}, confounders="z", reference_group="0")
    parts = report["disparity"]
    assert report["estimator"] == "boosted"
    assert [each["mean"] for each in parts["groups"]] == pytest.approx([y[~b].mean(), y[b].mean()])
    assert parts["direct"] + parts["indirect"] + parts["spurious"] == pytest.approx(parts["gap"])
    assert parts["gap"] == pytest.approx(y[b].mean() - y[~b].mean())
    assert (parts["direct"], parts["indirect"]) == pytest.approx((-0.4, 0.25), abs=0.07)
    assert effect(report, "through", "m")["estimate"] == pytest.approx(0.25, abs=0.07)


def test_linear_is_least_squares_and_its_parts_add_up_too():
    data = table(CHAIN | {("Z", "S"): 0.5, ("Z", "Y"): 0.5, ("S", "Y"): 0.2})
    report = audited(data, confounders="Z", estimator="linear")
    slopes = np.linalg.lstsq(data[["S", "M", "Z"]].assign(one=1), data["Y"])[0]
    parts = report["disparity"]
    assert (report["estimator"], parts["direct"]) == ("linear", pytest.approx(slopes[0]))
    assert parts["direct"] + parts["indirect"] + parts["spurious"] == pytest.approx(parts["gap"])


@pytest.mark.parametrize(("shift", "verdict"), [(0.5, "within-tolerance"), (1.2, "inconclusive")])
def test_a_column_that_only_stands_in_for_an_interaction_is_not_accused(rng, shift, verdict):
    b, s = two_groups(rng, 12_000)
    x1, x2, noise, more = rng.normal(size=(4, 12_000))
    decoy = x1 * x2 + more + shift * b
    report = audited({"S": s, "x1": x1, "x2": x2, "decoy": decoy, "Y": x1 * x2 + noise})
    assert report["verdict"] in ("within-tolerance", verdict)


@pytest.mark.parametrize("estimator", ["auto", "linear"])
def test_hundreds_of_categories_are_used(rng, estimator):
    b, s = two_groups(rng, 6000)
    job = (200 * rng.beta(2 + 0.7 * b, 2)).astype(int)
    pay = rng.normal(size=200) / 4 + np.arange(200) / 40
    columns = {
        "S": s,
        "job": [f"job {each}" for each in job],
        "Y": pay[job] + rng.normal(size=6000) / 2,
    }
    report = audited(columns, estimator=estimator)
    assert report["disparity"]["gap"] > 0.25
    assert report["disparity"]["direct"] == pytest.approx(0, abs=0.04)


@pytest.mark.parametrize("estimator", ["auto", "linear"])
def test_groups_that_do_not_overlap_leave_the_direct_effect_unidentified(rng, estimator):
    b, s = two_groups(rng, 5000)
    columns = {"S": s, "height": rng.random(5000) + 1.5 * b, "Y": rng.normal(size=5000)}
    report = audited(columns, estimator=estimator)
    direct = effect(report, "direct")
    assert (report["verdict"], direct["identified"], direct["low"]) == ("inconclusive", False, None)
    assert warned(report, "above all in height")


def test_part_of_a_group_with_no_like_is_named_and_not_cleared(rng):
    b, s = two_groups(rng, 8000)
    ward = np.where(b & (rng.random(8000) < 0.3), "maternity", rng.choice(["a", "b"], 8000))
    report = audited({"S": s, "ward": ward, "Y": rng.normal(size=8000)}, confounders="ward")
    assert effect(report, "total")["unmatched"] == pytest.approx(np.mean(ward[b] == "maternity"))
    assert (report["verdict"], "not identified" in report["reason"]) == ("inconclusive", True)


def test_predict_gives_the_exact_direct_effect_even_with_no_overlap(rng):
    b, s = two_groups(rng, 600)
    data = pd.DataFrame({"S": pd.Categorical(s), "x": rng.random(600) + 2 * b})

    def model(rows):
        assert list(rows) == ["S", "x"]
        return rows["x"] * np.where(rows["S"] == "B", 0.9, 1)

    report = audited(data, predict=model)
    assert report["disparity"]["direct"] == pytest.approx(-0.1 * data["x"][b].mean())
    blind = audited(data, predict=lambda rows: np.where(rows["x"] > 0.5, "yes", "no"))
    assert blind["disparity"]["intervals"]["direct"] == {"estimate": 0, "low": 0, "high": 0}
    with pytest.raises(InputError, match="one outcome for each row"):
        audit(data, "S", "Y", predict=lambda rows: np.ones((len(rows), 2)))


def test_predict_gives_the_slope_of_a_quantity():
    report = audited(table(CHAIN, 200), predict=lambda rows: 0.3 * rows["S"] + rows["M"] ** 2)
    assert effect(report, "direct")["estimate"] == pytest.approx(0.3)
    assert warned(report, "predict differs")


def test_intervals_cover_the_truth_and_are_not_needlessly_wide():
    """Least squares with a small, noisy group; a wrong error gives z scores of another spread."""
    scores = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        b = np.arange(150) < 30
        m = 0.8 * b + rng.normal(size=150)
        y = 0.5 * m + 0.3 * b + rng.normal(size=150) * (1 + b)
        found = audit(pd.DataFrame({"S": b, "m": m, "Y": y}), "S", "Y")["disparity"]["intervals"]
        truths = {"gap": 0.7, "direct": 0.3, "indirect": 0.4}
        scores += [
            (found[k]["estimate"] - t) / (found[k]["high"] - found[k]["estimate"])
            for k, t in truths.items()
        ]
    assert 0.92 <= np.mean(np.abs(scores) <= 1) <= 0.985
    assert 0.4 < np.std(scores) < 0.58


def test_cross_fitted_intervals_cover_the_truth_under_a_curved_confounder():
    scores = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        z = rng.uniform(-2, 2, 600)
        b = rng.random(600) < expit(z**2 / 2 - 1)
        data = pd.DataFrame({"S": b * 1, "z": z, "Y": z**2 + 0.3 * b + rng.normal(size=600)})
        found = audit(data, "S", "Y", confounders="z", reference_group="0")["data_effect"]
        scores.append((found["estimate"] - 0.3) / (found["high"] - found["estimate"]))
    assert np.mean(np.abs(scores) <= 1) >= 0.86
    assert abs(np.mean(scores)) < 0.25 and 0.35 < np.std(scores) < 0.65


def test_the_papers_audit_loads_no_learner():
    program = (
        "import sys; from harness import Graph; from harness.audit import paper_audit\n"
        "from harness.data import sample_linear\n"
        "graph = Graph('SY', [('S', 'Y')])\n"
        "paper_audit(sample_linear(graph, {('S', 'Y'): 1}, 2000), graph, 'S', 'Y')\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0
