"""The packages that a submission declares in its `requirements.txt`."""

from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from harness.data.text_files import read_text
from harness.errors import InputError
from harness.methods.source_files import REQUIREMENTS_FILE


def read_requirements(folder: Path) -> list[str]:
    """Only names and versions: an address or a pip option could change after a review."""
    path = folder / REQUIREMENTS_FILE
    lines = read_text(path, "a list of packages").splitlines() if path.is_file() else []
    found = []
    for line in filter(None, (line.partition("#")[0].strip() for line in lines)):
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            requirement = None
        if requirement is None or requirement.url or requirement.name.endswith((".whl", ".gz")):
            raise InputError(
                f"{path} holds {line!r}; give each package as a name on PyPI with its version, "
                "such as scikit-learn==1.6.1."
            )
        found.append(str(requirement))
    return found


def require_installed(folder: Path) -> None:
    """Rows from other versions than the declared ones might not verify."""
    for requirement in map(Requirement, read_requirements(folder)):
        if requirement.marker and not requirement.marker.evaluate():
            continue
        try:
            found = version(requirement.name)
        except PackageNotFoundError:
            found = None
        if found is None or not requirement.specifier.contains(found, prereleases=True):
            raise InputError(
                f"The method requires {requirement}, and {found or 'none'} is installed; run "
                f"`pip install -r {folder / REQUIREMENTS_FILE}`."
            )
