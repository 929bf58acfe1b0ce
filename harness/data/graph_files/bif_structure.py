"""The variables and parents that a BIF file declares. BIF is the bnlearn repository's format."""

import re

OPENING = re.compile(r"(?m)^\s*(?:network|variable)\s[^{}\n]*\s*\{")
VARIABLE = re.compile(r'\bvariable\s+("[^"]*"|[^{}]+?)\s*\{[^{}]*\{([^{}]*)\}')
PROBABILITY = re.compile(r"\bprobability\s*\(([^)]*)\)\s*\{([^{}]*)\}")
_IGNORED = re.compile(r'\bproperty\s(?:"[^"]*"|[^;"{}])*;|//[^\n]*|/\*.*?\*/', re.DOTALL)


def without_comments(text: str) -> str:
    """The lines keep their numbers."""
    return _IGNORED.sub(lambda found: "\n" * found[0].count("\n"), text)


def families(text: str) -> dict[str, tuple[str, ...]]:
    """Each variable's parents, in the order of the file."""
    text = without_comments(text)
    parents: dict[str, tuple[str, ...]] = {
        found[1].strip('"'): () for found in VARIABLE.finditer(text)
    }
    for found in PROBABILITY.finditer(text):
        name, *listed = family(found[1])
        parents[name] = tuple(listed)
    return parents


def family(head: str) -> tuple[str, ...]:
    """A variable and then its parents, from `a | b, c`."""
    return items(head.replace("|", ",")) or ("",)


def items(text: str) -> tuple[str, ...]:
    pattern = r'"[^"]*"|[^,"]+' if "," in text else r'"[^"]*"|[^\s"]+'
    return tuple(item.strip().strip('"') for item in re.findall(pattern, text) if item.strip())
