"""Keep two recordings that share a model's name from replacing each other's records."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError
from harness.llm import ModelStore
from harness.records.cells import Cell
from harness.records.schema import Stamp, asks_only_bank, edition_of
from harness.records.store import read_records
from harness.runs.plan.jobs import Job
from harness.storage.safe_names import safe_name


def refuse_other_settings(out: Path | None, jobs: Sequence[Job], store: ModelStore | None) -> None:
    """`jobs` are those that ask the model of `store`."""
    if out is None or store is None:
        return
    cells = {job.cell for job in jobs}
    places = {(s, job.cell.benchmark, str(job.cell.model)) for job in jobs for s in job.suites}
    folders = (out.joinpath("records", *map(safe_name, place)) for place in sorted(places))
    for path in (path for folder in folders for path in sorted(folder.glob("[!.]*.json"))):
        for record in read_records(path):
            if Cell.of(record) in cells and _is_another(record["stamp"], store):
                raise InputError(
                    f"{path} holds records of {store.model} with other settings or prompts, which "
                    "this run would replace; choose another `out`, or give each recording a name "
                    "of its own (see `served_model`)."
                )


def _is_another(stamp: Stamp, store: ModelStore) -> bool:
    if "replies_sha256" not in stamp:
        return False
    if edition_of(stamp) != store.edition and not asks_only_bank(stamp):
        return True
    return "settings" in stamp and stamp["settings"] != store.settings.stamp
