"""Read probability tables in BIF, the format of the bnlearn repository."""

import re
from pathlib import Path

import numpy as np

from harness.data.sampling import ProbabilityTable


def read_bif(path: Path) -> dict[str, ProbabilityTable]:
    text = path.read_text(encoding="utf-8")
    states = {
        name: _items(listed)
        for name, listed in re.findall(r"variable (\S+) \{[^{]*\{([^}]*)\}", text)
    }
    states = {name: ("no", "yes") if s == ("yes", "no") else s for name, s in states.items()}
    tables = {}
    for head, body in re.findall(r"probability \(([^)]*)\) \{([^}]*)\}", text):
        name, *parents = _items(head.replace("|", ","))
        array = np.zeros([len(states[v]) for v in (*parents, name)])
        for given, numbers in re.findall(r"(?:\(([^)]*)\)|table)([^;]*);", body):
            row = [float(number) for number in _items(numbers)]
            at = tuple(states[p].index(s) for p, s in zip(parents, _items(given), strict=True))
            array[at] = row[::-1] if states[name] == ("no", "yes") else row
        tables[name] = ProbabilityTable(states[name], tuple(parents), array)
    return tables


def _items(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split(",") if item.strip())
