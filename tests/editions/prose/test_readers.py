import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.llm import Reply
from harness.methods.replies import read_choice, read_edges, read_graphs, read_names, read_order
from harness.methods.running import running_with
from tests.editions.prose import cases
from tests.editions.prose.wrapping import outcomes
from tests.support import Scripted

NAMES = ["Age", "Brain Volume", "Brain", "MOCA Score"]
EDGE = [("Age", "Brain Volume")]
OPTIONS = {
    "A": "Age causes Brain",
    "B": "Brain causes Age",
    "C": "Neither directly causes the other",
}


@pytest.mark.parametrize(
    "text",
    [
        "Age -> Brain Volume",
        "1. Age -> Brain Volume\nEND",
        "- **Age** → **Brain Volume**",
        '"age" --> "BRAIN VOLUME"',
        "Age => Brain_Volume (older brains shrink)",
        "Brain Volume <- Age",
        "('Age', 'Brain Volume')",
        '```json\n{"edges": [["Age", "Brain Volume"]]}\n```',
        '[{"cause": "Age", "effect": "Brain Volume"}]',
        "Here is the graph:\r\n* Age -> Brain Volume.\r\n",
    ],
)
def test_edges_are_read_as_models_write_them(text):
    assert read_edges(text, NAMES) == EDGE


def test_a_chain_is_its_edges():
    assert read_edges("Age -> Brain -> MOCA Score", NAMES) == [
        ("Age", "Brain"),
        ("Brain", "MOCA Score"),
    ]


def test_an_unknown_name_stays_for_the_scorer():
    assert read_edges("Diet -> Age -> Brain Volume", NAMES) == [("Diet", "Age"), *EDGE]


def test_none_is_an_answer_and_chatter_is_not():
    assert read_edges("None.", NAMES) == read_names("none", NAMES, "Age") == []
    assert read_edges("I am not able to help.", NAMES) is None


def test_names_match_longest_first():
    assert read_names("brain volume, MOCA score", NAMES, "Age") == ["Brain Volume", "MOCA Score"]


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("B", "B"),
        ("**C.**", "C"),
        ("The answer is A.", "A"),
        ("Brain causes Age", "B"),
        ("A good question.", None),
    ],
)
def test_a_choice_is_read(text, letter):
    assert read_choice(text, OPTIONS) == letter


@pytest.mark.parametrize("text", cases.EDGES_READ)
def test_the_stated_edges_are_read(text):
    assert read_edges(text, cases.VARIABLES) == cases.TRUTH


@pytest.mark.parametrize("text", cases.EDGES_IN_DOUBT)
def test_edges_in_doubt_are_declined(text):
    assert read_edges(text, cases.VARIABLES) is None


@pytest.mark.parametrize(
    ("text", "names"),
    [
        *((text, cases.EFFECTS_OF_AGE) for text in cases.NAMES_READ),
        *((text, []) for text in cases.NO_NAMES),
        *((text, None) for text in cases.NAMES_IN_DOUBT),
    ],
)
def test_the_stated_names_are_read_and_those_in_doubt_declined(text, names):
    assert read_names(text, cases.VARIABLES, "Age", role="effects") == names


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("The variables not caused by any of the others are:\n- Age\n- Diet", ["Age", "Diet"]),
        ("Age and Diet are not caused by any of the other variables.", ["Age", "Diet"]),
        ("- Age: has no causes\n- Diet: exogenous\n- Weight: caused by Diet", ["Age", "Diet"]),
        ("Variables caused by others: Weight", None),
        ("None of these are caused by the others.", None),
    ],
)
def test_the_question_about_roots_holds_a_negation_that_rejects_nothing(text, roots):
    assert read_names(text, cases.VARIABLES) == roots


@pytest.mark.parametrize(
    ("text", "letter"),
    [*((text, "B") for text in cases.B_CHOSEN), *((t, None) for t in cases.CHOICES_IN_DOUBT)],
)
def test_the_stated_choice_is_read_and_one_in_doubt_declined(text, letter):
    assert read_choice(text, cases.OPTIONS) == letter


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("<answer>Diet, Age, Weight</answer>", ["Diet", "Age", "Weight"]),
        ("Order:\n1. Diet\n2. Height\n3. Age\n4. Diet\n5. Weight", ["Diet", "Age", "Weight"]),
        ("Diet -> Age -> Weight", ["Diet", "Age", "Weight"]),
        ("Draft: Age, Diet, Weight\nFinal order: Diet < Age < Weight", ["Diet", "Age", "Weight"]),
        ("Diet, Age", None),
        ("Diet -> Weight\nAge -> Weight", None),
        ("Age, Diet, Weight\n\nDiet, Age, Weight", None),
        ("In reverse order: Weight, Age, Diet", None),
    ],
)
def test_an_order_is_read(text, order):
    assert read_order(text, cases.VARIABLES) == order


@pytest.mark.parametrize(
    "form",
    [
        "Graph 1:\n<answer>\n{}\n</answer>\nGraph 2:\n<answer>\n{}\n</answer>",
        "<answer>\nGraph 1:\n{}\n</answer>\n<answer>\nGraph 2:\n{}\n</answer>",
        "<answer>{}</answer>\n<answer>{}</answer>",
        "### Candidate graph 1\n- {}\n\n**Candidate graph 2:**\n1. {}",
    ],
)
def test_several_graphs_are_kept_apart(form):
    text = form.format("Age -> Weight", "Diet -> Sleep")
    assert read_graphs(text, cases.VARIABLES, 2) == [[("Age", "Weight")], [("Diet", "Sleep")]]
    assert read_graphs(text, cases.VARIABLES, 1) is None


@pytest.mark.parametrize(
    "names",
    [
        ["A", "B", "C"],
        ["Not insured", "Removed", "Final answer"],
        ["Cost, net (EUR)", "a -> b", "Cats and dogs"],
        ["Größe", "年齢", "x.y"],
        ["age", "Age", "AGE group"],
    ],
)
def test_a_name_is_never_taken_for_the_replys_own_words(names):
    first, second, third = names
    edges = f"1. {first} -> {second}\n2. {second} -> {third}"
    assert read_edges(edges, names) == [(first, second), (second, third)]
    assert read_names(f"{third}, {second}", names, first) == [third, second]
    options = {"A": f"{second} causes {first}", "B": f"{first} causes {second}"}
    assert read_choice(f"B. {first} causes {second}", options) == "B"


@pytest.mark.parametrize("kind", ["edges", "names", "choice"])
def test_under_one_in_a_hundred_wrapped_answers_is_silently_misread(kind):
    counts = outcomes(kind, 600)
    assert counts["misread"] < 0.01 * counts.total()
    # Declining everything would misread nothing.
    assert counts["right"] > 0.8 * counts.total()


PIECES = [*NAMES, *OPTIONS, "->", "<-", "none", "not", "<answer>", "</answer>", "1.", "causes"]
PIECES += [*'\n\n\n,.:;|-()[]{}"*~?', "graph TD", "Final answer:", "Removed:", "\\boxed{", "é"]


@pytest.mark.parametrize("edition", [1, 2])
def test_no_text_makes_a_reader_raise(edition):
    chance, pieces = random.Random(edition), [*PIECES, ": ", " -> ", " ", " is ", "\ud83d"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 10))) for _ in range(400)]
    with running_with(Scripted(edition=edition)):
        assert read_edges("<answer>: Age -> Brain</answer>", NAMES) in (None, [("Age", "Brain")])
        for text in (*texts, *(f"<answer>{each}</answer>" for each in texts)):
            lists = [read(text, NAMES) for read in (read_edges, read_names, read_order)]
            assert all(
                isinstance(each, list | None) for each in (*lists, read_graphs(text, NAMES, 3))
            )
            assert read_choice(text, OPTIONS) in (None, *OPTIONS)


@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join))
def test_whatever_is_read_from_any_text_stands_in_the_span_that_is_marked(text):
    def read_and_marked(read, *asked):
        with running_with(provider := Scripted()):
            answer = read(text, *asked)
        noted = provider.readings
        assert (answer is None) == (text not in noted.spans)
        return answer or [], text[slice(*noted.spans.get(text, (0, 0)))]

    edges, marked = read_and_marked(read_edges, NAMES)
    assert all(name in marked for edge in edges for name in edge if name in NAMES)
    names, marked = read_and_marked(read_names, NAMES, "Age")
    assert "Age" not in names
    assert all(name in marked for name in names if name in NAMES)
    letter, marked = read_and_marked(read_choice, OPTIONS)
    assert not letter or letter in marked or ("Age" in marked and "Brain" in marked)


def test_the_span_is_the_answer_alone():
    text = f"Draft:\nSleep -> Age\n\nFinal answer:\n{cases.PLAIN}\n\nI hope this helps."
    with running_with(provider := Scripted()):
        read_edges(text, cases.VARIABLES)
    noted = provider.readings
    assert text[slice(*noted.span_in(text))] == cases.PLAIN
    assert noted.span_in(f"{text}\nand a line that was cut o") == noted.span_in(text)


def test_an_unreadable_reply_is_asked_for_once_more():
    provider = Scripted("", "Age -> Brain Volume")
    assert provider.ask("?", lambda text: read_edges(text, NAMES)) == EDGE
    assert ([call.attempt for call in provider.calls], provider.usage.failed_replies) == ([0, 1], 0)


@pytest.mark.parametrize("opening", ["", "<answer>\n"])
def test_a_cut_off_reply_keeps_its_complete_lines_and_counts_as_failed(opening):
    provider = Scripted(Reply(f"{opening}Age -> Brain Volume\nMOCA Score -> Brain", cut_off=True))
    assert provider.ask("?", lambda text: read_edges(text, NAMES)) == EDGE
    assert provider.usage.failed_replies == 1
