"""Each claim of the paper, tested on our records: whether it holds, and the figures behind that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from harness.records.paper_names import CLASSICAL_METHODS, PAPER_BENCHMARKS, PAPER_METHODS
from harness.report.table import shown
from harness.report.views import K_SETTINGS, Locked, is_valid_dag

Finding = tuple[bool | None, str]

_LLM = PAPER_METHODS[len(CLASSICAL_METHODS) :]
_ASIA, _CHILD, _ALZ, _COVID, _SWEDEN = PAPER_BENCHMARKS
_ELSEWHERE = {
    "statistics-mixed": "ablations",
    "union-protects-precision": "ablations",
    "large-graphs-too-costly": "large",
}


class Claims:
    def __init__(self, locked: Locked) -> None:
        self._cells, self._cards = locked.cells, locked.results.cards

    def test(self, key: str) -> Finding:
        if key in _ELSEWHERE:
            return None, f"See the {_ELSEWHERE[key]} suite."
        try:
            return self._tests()[key]()
        except KeyError:
            return None, "Its cells were not run."

    def _tests(self) -> dict[str, Callable[[], Finding]]:
        ks = list(K_SETTINGS.values())
        return {
            "got-cd-always-dag": lambda: self._dags({"got-cd": 5}),
            "dag-validity": lambda: self._dags(
                dict(zip(PAPER_METHODS, (0, 1, 5, 5, 4, 4, 5), strict=False))
            ),
            "got-cd-best-on-alzheimers": lambda: self._best(["got-cd"], PAPER_METHODS, _ALZ),
            "ges-best-classical-on-alzheimers": lambda: self._best(
                ["ges"], CLASSICAL_METHODS, _ALZ
            ),
            "got-cd-best-llm": lambda: self._best(["got-cd"], _LLM, _ASIA, _ALZ, _COVID, dags=True),
            "got-cd-beats-llm-bfs": lambda: self._wins("llm-bfs"),
            "got-cd-beats-got-cd-bfs": lambda: self._wins("got-cd-bfs"),
            "continuous-best-on-sweden": lambda: self._best(
                ["notears", "dagma"], PAPER_METHODS, _SWEDEN
            ),
            "continuous-weak-on-discrete": self._weak_on_discrete,
            "llm-beats-classical": lambda: self._best(_LLM, PAPER_METHODS, _ASIA, _ALZ),
            "child-hard-for-llms": self._child_is_hard,
            "pairwise-floods": self._floods,
            "got-cd-sparse": self._sparse,
            "every-k-gives-dag": lambda: self._dags(dict.fromkeys(ks, 5)),
            "k3-best-on-alzheimers": lambda: self._best(["got-cd"], ks, _ALZ),
            "k5-helps-covid": lambda: self._best([K_SETTINGS[5]], ks[1:], _COVID),
            "k1-wrong-sign": lambda: self._audits(
                _ALZ, {K_SETTINGS[1]: {"recovered": False, "wrong": True}}
            ),
            "got-cd-recovers-path": lambda: self._audits(
                _ALZ,
                {"got-cd": {"recovered": True, "wrong": False}, "got-cd-bfs": {"recovered": False}},
            ),
            "got-cd-extra-path": lambda: self._audits(
                _ALZ, {"got-cd": {"recovered": True, "paths": 2}}
            ),
            "false-zeros": self._false_zeros,
            "ges-inflates-path-mass": lambda: self._audits(
                _ALZ, {"ges": {"recovered": True, "wrong": False, "sevenfold": True}}
            ),
            "pairwise-wrong-sign": lambda: self._audits(_ALZ, {"llm-pairwise": {"wrong": True}}),
            "data-recovers-sweden-path": lambda: self._audits(
                _SWEDEN,
                {name: {"recovered": name != "got-cd"} for name in ("ges", "notears", "got-cd")},
            ),
            "structure-does-not-predict-fairness": self._best_graph_misleads,
        }

    def _metric(self, benchmark: str, method: str, key: str = "f1") -> Any:
        return self._cells[benchmark, method]["metrics"][key]

    def _dags(self, claimed: dict[str, int]) -> Finding:
        counts = {
            m: sum(is_valid_dag(self._cells[b, m]) for b in PAPER_BENCHMARKS) for m in claimed
        }
        return counts == claimed, "DAGs of 5: " + ", ".join(f"{m} {n}" for m, n in counts.items())

    def _best(
        self, claimed: Sequence[str], among: Sequence[str], *benchmarks: str, dags: bool = False
    ) -> Finding:
        holds, words = True, []
        for name in benchmarks:
            scores = {
                m: self._metric(name, m)
                for m in among
                if not dags or is_valid_dag(self._cells[name, m])
            }
            top = max(scores.values(), default=0.0)
            best = [method for method, score in scores.items() if score == top]
            holds &= bool(best) and set(best) <= set(claimed)
            words.append(f"{name}: {' and '.join(best)} ({shown(top)})")
        return holds, "Best F1 on " + "; ".join(words)

    def _wins(self, rival: str) -> Finding:
        wins = sum(self._metric(b, "got-cd") > self._metric(b, rival) for b in PAPER_BENCHMARKS)
        return wins >= 4, f"got-cd wins on {wins} of 5"

    def _weak_on_discrete(self) -> Finding:
        scores = [[self._metric(b, m) for m in ("notears", "dagma")] for b in PAPER_BENCHMARKS]
        best, worst = max(map(max, scores[:2])), min(map(min, scores[2:]))
        return (
            best < worst,
            f"F1 at most {shown(best)} on those, at least {shown(worst)} on the others",
        )

    def _child_is_hard(self) -> Finding:
        best = max(self._metric(_CHILD, method) for method in _LLM)
        return best < 0.5, f"Their best F1 is {shown(best)}"

    def _floods(self) -> Finding:
        found = {b: self._cells[b, "llm-pairwise"]["metrics"] for b in (_CHILD, _COVID)}
        holds = all(m["predicted"] > m["true"] and m["precision"] < 0.5 for m in found.values())
        return holds, "; ".join(
            f"{name}: {m['predicted']} edges for {m['true']}, precision {shown(m['precision'])}"
            for name, m in found.items()
        )

    def _sparse(self) -> Finding:
        found = [self._cells[name, "got-cd"]["metrics"] for name in PAPER_BENCHMARKS]
        sparse = sum(each["predicted"] <= each["true"] for each in found)
        precision = sum(each["precision"] for each in found) / len(found)
        words = f"No denser than the reference on {sparse} of 5; mean precision {shown(precision)}"
        return sparse >= 3 and precision > 0.5, words

    def _audits(self, benchmark: str, claimed: dict[str, dict[str, Any]]) -> Finding:
        holds, words, true = True, [], self._cards[benchmark]["audit"]
        for method, wanted in claimed.items():
            audit = self._cells[benchmark, method]["audit"]
            facts = {
                "recovered": audit["path_recovered"],
                "paths": audit["path_count"],
                "wrong": audit["total_effect"] * true["total_effect"] < 0,
                "sevenfold": audit["path_mass"] > 7 * true["path_mass"],
            }
            holds &= wanted.items() <= facts.items()
            found = (
                f"{'recovers' if audit['path_recovered'] else 'misses'} it, "
                f"paths {audit['path_count']}, "
                f"effect {shown(audit['total_effect'])}, mass {shown(audit['path_mass'])}"
            )
            words.append(f"{method}: {found if audit['path_count'] else 'no path'}")
        return holds, "; ".join(words)

    def _false_zeros(self) -> Finding:
        zeros = [m for m in PAPER_METHODS if not self._cells[_ALZ, m]["audit"]["path_count"]]
        return len(zeros) >= 5, f"No path in {len(zeros)} of 8: {', '.join(zeros) or 'none'}"

    def _best_graph_misleads(self) -> Finding:
        ranked = sorted(PAPER_METHODS, key=lambda method: -self._metric(_ALZ, method))[:3]
        missing = [m for m in ranked if not self._cells[_ALZ, m]["audit"]["path_recovered"]]
        return bool(missing), f"Of the three best graphs, {len(missing)} miss the designated path"
