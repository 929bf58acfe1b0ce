"""Several attributes, weights, labels and ordered outcomes; and public data where it is at hand."""

import numpy as np
import pandas as pd
import pytest

from harness import Graph
from harness.audit import audit
from harness.errors import InputError
from tests.audit.support import audited, two_groups, warned
from tests.support import ROOT

COUNTS = pd.MultiIndex.from_product(
    [["m", "f"], ["easy", "hard"], [1, 0]], names=["S", "course", "Y"]
).to_frame(index=False)
COUNTS["n"] = [600, 200, 50, 200, 150, 50, 160, 640]


def public(name):
    path = ROOT.parent / "shared" / "real-data" / name
    return path if path.exists() else pytest.skip(f"{name} is not beside the checkout.")


def test_an_intersection_shows_what_each_attribute_hides(rng):
    sex, race = rng.choice(["f", "m"], 3000), rng.choice(["x", "y"], 3000)
    y = rng.normal(size=3000) + 0.5 * ((sex == "f") ^ (race == "x"))
    graph = Graph(["sex", "race", "Y"], [("sex", "Y"), ("race", "Y")])
    report = audited({"sex": sex, "race": race, "Y": y}, ["sex", "race"], graph=graph)
    by_name = {each["protected"]: each for each in report["attributes"]}
    assert set(by_name) == {"sex", "race", "sex & race"}
    assert (report["protected"], report["verdict"]) == (
        report["attributes"][0]["protected"],
        "effect-found",
    )
    assert (
        abs(by_name["sex"]["disparity"]["gap"])
        < 0.1
        < abs(by_name["sex & race"]["disparity"]["gap"])
    )


def test_counts_are_people():
    people = COUNTS.loc[COUNTS.index.repeat(COUNTS["n"])].drop(columns="n")
    counted = audited(COUNTS, weights="n")
    assert counted["weights"] == {"column": "n", "kind": "counts"}
    assert counted["disparity"] == audited(people)["disparity"]
    assert counted["disparity"]["direct"] == pytest.approx(0, abs=0.01)


def test_counts_that_were_not_named_are_noticed_and_never_cleared():
    report = audited(pd.concat([COUNTS.assign(year=year) for year in "ab"]), tolerance=9, ratio=0)
    assert report["verdict"] == "inconclusive" and warned(report, "--weights n")


@pytest.mark.parametrize("estimator", ["auto", "linear"])
def test_survey_weights_move_the_estimate_but_add_no_rows(rng, estimator):
    b, s = two_groups(rng, 3000)
    y = rng.random(3000) < 0.5
    w = np.where(b & ~y, 2000, 1000)
    columns = {"S": s, "x": rng.normal(size=3000), "w": w, "Y": y}
    report = audited(columns, weights="w", estimator=estimator)
    gap = np.average(y[b], weights=w[b]) - y[~b].mean()
    assert (report["weights"]["kind"], report["rows"]) == ("survey", 3000)
    assert report["data_effect"]["estimate"] == pytest.approx(gap)
    assert report["data_effect"]["high"] - gap == pytest.approx(0.035, abs=0.004)
    assert report["disparity"]["direct"] == pytest.approx(gap, abs=0.01)


def test_a_label_gives_error_rates_and_unequal_ones_are_a_finding(rng):
    b, s = two_groups(rng, 6000)
    truth = rng.random(6000) < 0.5
    y = truth ^ (rng.random(6000) < np.where(b, 0.3, 0.05))
    report = audited({"S": s, "truth": np.where(truth, "bad", "good"), "Y": y}, label="truth")
    rates = [
        (g["false_positive_rate"], g["false_negative_rate"]) for g in report["label"]["groups"]
    ]
    assert rates[1] == pytest.approx((y[b & ~truth].mean(), 1 - y[b & truth].mean()))
    assert (report["label"]["state"], report["headline"]["kind"]) == ("bad", "errors")
    assert report["verdict"] == "effect-found"


def test_a_model_that_widens_the_gap_in_its_labels(rng):
    b, s = two_groups(rng, 2000)
    truth = rng.normal(size=2000) - 0.3 * b
    for stretch, widens in ((1.5, True), (0.8, False)):
        [gap] = audited({"S": s, "truth": truth, "Y": stretch * truth}, label="truth")["label"][
            "gaps"
        ]
        assert gap["widens"] == widens
        assert gap["outcome_gap"]["estimate"] == pytest.approx(
            stretch * gap["label_gap"]["estimate"]
        )


def test_an_ordered_outcome_counts_in_steps(rng):
    b, s = two_groups(rng, 400)
    step = np.minimum(rng.integers(3, size=400) + b, 2)
    gap, medals = step[b].mean() - step[~b].mean(), ["bronze", "silver", "gold"]
    for outcome, order in (
        (pd.Categorical.from_codes(step, medals, ordered=True), ()),
        (np.array(medals)[step], medals),
        (np.array(["Low", "Medium", "High"])[step], ()),
    ):
        assert audited({"S": s, "Y": outcome}, outcome_order=order)["disparity"][
            "gap"
        ] == pytest.approx(gap)
    with pytest.raises(InputError, match="lacks 'gold'"):
        audited({"S": s, "Y": np.array(medals)[step]}, outcome_order=medals[:2])


def test_a_column_that_copies_the_outcome_is_named(rng):
    y = rng.random(400) < 0.5
    columns = {"S": two_groups(rng, 400)[1], "x": y + rng.normal(size=400), "Y": y}
    report = audited(columns | {"letter": np.where(y, "offer", "regret")})
    assert warned(report, "letter all but copies") and not warned(report, "x all but copies")


def test_figures_are_for_the_state_that_is_named_as_better():
    plain, turned = (audited(COUNTS, weights="n", better=state) for state in ("1", "0"))
    assert (plain["outcome_state"], turned["outcome_state"], turned["better"]) == (
        "1",
        "0",
        "higher",
    )
    assert turned["disparity"]["gap"] == pytest.approx(-plain["disparity"]["gap"])


@pytest.mark.parametrize("groups", [["a", "b"], np.linspace(0, 1, 50)])
def test_a_few_empty_rows_are_no_group(rng, groups):
    data = pd.DataFrame({"S": rng.choice(groups, 9000), "Y": rng.normal(size=9000)})
    report = audited(data.reindex(range(9002)))
    assert (report["verdict"], report["rows_dropped"]) == ("within-tolerance", 2)


def test_berkeleys_gap_runs_through_the_department():
    found = audit(public("berkeley/data.csv"), "Gender", "Admit", weights="Freq")["disparity"]
    assert (found["group"], round(found["gap"], 3)) == ("Female", 0.142)  # In being rejected.
    assert found["indirect"] > 0.14 and found["direct"] < 0.005


def test_a_blind_model_on_adult_has_no_direct_effect():
    from sklearn.linear_model import LogisticRegression

    names = (
        "age work weight school years marital job relationship race sex gain loss hours country Y"
    )
    people = pd.read_csv(public("adult/adult.data"), names=names.split(), skipinitialspace=True)
    inputs = pd.get_dummies(people.drop(columns=["sex", "Y"])).astype(float)
    inputs = (inputs - inputs.mean()) / inputs.std()
    people["Y"] = LogisticRegression().fit(inputs, people["Y"]).predict(inputs)
    report = audit(people, "sex", "Y")
    assert abs(report["disparity"]["direct"]) < 0.01 and warned(report, "above all in relationship")
