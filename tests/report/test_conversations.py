import shutil
from pathlib import Path

import pytest

from harness import runs
from harness.llm import LiveSettings
from harness.records import load_results
from harness.report.conversations import CassetteLibrary
from harness.report.traces import conversation_lines, trace_lines
from tests.released.wordy_server import serving
from tests.support import ROOT

RELEASE = ROOT / "tests/released/d016746"
REPLY = 'No xray here:\n```json\n{"edges": [{"cause": "smoke", "effect": "lung"}]}\n```'


@pytest.fixture
def recorded():
    selection = runs.Selection(benchmarks=["asia"], methods=["got-cd"])
    with serving(lambda *_: REPLY, ["stop"], 300) as url:
        return runs.run(selection, model="simulated", live=LiveSettings(base_url=url)).records[0]


def conversation(record, *roots, **submissions):
    return CassetteLibrary([*map(Path, roots)], submissions).conversation(record)


def test_calls_come_in_their_order_with_the_part_that_was_read(recorded):
    found = conversation(recorded, "cassettes")
    assert (found.caution, [each.sample for each in found.exchanges[:3]]) == ("", [0, 1, 2])
    assert len(found.exchanges) == recorded["usage"]["calls"]
    first, second, *_ = found.exchanges
    read = "".join(text for text, was_read in first.reply if was_read)
    assert "smoke" in read and "xray" not in read
    assert "".join(text for text, _ in first.reply) == REPLY
    assert ("Has lung cancer" in first.asked[-1][1], second.asked) == (True, [])

    record, calls = runs.conversation("asia", "got-cd", model="simulated")
    assert f"⟦{read}⟧" in "\n".join(conversation_lines(calls, record))
    assert "⟦" not in "\n".join(conversation_lines(calls))

    recorded["stamp"]["replies_sha256"] = "of an earlier recording"
    assert "not hold exactly" in conversation(recorded, "cassettes").caution
    assert "--cassettes" in conversation(recorded, "elsewhere").caution


def test_a_released_submission_falls_back_on_the_cells_own_cassette():
    folder = shutil.copytree(RELEASE / "submissions/wordy-walk", Path("wordy-walk"))
    record = load_results(folder, submissions=[folder]).records[0]
    found = conversation(record, **{"wordy-walk": folder / "cassettes"})
    assert len(found.exchanges) == record["usage"]["calls"]
    assert "does not keep the order" in found.caution
    for path in folder.glob("cassettes/*/*/*.json"):
        path.write_text("{")
    assert "is damaged" in conversation(record, folder / "cassettes").caution


def test_a_step_of_any_shape_is_shown():
    steps = [{"step": "Keep", "added": [["a", "b"]]}, {"step": "Odd", "added": 3}]
    assert trace_lines(steps) == ["Keep", "  added: a -> b", "{'step': 'Odd', 'added': 3}"]
