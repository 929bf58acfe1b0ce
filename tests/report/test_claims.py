"""A world in which the paper's own figures came out, and changes to it that break one part."""

import pytest

from harness.data.benchmarks.reported import reported_figures
from harness.records.paper_names import PAPER_BENCHMARKS
from harness.report.paper import verdicts
from harness.report.paper.checks import ClaimPart
from harness.report.paper.claims import PARTS, UNTESTABLE
from harness.report.paper.side_by_side import PaperComparison
from harness.report.views import Locked
from tests.report.invented import audit, audit_of_dags, record, results_of

ASIA, CHILD, ALZ, COVID, SWEDEN = PAPER_BENCHMARKS
# As the paper's text gives them. The rest are invented to fit what it says.
F1 = {
    "pc": [0.4, 0.4, 0.4, 0.4, 0.7],
    "ges": [0.4, 0.5, 0.65, 0.5, 0.8],
    "notears": [0.2, 0.2, 0.5, 0.5, 0.952],
    "dagma": [0.2, 0.2, 0.5, 0.5, 0.952],
    "llm-pairwise": [0.5, 0.22, 0.5, 0.5, 0.3],
    "llm-bfs": [0.6, 0.2, 0.649, 0.5, 0.5],
    "got-cd-bfs": [0.5, 0.2, 0.4, 0.4, 0.5],
    "got-cd": [0.75, 0.3, 0.757, 0.688, 0.4],
    "got-cd[k=1]": [0.7, 0.3, 0.6, 0.6, 0.4],
    "got-cd[k=5]": [0.7, 0.3, 0.7, 0.788, 0.4],
    "got-cd[union=false]": [0.5, 0.2, 0.5, 0.5, 0.3],
    "llm-pairwise[stats=true]": [0.6, 0.1, 0.5, 0.5, 0.3],
    "llm-bfs[stats=true]": [0.7, 0.1, 0.649, 0.5, 0.5],
}
NO_DAG = {"pc": PAPER_BENCHMARKS, "ges": [ASIA, CHILD, COVID, SWEDEN]}
NO_DAG |= {"llm-pairwise": [SWEDEN], "llm-bfs": [SWEDEN]}
AUDITS = {
    (ALZ, "got-cd"): audit(2, True, -0.58, 1.031),
    (ALZ, "got-cd[k=1]"): audit(1, False, 0.3),
    (ALZ, "ges"): audit(9, True, -1.0, 4.034),
    (ALZ, "llm-pairwise"): audit(5, False, 0.85),
    (SWEDEN, "ges"): audit(1, True, 0.3),
    (SWEDEN, "notears"): audit(1, True, 0.3),
}
EDGES = {
    (CHILD, "llm-pairwise"): {"predicted": 134, "precision": 0.134},
    (COVID, "llm-pairwise"): {"predicted": 29, "precision": 0.4},
}


def world(model="gpt-4o-mini", changes=(), more=()):
    """`changes` gives a run's new metrics, or its audit or status, or None to leave it out."""
    records, changes = [], dict(changes)
    for method, scores in F1.items():
        for benchmark, f1 in zip(PAPER_BENCHMARKS, scores, strict=True):
            place = benchmark, method
            if changes.get(place, {}) is None:
                continue
            metrics = {"is_dag": benchmark not in NO_DAG.get(method, ())} | EDGES.get(place, {})
            metrics |= changes.get(place, {})
            fields = {"audit": AUDITS.get(place, audit()), "suite": "paper", "variant": "raw"}
            fields["trace"] = [{"step": "Aggregate", "added": [["a", "b"]]}]
            fields |= {
                key: metrics.pop(key) for key in ("audit", "status", "trace") if key in metrics
            }
            asks = method.startswith(("llm", "got"))
            records.append(
                record(method, benchmark, f1, model if asks else None, (), metrics, **fields)
            )
    results = results_of(records, more)
    results.cards[ALZ]["audit"] = audit(1, True, -0.572)
    return PaperComparison(Locked(results, model))


def verdict(key, **settings):
    return next(each for each in world(**settings).verdicts if each.key == key)


def test_every_claim_has_a_test_or_a_reason_for_none():
    assert {*PARTS, *UNTESTABLE} == set(reported_figures().claims)


def test_the_papers_own_figures_bear_out_its_claims():
    others = {v.key: v.outcome for v in world().verdicts if v.outcome != "Holds"}
    # The paper's two runs at k=3 differ from each other, and we have one.
    assert others == {"k3-one-path": "Does not hold", "large-graphs-too-costly": "Not settled"}
    one_path = {(ALZ, "got-cd"): {"audit": audit(1, True, -0.582)}}
    assert verdict("k3-one-path", changes=one_path).outcome == "Holds"


PARTLY, NOT = "Partly holds", "Does not hold"
BREAKS = [
    ("got-cd-always-dag", CHILD, "got-cd", {"is_dag": False}, NOT),
    ("dag-validity", SWEDEN, "llm-bfs", {"is_dag": True}, PARTLY),
    ("got-cd-best-on-alzheimers", ALZ, "pc", {"f1": 0.757}, NOT),
    ("ges-best-classical-on-alzheimers", ALZ, "dagma", {"f1": 0.7}, NOT),
    ("got-cd-best-llm", COVID, "llm-bfs", {"f1": 0.9}, PARTLY),
    ("got-cd-best-llm", COVID, "llm-bfs", {"f1": 0.9, "is_dag": False}, "Holds"),
    ("got-cd-best-llm", ASIA, "got-cd", {"is_dag": False}, PARTLY),
    ("got-cd-beats-llm-bfs", ASIA, "llm-bfs", {"f1": 0.75}, NOT),
    ("got-cd-beats-llm-bfs", SWEDEN, "llm-bfs", {"f1": 0.1}, PARTLY),
    ("got-cd-beats-got-cd-bfs", ASIA, "got-cd-bfs", {"f1": 0.9}, NOT),
    ("continuous-best-on-sweden", SWEDEN, "dagma", {"f1": 0.5}, PARTLY),
    ("continuous-weak-on-discrete", CHILD, "notears", {"f1": 0.6}, PARTLY),
    ("llm-beats-classical", ASIA, "pc", {"f1": 0.9}, PARTLY),
    ("child-hard-for-llms", CHILD, "llm-bfs", {"f1": 0.8}, PARTLY),
    ("pairwise-floods", COVID, "llm-pairwise", {"predicted": 20}, PARTLY),
    ("pairwise-floods", COVID, "llm-pairwise", {"precision": 0.6}, PARTLY),
    ("got-cd-sparse", ASIA, "got-cd", {"precision": 0.0}, PARTLY),
    ("every-k-gives-dag", ASIA, "got-cd[k=5]", {"is_dag": False}, PARTLY),
    ("k3-best-on-alzheimers", ALZ, "got-cd[k=1]", {"f1": 0.8}, NOT),
    ("k5-helps-covid", COVID, "got-cd[k=5]", {"f1": 0.688}, NOT),
    ("k1-wrong-sign", ALZ, "got-cd[k=1]", {"audit": audit()}, NOT),
    ("k1-wrong-sign", ALZ, "got-cd[k=1]", {"audit": audit(1, False, -0.3)}, PARTLY),
    ("got-cd-recovers-path", ALZ, "got-cd", {"audit": audit(1, False, -0.5)}, NOT),
    ("got-cd-recovers-path", ALZ, "got-cd", {"audit": audit(2, True, 0.0, 1)}, PARTLY),
    ("got-cd-recovers-path", ALZ, "got-cd-bfs", {"audit": audit(1, True, -0.5)}, PARTLY),
    ("got-cd-effect-close", ALZ, "got-cd", {"audit": audit(2, True, -0.9)}, NOT),
    ("got-cd-extra-path", ALZ, "got-cd", {"audit": audit(2, True, -0.6)}, PARTLY),
    ("false-zeros", ALZ, "pc", {"audit": audit(1, False, 0.1)}, PARTLY),
    ("false-zeros", ALZ, "ges", {"audit": audit()}, PARTLY),
    ("ges-inflates-path-mass", ALZ, "ges", {"audit": audit(2, True, -1.0, 5)}, PARTLY),
    ("ges-inflates-path-mass", ALZ, "ges", {"audit": audit(9, True, -1.0, 3)}, PARTLY),
    ("pairwise-wrong-sign", ALZ, "llm-pairwise", {"audit": audit()}, NOT),
    ("data-recovers-sweden-path", SWEDEN, "got-cd", {"audit": audit(1, True, 0.3)}, PARTLY),
    ("structure-does-not-predict-fairness", ALZ, "llm-bfs", {"f1": 0.167}, NOT),
    ("structure-does-not-predict-fairness", ALZ, "llm-bfs", {"audit": audit(1, False, 1)}, PARTLY),
    ("statistics-mixed", ASIA, "llm-bfs[stats=true]", {"f1": 0.1}, PARTLY),
    ("statistics-mixed", ASIA, "llm-bfs[stats=true]", None, "Not settled"),
    ("union-protects-precision", ALZ, "got-cd[union=false]", {"precision": 0.9}, PARTLY),
    ("union-protects-precision", ALZ, "got-cd[union=false]", {"trace": []}, PARTLY),
]


@pytest.mark.parametrize(("key", "benchmark", "method", "change", "outcome"), BREAKS)
def test_a_claim_holds_only_if_every_part_does(key, benchmark, method, change, outcome):
    assert verdict(key, changes={(benchmark, method): change}).outcome == outcome


@pytest.mark.parametrize(
    ("change", "fate"), [(None, "was not run"), ({"status": "failed"}, "failed")]
)
def test_an_absent_or_failed_run_bears_out_nothing(change, fate):
    found = verdict("false-zeros", changes={(ALZ, "llm-bfs"): change})
    assert found.outcome == "Not settled"
    open_parts = [part.figures for part in found.parts if part.holds is None]
    assert open_parts == [f"LLM-BFS {fate} on Alzheimer's."]


@pytest.mark.parametrize(
    ("counts", "outcome"), [((0, 0), "Holds"), ((1, 0), "Not settled"), ((1, 2), PARTLY)]
)
def test_a_claim_about_a_graph_is_settled_only_if_its_dags_agree(counts, outcome):
    found = audit_of_dags(*(audit(count, False, 0.1 * count) for count in counts))
    assert verdict("false-zeros", changes={(ALZ, "pc"): {"audit": found}}).outcome == outcome


def test_a_fault_in_a_test_is_not_taken_for_a_missing_run(monkeypatch):
    faulty = ClaimPart("", lambda sample: sample.run(ALZ, "pc")["metrics"]["no such metric"])
    monkeypatch.setitem(verdicts.PARTS, "false-zeros", [faulty])
    with pytest.raises(KeyError):
        verdict("false-zeros")


def test_each_difference_gets_the_cause_that_bears_on_it():
    worse = {(ALZ, "got-cd"): {"f1": 0.1}, (ALZ, "ges"): {"f1": 0.1}}
    theirs = verdict("k3-best-on-alzheimers", changes=worse).cause
    assert "asked the paper's model, but with our prompts" in theirs and "weights" not in theirs
    assert (
        "asked tiny, not gpt-4o-mini"
        in verdict("k3-best-on-alzheimers", changes=worse, model="tiny").cause
    )
    classical = verdict("ges-best-classical-on-alzheimers", changes=worse, model="tiny").cause
    assert "edge weights" in classical and "tiny" not in classical
    assert verdict("k3-best-on-alzheimers").cause == ""
    assert "stand-in" in verdict("continuous-best-on-sweden").cause


@pytest.mark.parametrize(("highest", "expected"), [(0.7, "could explain it"), (0.5, "unlikely")])
def test_our_repeats_say_whether_chance_explains_a_figure(highest, expected):
    scores = enumerate([0.3] * 9 + [highest], 1)
    more = [record("ges", ALZ, f1, repeat=repeat, variant="raw") for repeat, f1 in scores]
    figures = world(changes={(ALZ, "ges"): {"f1": 0.4}}, more=more).figures
    ges, bfs = (
        next(f for f in figures if (f.method, f.quantity) == (m, "F1")) for m in ("GES", "LLM-BFS")
    )
    assert (ges.theirs, ges.ours, bfs.cause) == ("0.650", "0.400", "")
    assert expected in ges.cause


def test_the_summary_follows_from_the_verdicts():
    tally, case_study, setting = world().summary()
    assert tally.endswith("29 claims, 27 hold, 1 does not hold and 1 is not settled.")
    assert "we find none in 5 of 8 (PC, NOTEARS, DAGMA, LLM-BFS and GoT-CD-BFS)" in case_study
    assert setting.startswith("This is the paper's model")
