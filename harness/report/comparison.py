"""Two methods, or one method under two models, compared on the samples that they share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypedDict

from harness.errors import InputError, unknown_name
from harness.llm.recording.model_names import base_name
from harness.records import Results, is_simulated
from harness.records.schema import asks_only_bank
from harness.report.measures import Measure, measure_called, scores_of
from harness.report.phrases import listed
from harness.report.ranking.boards import RANKED_SUITES, Board, boards_of, paper_cells
from harness.report.ranking.entries import Entry
from harness.report.ranking.notes import cautions
from harness.report.statistics import Paired, corrected
from harness.report.views import benchmarks_in, methods_in, models_in, selected


class Difference(TypedDict):
    """`a` minus `b`. What the repeats are too few to give is None."""

    a: str
    b: str
    metric: str
    benchmark: str | None
    """None for the mean over the benchmarks."""
    repeats: int
    mean_a: float
    mean_b: float
    difference: float
    low: float | None
    high: float | None
    p: float | None
    p_corrected: float | None
    significant: bool


class Comparison(TypedDict):
    format: int
    suite: str
    variant: str
    benchmarks: list[str]
    n: list[int]
    differences: list[Difference]
    warnings: list[str]


def compare(
    results: Results,
    a: str,
    b: str,
    *,
    metrics: Sequence[str] = ("f1",),
    suite: str | None = None,
    benchmarks: Sequence[str] = (),
    variant: str | None = None,
    n: int | None = None,
) -> Comparison:
    """The paired difference `a` − `b`, over the benchmarks and on each, for each of `metrics`.

    `a` and `b` are each `METHOD` or `METHOD@MODEL`. With no model named, every recorded one is
    compared. Intervals are Student's at 95%, over the repeats, and `p_corrected` is Holm's, among
    the means and among the single benchmarks. Unless `suite`, `variant` and `n` say otherwise, the
    samples come from the first suite that both ran, starting with the leaderboard, and are
    standardised unless another variant covers more benchmarks.

    >>> compare(load_results(), "ges", "pc")["differences"][0]["difference"]
    """
    metrics = [metrics] if isinstance(metrics, str) else list(dict.fromkeys(metrics))
    pairs = _pairs(_entries(results, a), _entries(results, b))
    if not pairs:
        raise InputError(f"{a} and {b} are the same; name two methods, or METHOD@MODEL twice.")
    kept = selected(results, {"benchmark": benchmarks})
    kept.records = [record for record in kept.records if n in (None, record["n"])]
    selected(results, {"suite": [suite] if suite else [], "variant": [variant] if variant else []})
    known = list(dict.fromkeys(key for record in results.records for key in scores_of(record)))
    for key in (key for key in metrics if key not in known):
        raise unknown_name("metric", key, known)
    for name in [suite] if suite else _suites(kept):
        records = [record for record in kept.records if record["suite"] == name]
        options = [
            (board, {pair: names for pair in pairs if (names := _shared(board, *pair))})
            for board in boards_of(kept, records, paper_cells(kept.records, name))
            if variant in (None, board.variant)
        ]
        if options := [option for option in options if option[1]]:
            widest = max(options, key=lambda option: sum(map(len, option[1].values())))
            return _compared(*widest, [*map(measure_called, metrics)])
    raise InputError(
        f"{a} and {b} share no sample among these records, so no difference can be paired; run "
        "both on one suite, or widen `suite`, `benchmarks`, `variant` and `n`."
    )


def _entries(results: Results, spec: str) -> list[Entry]:
    method, _, model = (part.strip() for part in spec.partition("@"))
    records = [record for record in results.records if record["method"] == method]
    if not records:
        raise unknown_name("method with records called", method, methods_in(results.records))
    models = models_in(records)
    if model and not models:
        raise InputError(f"{method} asks no model; name it without @{model}.")
    if model and all(asks_only_bank(record["stamp"]) for record in records):
        model = base_name(model)
    if model and model not in models:
        raise unknown_name(f"record of {method} with the model", model, models)
    real = [name for name in models if not is_simulated(name)]
    return [Entry(method, each) for each in ([model] if model else real or models)] or [
        Entry(method, None)
    ]


def _pairs(first: list[Entry], second: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Two methods meet under the same model where they can, so that one thing differs at a time."""
    pairs = [(a, b) for a in first for b in second if a != b]
    return [(a, b) for a, b in pairs if a.model == b.model] or pairs * (first != second)


def _suites(results: Results) -> list[str]:
    held = sorted({record["suite"] for record in results.records})
    return list(dict.fromkeys(["leaderboard", "paper", *RANKED_SUITES, *held]))


def _shared(board: Board, first: Entry, second: Entry) -> list[str]:
    ours, theirs = board.runs.get(first, {}), board.runs.get(second, {})
    return benchmarks_in(record for sample, record in ours.items() if sample in theirs)


def _compared(
    board: Board, shared: dict[tuple[Entry, Entry], list[str]], measures: list[Measure]
) -> Comparison:
    tests: dict[tuple[Entry, Entry, str, str | None], Paired] = {}
    warnings = cautions(board)
    for (first, second), names in shared.items():
        parts: dict[str | None, Board] = {None: board.on(*names)} if names[1:] else {}
        parts |= {name: board.on(name) for name in names}
        for measure in measures:
            found = {
                (first, second, measure.key, name): test
                for name, part in parts.items()
                if (test := part.paired(first, second, measure))
            }
            tests |= found
            warnings += [
                f"{first} and {second} have no sample on which both have {measure.key}."
            ] * (not found)
        warnings += _warnings(board, first, second, names)
    if not tests:
        raise InputError(
            f"No shared sample has {listed((each.key for each in measures), 'or')} for both; "
            "choose another `metrics`."
        )
    # A mean is the question and its benchmarks are the detail, so neither pays for the other.
    means = [key for key in tests if key[-1] is None]
    for family in (means, [key for key in tests if key not in means]):
        tests |= zip(family, corrected([tests[key] for key in family]), strict=True)
    used = [name for name in board.benchmarks if any(name in names for names in shared.values())]
    return {
        "format": 1,
        "suite": board.suite,
        "variant": board.variant,
        "benchmarks": used,
        "n": board.on(*used).sizes,
        "differences": [_difference(*key, test) for key, test in tests.items()],
        "warnings": list(dict.fromkeys(warnings)),
    }


def _warnings(board: Board, first: Entry, second: Entry, names: list[str]) -> Iterator[str]:
    if lacking := [name for name in board.benchmarks if name not in names]:
        yield f"{first} and {second} share no sample of {listed(lacking)}, which is left out."
    samples = board.runs[first].keys() & board.runs[second].keys()
    for entry in (first, second):
        if failed := sum(board.runs[entry][sample]["status"] == "failed" for sample in samples):
            yield f"{entry} failed on {failed} of the samples, where it counts as the empty graph."
        if is_simulated(entry.model):
            yield f"{entry.model} is a simulation, and no language model."


def _difference(
    first: Entry, second: Entry, metric: str, benchmark: str | None, test: Paired
) -> Difference:
    return {
        "a": first.spec,
        "b": second.spec,
        "metric": metric,
        "benchmark": benchmark,
        "repeats": test.repeats,
        "mean_a": test.first,
        "mean_b": test.second,
        "difference": test.difference,
        "low": None if test.margin is None else test.difference - test.margin,
        "high": None if test.margin is None else test.difference + test.margin,
        "p": test.p,
        "p_corrected": test.p_corrected,
        "significant": test.significant,
    }
