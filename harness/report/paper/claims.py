"""Each claim of the paper, by its key in references/reported.toml, as the parts that it asserts."""

from __future__ import annotations

from math import inf

from harness.records.paper_names import CLASSICAL_METHODS, PAPER_BENCHMARKS, PAPER_METHODS
from harness.report.paper import checks as c
from harness.report.paper import path_checks as p
from harness.report.paper.checks import ClaimPart, best, dags, supporting, wins
from harness.report.paper.path_checks import audited
from harness.report.paper.samples import in_words
from harness.report.views import K_SETTINGS

_LLM = PAPER_METHODS[len(CLASSICAL_METHODS) :]
_ASIA, _CHILD, _ALZ, _COVID, _SWEDEN = PAPER_BENCHMARKS
_K1, _K3, _K5 = K_SETTINGS.values()
_CONTINUOUS = ("notears", "dagma")
_NOT_CONTINUOUS = [method for method in PAPER_METHODS if method not in _CONTINUOUS]
_WITHOUT_PATH = ("pc", "notears", "dagma", "llm-bfs", "got-cd-bfs")
_ON = {_ASIA: "On Asia", _ALZ: "On Alzheimer's", _COVID: "On COVID-Respiratory"}
_CLOSE = f"within {p.CLOSE:.0%} of"


def _always_a_dag(method: str) -> ClaimPart:
    return dags(method, "on all five", PAPER_BENCHMARKS)


def _recovers(method: str, benchmark: str = _ALZ) -> ClaimPart:
    statement = f"{in_words(method)} recovers the designated path."
    return audited(statement, method, p.recovered, benchmark)


def _right_sign(method: str) -> ClaimPart:
    return supporting(
        audited("Its total effect has the right sign.", method, p.right_sign, about="total_effect")
    )


PARTS: dict[str, list[ClaimPart]] = {
    "got-cd-always-dag": [_always_a_dag("got-cd")],
    "dag-validity": [
        *map(_always_a_dag, (*_CONTINUOUS, "got-cd-bfs")),
        *(dags(m, "on all but Sweden-Traffic", PAPER_BENCHMARKS[:4]) for m in _LLM[:2]),
        dags("ges", "on Alzheimer's alone", [_ALZ]),
        dags("pc", "on none", []),
    ],
    "got-cd-best-on-alzheimers": [
        best("It is above the other seven.", _ALZ, ["got-cd"], PAPER_METHODS)
    ],
    "ges-best-classical-on-alzheimers": [
        best("It is above PC, NOTEARS and DAGMA.", _ALZ, ["ges"], CLASSICAL_METHODS)
    ],
    "got-cd-best-llm": [
        best(f"{where} it is above the others.", name, ["got-cd"], _LLM, dags=True)
        for name, where in _ON.items()
    ],
    "got-cd-beats-llm-bfs": [
        wins("It wins on at least four.", "llm-bfs", lambda lost: len(lost) <= 1),
        supporting(
            wins("It does not win on Sweden-Traffic.", "llm-bfs", lambda lost: _SWEDEN in lost)
        ),
    ],
    "got-cd-beats-got-cd-bfs": [
        wins("It wins on at least four.", "got-cd-bfs", lambda lost: len(lost) <= 1)
    ],
    "continuous-best-on-sweden": [
        best(f"{in_words(m)} is above the other six.", _SWEDEN, [m], _NOT_CONTINUOUS)
        for m in _CONTINUOUS
    ],
    "continuous-weak-on-discrete": [*map(c.weak_on_discrete, _CONTINUOUS)],
    "llm-beats-classical": [
        best(f"{_ON[name]} the best of the eight asks a model.", name, _LLM, PAPER_METHODS)
        for name in (_ASIA, _ALZ)
    ],
    "child-hard-for-llms": [c.low_f1(_CHILD, method) for method in _LLM],
    "pairwise-floods": [c.floods("Child", _CHILD), c.floods("COVID-Respiratory", _COVID)],
    "got-cd-sparse": [
        ClaimPart("It has no more edges than the reference on most benchmarks.", c.sparse),
        ClaimPart(f"Its mean precision is above {c.LOW}.", c.precise),
    ],
    "every-k-gives-dag": [*map(_always_a_dag, (_K1, _K3, _K5))],
    "k3-best-on-alzheimers": [best("It is above k=1 and k=5.", _ALZ, [_K3], [_K1, _K5])],
    "k5-helps-covid": [
        best("On COVID-Respiratory k=5 is above k=3.", _COVID, [_K5], [_K3]),
        supporting(ClaimPart("k=5 is not best on all five.", c.k5_not_always_best)),
    ],
    "k1-wrong-sign": [
        audited("It has a path, but not the designated one.", _K1, p.another_path),
        audited("Its total effect has the wrong sign.", _K1, p.wrong_sign, about="total_effect"),
    ],
    "k3-one-path": [
        audited("The designated path is its only one.", _K3, p.spurious_paths(0, 0)),
        supporting(
            audited(
                f"Its path mass is {_CLOSE} the reference's.",
                _K3,
                p.mass_ratio(1 - p.CLOSE, 1 + p.CLOSE),
                about="path_mass",
            )
        ),
    ],
    "got-cd-recovers-path": [
        _recovers("got-cd"),
        _right_sign("got-cd"),
        supporting(audited("GoT-CD-BFS misses the designated path.", "got-cd-bfs", p.missed)),
    ],
    "got-cd-effect-close": [
        audited(f"It is {_CLOSE} the reference's.", "got-cd", p.close_effect, about="total_effect")
    ],
    "got-cd-extra-path": [
        audited("It has the designated path and one other.", "got-cd", p.spurious_paths(1, 1)),
        supporting(
            audited(
                "Its mass is 1.5 to 2.5 times the reference's.",
                "got-cd",
                p.mass_ratio(1.5, 2.5),
                about="path_mass",
            )
        ),
    ],
    "false-zeros": [
        *(audited(f"{in_words(m)} has no path.", m, p.no_path) for m in _WITHOUT_PATH),
        *(
            supporting(audited(f"{in_words(m)} has one.", m, lambda a, t: not p.no_path(a, t)))
            for m in PAPER_METHODS
            if m not in _WITHOUT_PATH
        ),
    ],
    "ges-inflates-path-mass": [
        _recovers("ges"),
        _right_sign("ges"),
        audited("Beside it are at least eight others.", "ges", p.spurious_paths(8, inf)),
        audited(
            "Its path mass is over seven times the reference's.",
            "ges",
            p.mass_ratio(7, inf),
            about="path_mass",
        ),
    ],
    "pairwise-wrong-sign": [
        audited(
            "Its total effect has the wrong sign.",
            "llm-pairwise",
            p.wrong_sign,
            about="total_effect",
        )
    ],
    "data-recovers-sweden-path": [
        _recovers("ges", _SWEDEN),
        _recovers("notears", _SWEDEN),
        supporting(audited("GoT-CD misses it.", "got-cd", p.missed, _SWEDEN)),
    ],
    "structure-does-not-predict-fairness": [
        ClaimPart(
            f"A graph {_CLOSE} the best F1 misses the designated path.", p.a_good_graph_misleads
        ),
        supporting(ClaimPart(f"LLM-BFS is {_CLOSE} the best F1.", p.llm_bfs_is_competitive)),
        supporting(audited("LLM-BFS has no path.", "llm-bfs", p.no_path)),
    ],
    "statistics-mixed": [*map(c.statistics_are_mixed, _LLM[:2])],
    "union-protects-precision": [
        ClaimPart("Left free, Aggregate adds edges that are in no candidate.", c.invents_edges),
        ClaimPart("Precision is lower without the constraint.", c.union_raises_precision),
    ],
}
UNTESTABLE = {
    "large-graphs-too-costly": "It is about the authors' budget, which no run of ours can test. "
    "The large suite runs on graphs of those sizes."
}
