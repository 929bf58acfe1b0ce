"""The graphs that come with states, and get their probabilities from a seed."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from harness.data import load_benchmark
from harness.data.benchmarks.seeded_tables import seeded_tables
from harness.errors import InputError
from harness.runs import SUITES

NAMES = (*SUITES["practice"].benchmarks, *SUITES["wide"].benchmarks)


def test_every_edge_matters_and_every_state_occurs():
    for benchmark in map(load_benchmark, NAMES):
        rows = benchmark.sample(2000)
        assert {n: rows[n].nunique() for n in rows} == {
            n: len(s) for n, s in benchmark.levels.items()
        }
        assert (benchmark.default_n, benchmark.descriptions) == (100, {})
        for table in seeded_tables(benchmark.graph, benchmark.levels).values():
            assert np.allclose(table.probabilities.sum(axis=-1), 1)
            for axis in range(len(table.parents)):
                first, last = (table.probabilities.take(state, axis) for state in (0, -1))
                assert np.abs(first - last).sum(axis=-1).mean() / 2 > 0.1


def test_the_samples_never_change():
    text = "".join(load_benchmark(name).sample().to_csv(lineterminator="\n") for name in NAMES)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "eb4d2439e1fbb271"


def folder(states):
    Path("b").mkdir()
    Path("b/benchmark.toml").write_text('model = "seeded-tables"')
    Path("b/edges.csv").write_text("cause,effect\nRain,Mud\n")
    Path("b/variables.csv").write_text(f"name,description,states\nMud,,No|Yes\nRain,,{states}\n")
    return "b"


def test_states_are_kept_as_they_are_written():
    assert load_benchmark(folder("None | 1.10|1.1")).levels["Rain"] == ("None", "1.10", "1.1")


def test_a_file_that_lists_no_variable_is_refused():
    Path(folder(""), "variables.csv").write_text("name,description,states\n")
    with pytest.raises(InputError, match="Mud is not listed"):
        load_benchmark("b")


@pytest.mark.parametrize("states", ["", "Wet", "Wet|Wet", "Wet||Dry"])
def test_faulty_states_are_refused_with_their_line(states):
    with pytest.raises(InputError, match="line 3: Rain needs two or more"):
        load_benchmark(folder(states))
