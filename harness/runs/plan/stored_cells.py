"""Narrow a plan to the cells that a results folder holds, or ought to hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from harness.records.cells import Cell
from harness.records.schema import Record
from harness.runs.plan.jobs import Job, Plan
from harness.runs.plan.suites import SUITES


class StoredCells:
    """What a comparison with some records must compute.

    That is every stored cell, and those whose absence means that a record was deleted.
    `has_cassette` says whether a cell's own recording was begun.
    """

    def __init__(self, records: Iterable[Record], has_cassette: Callable[[Cell], bool]) -> None:
        self._has_cassette = has_cassette
        self._stored = {(record["suite"], Cell.of(record)) for record in records}
        self._cells = {cell for _, cell in self._stored}
        self._rows = {(suite, cell.model, cell.method) for suite, cell in self._stored}
        self._suites_of: dict[str | None, set[str]] = {}
        for suite, model, _ in self._rows:
            self._suites_of.setdefault(model, set()).add(suite)
        # A folder from before a suite grew holds none of the methods that joined it.
        self._grown = {suite for suite, _, method in self._rows if _joined_later(suite, method)}

    def narrow(self, plan: Plan, *, only_held_suites: bool = False) -> Plan:
        """`only_held_suites` is for `all`, which may have grown since the records were stored."""
        held = {suite for suite, _ in self._stored}
        suites = held if only_held_suites and held else set(plan.suites)
        jobs = (
            replace(
                job,
                suites=tuple(s for s in job.suites if s in suites and self._is_expected(s, job)),
                optional_in=frozenset() if job.cell in self._cells else job.optional_in,
            )
            for job in plan.jobs
        )
        return replace(plan, jobs=[job for job in jobs if job.suites])

    def _is_expected(self, suite: str, job: Job) -> bool:
        cell = job.cell
        if (suite, cell) in self._stored:
            return True
        if _joined_later(suite, cell.method) and suite not in self._grown:
            return False
        if suite not in job.optional_in or cell.model not in self._suites_of:
            return True
        if suite not in self._suites_of[cell.model] or not self._has_cassette(cell):
            return False
        # Suites share cells, so this cassette may have been recorded for another suite's sake.
        is_for_another = SUITES[suite].partial and cell in self._cells
        return not is_for_another or (suite, cell.model, cell.method) in self._rows


def may_lack_cells(plan: Plan) -> bool:
    """Whether `narrow` could change the plan, and so whether the records are worth reading."""
    return any(
        job.optional_in or _joined_later(suite, job.cell.method)
        for job in plan.jobs
        for suite in job.suites
    )


def _joined_later(suite: str, method: str) -> bool:
    return suite in SUITES and method in SUITES[suite].later_methods
