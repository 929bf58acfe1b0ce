"""Columns become numbers and state codes; names are matched as people type them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from harness.cli.flags.table_flags import TableFlags
from harness.data import clean_table, load_table, match_name
from harness.data.names import split_list
from harness.data.tables.lists import read_variables
from harness.errors import InputError


def test_blanks_can_be_kept_row_for_row():
    frame = pd.DataFrame({"s": ["a", None, "b", "a"], "y": [5, 7, None, 5], "x": [1, *[None] * 3]})
    table = clean_table(frame, blanks=True)
    assert table.frame.fillna(-1).to_dict("list") == {
        "s": [0, -1, 1, 0],
        "y": [0, 1, -1, 0],
        "x": [1, -1, -1, -1],
    }
    assert (table.rows_dropped, clean_table(frame).rows_dropped) == (0, 2)


def test_na_is_a_label_only_among_groups_or_codes():
    Path("t.csv").write_text("race,region,y\nWhite,EU,yes\nNA,NA,NA\nBlack,AS,no\n,EU,no\n")
    levels = clean_table(load_table("t.csv"), groups=["race"], blanks=True).levels
    assert levels == {
        "race": ("Black", "NA", "White"),
        "region": ("AS", "EU", "NA"),
        "y": ("no", "yes"),
    }


def test_a_categorical_is_a_category_and_keeps_its_order():
    grade = pd.Categorical(["low", "high", "mid"], ["low", "mid", "high", "top"], ordered=True)
    table = clean_table(pd.DataFrame({"grade": grade, "zone": pd.Categorical([30, 10, 20])}))
    assert table.levels == {"grade": ("low", "mid", "high"), "zone": ("10", "20", "30")}
    assert (table.frame["grade"].tolist(), table.ordered) == ([0, 2, 1], {"grade"})


def test_the_limit_on_categories_is_named():
    frame = pd.DataFrame({"job": [f"job {i % 61}" for i in range(200)], "x": np.arange(200) / 7})
    assert "above the limit of 60 categories" in clean_table(frame).warnings[0]
    assert len(clean_table(frame, blanks=True).levels["job"]) == 61


@pytest.mark.parametrize(("value", "warned"), [(-999, True), (999, True), (99, False)])
def test_a_likely_code_for_no_answer_is_pointed_out(value, warned):
    frame = pd.DataFrame({"age": [*range(20, 80), value]})
    assert bool(clean_table(frame).warnings) == warned


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ('"pay, yearly", age', ['"pay, yearly"', "age"]),
        ("'a,b'->'c,d',e->f", ["'a,b'->'c,d'", "e->f"]),
        ("pay (USD, net),pc[a=1,b=[2,3]]", ["pay (USD, net)", "pc[a=1,b=[2,3]]"]),
        (
            "height 5\",width 3\",mother's,father's",
            ['height 5"', 'width 3"', "mother's", "father's"],
        ),
    ],
)
def test_a_list_is_split_outside_quotes_and_brackets(text, pieces):
    assert split_list(text) == pieces


def test_a_name_with_a_comma_can_be_given_and_the_error_says_how():
    keywords = TableFlags(columns='"pay, yearly",age', ignore='"Pay, yearly"').keywords()
    assert keywords["columns"] == ["pay, yearly", "age"]
    assert match_name(keywords["ignore"][0], keywords["columns"]) == "pay, yearly"
    with pytest.raises(InputError, match="put double quotes around it"):
        match_name("pay", keywords["columns"])


def test_descriptions_may_hold_any_separator_and_be_in_another_encoding():
    text = "Variable name,Definition\nпол,Sex; as stated, or else; as seen\n"
    Path("v.csv").write_bytes(text.encode("cp1251"))
    assert read_variables("v.csv", encoding="cp1251") == {"пол": "Sex; as stated, or else; as seen"}
    read_variables("v.csv", notes=(notes := []))
    assert "Windows-1252 was assumed" in notes[0]


def test_dates_saved_as_numbers_are_left_out_like_other_dates():
    days = np.array([45_004, 44_953, 45_070])
    frame = pd.DataFrame(
        {"hired on": days, "birthDate": days + 19_750_000, "pay to date": days / 8}
    )
    assert clean_table(frame.assign(pay=days)).dropped_columns == ("hired on", "birthDate")
