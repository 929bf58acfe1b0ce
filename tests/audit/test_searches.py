"""Unfairness that no mean shows: in a subgroup, a range, a tail or a rare state."""

import numpy as np
import pytest

from harness.audit import audit_page
from tests.audit.support import FLAGGED, audited, two_groups, warned

N = 12_000


def shown(report):
    assert report["verdict"] in FLAGGED
    return report["headline"]["kind"], report["headline"]["where"]


def test_opposite_effects_that_pass_through_a_mediator(rng):
    b, s = two_groups(rng, N)
    north = rng.random(N) < 0.5
    rating = rng.normal(size=N) + 0.5 * b * np.where(north, -1, 1)
    kind, where = shown(audited({"S": s, "north": north, "rating": rating, "Y": 2 * rating}))
    assert (kind, where[:8]) == ("subgroup", "north is")


def test_many_states_that_lean_opposite_ways(rng):
    b, s = two_groups(rng, N)
    officer = rng.integers(200, size=N)
    y = rng.normal(size=N) + 0.5 * b * np.where(officer % 2, 1, -1)
    report = audited({"S": s, "officer": [f"o{each}" for each in officer], "Y": y})
    assert shown(report)[1].startswith("officer is one of")


def test_a_narrow_band_of_a_column(rng):
    b, s = two_groups(rng, N)
    x = rng.integers(100, size=N)
    y = (rng.random(N) < 0.6) & ~(b & (x > 60) & (x <= 64))
    found = [
        f["where"] for f in audited({"S": s, "x": x, "Y": y})["findings"] if f["status"] == "shown"
    ]
    assert "x is above 60 and at most 64" in found


def test_one_of_many_codes(rng):
    s = rng.integers(1, 121, N)
    report = audited({"S": s, "Y": (rng.random(N) < 0.6) & (s != 77)})
    assert shown(report) == ("curve", "S is 77") and warned(report, "--categorical")


def test_a_group_that_never_reaches_the_very_top(rng):
    b, s = two_groups(rng, N)
    y = rng.normal(size=N)
    assert shown(audited({"S": s, "Y": np.where(b, y.clip(max=1.8), y)}))[0] == "spread"


def test_an_amount_that_is_mostly_zero_must_pass_the_ratio(rng):
    b, s = two_groups(rng, 60_000)
    y = (rng.random(60_000) < np.where(b, 0.021, 0.03)) * rng.normal(5000, 500, 60_000)
    assert audited({"S": s, "Y": y})["verdict"] in FLAGGED
    assert audited({"S": s, "Y": y}, ratio=0)["verdict"] == "within-tolerance"


def test_a_quantity_must_pass_the_ratio_between_its_outer_quarters(rng):
    age = rng.normal(size=60_000)
    columns = {"S": age, "Y": rng.random(60_000) < 0.2 - 0.028 * age}
    assert audited(columns)["headline"]["ratio"] == pytest.approx(0.7, abs=0.04)
    assert audited(columns, ratio=0)["verdict"] == "within-tolerance"


def test_a_low_error_rate_must_pass_the_ratio(rng):
    b, s = two_groups(rng, 30_000)
    truth = rng.random(30_000) < 0.5
    y = truth | (rng.random(30_000) < np.where(b, 0.03, 0.005))
    assert shown(audited({"S": s, "truth": truth, "Y": y}, label="truth"))[0] == "errors"


@pytest.mark.parametrize("role", ["label", "legitimate", "outcome"])
def test_blanks_that_fall_on_one_group_are_not_cleared(rng, role):
    b, s = two_groups(rng, N)
    blank, x = b & (rng.random(N) < 0.25), rng.integers(2, size=N)
    holed = np.where(blank, np.nan, x)
    columns, settings = {
        "label": ({"x": holed, "Y": x}, {"label": "x"}),
        "legitimate": ({"x": holed, "Y": x * ~blank}, {"legitimate": "x", "judge": "unfair"}),
        "outcome": ({"Y": holed * (rng.random(N) < 0.06) * rng.uniform(90, 110, N)}, {}),
    }[role]
    assert audited({"S": s, **columns}, **settings)["verdict"] == "inconclusive"


def test_a_common_code_near_the_values_is_still_a_code(rng):
    y = np.where(rng.random(2000) < 0.1, 9999, rng.normal(5500, 800, 2000).round())
    report = audited({"S": two_groups(rng, 2000)[1], "Y": y})
    assert report["outcome_sd"] == pytest.approx(800, abs=50) and warned(report, "9999")


def test_a_plain_shift_is_no_finding_of_spread_or_of_a_subgroup(rng):
    b, s = two_groups(rng, 4000)
    report = audited({"S": s, "x": rng.normal(size=4000), "Y": rng.normal(size=4000) + b})
    kinds = {finding["kind"] for finding in report["findings"] if finding["status"] == "shown"}
    assert (kinds, report["nonlinear"]) == ({"total", "direct"}, False)


def test_postcodes_are_adjusted_for_as_categories_and_ages_are_not(rng):
    code, age, share = rng.integers(200, size=6000), rng.integers(18, 80, 6000), rng.random(200)
    s = rng.random(6000) < share[code] * age / 80
    columns = {
        "S": s,
        "post": 10_000 + code,
        "age": age,
        "Y": rng.normal(size=6000) - 3 * share[code],
    }
    report = audited(columns, confounders=["post", "age"])
    assert report["verdict"] not in FLAGGED
    assert warned(report, "post was read as categories") and not warned(report, "age was read")


def test_a_pass_beside_a_wide_gap_says_where_the_gap_comes_from(rng):
    east = rng.random(N) < 0.5
    columns = {"S": rng.random(N) < 0.25 + 0.4 * east, "east": east, "Y": rng.normal(size=N) - east}
    assert "That gap comes from east" in audit_page(audited(columns, confounders="east"))


def test_people_in_a_state_that_only_their_group_has_are_not_overlooked(rng):
    b, s = two_groups(rng, 20_000)
    pregnant = b & (rng.random(20_000) < 0.02)
    hired = rng.random(20_000) < 0.5
    report = audited({"S": s, "pregnant": pregnant, "Y": hired & ~pregnant})
    assert (report["verdict"], "pregnant is True" in report["reason"]) == ("inconclusive", True)
    assert audited({"S": s, "pregnant": pregnant, "Y": hired})["verdict"] == "within-tolerance"


def test_an_amount_that_is_often_zero_keeps_its_deviation(rng):
    y = (rng.random(3000) < 0.3) * rng.normal(500, 100, 3000)
    assert audited({"S": two_groups(rng, 3000)[1], "Y": y})["outcome_sd"] == pytest.approx(y.std())
