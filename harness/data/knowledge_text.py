"""Prior knowledge as people type it: `a,b < c,d < y`, `*->sex`, `"weight, kg"->y`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from harness.data.names import folded, match_name
from harness.errors import InputError
from harness.graph import Edge, Knowledge

TiersText = str | Iterable[str | Iterable[str]] | None
EdgesText = str | Iterable[str | Edge] | None

_QUOTING = 'put a name that holds a comma, < or -> in quotes, as in "weight, kg"'


def read_knowledge(
    names: Iterable[str],
    *,
    tiers: TiersText = None,
    forbid: EdgesText = None,
    require: EdgesText = None,
) -> Knowledge:
    """The knowledge about the columns `names` that some text, or lists, state.

    Names are matched whatever their case or spacing, and `*` in one stands for any text. A name in
    quotes is taken as it is. An unknown name, a wildcard that matches nothing and a contradiction
    each raise an `InputError`.

    Args:
        names: The table's columns.
        tiers: `"a,b < c,d < y"`, or a list of lists of names. A wildcard passes over the columns
            that a tier names outright, and a lone `*` takes all that are left.
        forbid: `"a->b, *->sex"`, or a list of such texts or of (cause, effect) pairs.
        require: Likewise.

    Example:
        >>> read_knowledge(["sex", "q1", "q2", "y"], tiers="sex < * < y", require="q*->y").required
        (('q1', 'y'), ('q2', 'y'))
    """
    columns = list(names)
    return Knowledge(_tiers(tiers, columns), _edges(forbid, columns), _edges(require, columns))


@dataclass(frozen=True)
class _Term:
    """A name or a wildcard."""

    text: str
    quoted: bool = False

    def is_wildcard(self, columns: Sequence[str]) -> bool:
        is_name = self.quoted or "*" not in self.text
        return not is_name and folded(self.text) not in map(folded, columns)

    def matches(self, columns: Sequence[str]) -> list[str]:
        if not self.is_wildcard(columns):
            return [self._named(columns)]
        # Only case is ignored here, so that `q_*` does not take in `quality`.
        pattern = re.compile(".*".join(map(re.escape, self.text.split("*"))), re.I | re.S)
        if found := list(filter(pattern.fullmatch, columns)):
            return found
        raise InputError(f"The wildcard {self.text!r} matches no column; correct or remove it.")

    def _named(self, columns: Sequence[str]) -> str:
        try:
            return match_name(self.text, columns)
        except InputError as error:
            for name in columns:
                if self.text in (part.strip() for part in re.split(",|<|->", name)):
                    raise InputError(f"There is no column {self.text!r}; {_QUOTING}.") from error
            raise


def _terms(text: str, divider: str) -> Iterator[tuple[_Term, str]]:
    """Each term, with what follows it: a comma, the `divider`, or nothing at the end."""
    bare = rf"(?:\[[^\[\]]*\]|(?!{divider})[^,])*"
    term = re.compile(rf"""\s*(?:(["'])(.*?)\1\s*|({bare}))(,|{divider}|\Z)""", re.S)
    for found in term.finditer(text):
        quote, inside, plain, after = found.groups()
        yield _Term(inside, quoted=True) if quote else _Term(plain.strip()), after
        if not after:
            return


def _tiers(given: TiersText, columns: Sequence[str]) -> list[list[str]]:
    if isinstance(given, str):
        groups = _tier_terms(given)
    else:
        lists = ([tier] if isinstance(tier, str) else tier for tier in given or ())
        groups = [[_Term(str(name)) for name in tier] for tier in lists]
    if groups and (len(groups) < 2 or not all(groups)):
        raise InputError(
            f"The tiers {given!r} need names on both sides of each <; write them as "
            "'a,b < c,d < y', with the quotes."
        )
    tiers: list[list[str]] = [[] for _ in groups]
    # The more particular term wins: names, then wildcards, then a lone star.
    for vagueness in range(3):
        taken = {name for tier in tiers for name in tier}
        for tier, group in zip(tiers, groups, strict=True):
            for term in group:
                if term.is_wildcard(columns) * (1 + (term.text == "*")) == vagueness:
                    tier += [name for name in term.matches(columns) if name not in taken]
    return tiers


def _tier_terms(text: str) -> list[list[_Term]]:
    groups: list[list[_Term]] = [[]]
    for term, after in _terms(text, "<"):
        if term.text:
            groups[-1].append(term)
        if after == "<":
            groups.append([])
    return groups if text.strip() else []


def _edges(given: EdgesText, columns: Sequence[str]) -> list[Edge]:
    edges: list[Edge] = []
    for item in [given] if isinstance(given, str) else given or ():
        pairs = _edge_terms(item, columns) if isinstance(item, str) else [[*map(_Term, item)]]
        for ends in pairs:
            if len(ends) != 2 or not all(end.text for end in ends):
                shown = "->".join(end.text for end in ends)
                raise InputError(
                    f"{shown!r} is not an edge; write it as 'cause->effect', with the quotes, and "
                    f"{_QUOTING}."
                )
            causes, effects = (end.matches(columns) for end in ends)
            loose = any(end.is_wildcard(columns) for end in ends)
            edges += [(a, b) for a in causes for b in effects if a != b or not loose]
    return edges


def _edge_terms(text: str, columns: Sequence[str]) -> list[list[_Term]]:
    with suppress(InputError):  # A single edge needs no quotes, whatever its names hold.
        if len(ends := text.split("->")) == 2:
            return [[_Term(match_name(end, columns), quoted=True) for end in ends]]
    edges: list[list[_Term]] = [[]]
    for term, after in _terms(text, "->|→"):
        edges[-1].append(term)
        if after == ",":
            edges.append([])
    return [ends for ends in edges if ends != [_Term("")]]
