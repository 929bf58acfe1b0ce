"""When OpenAI's models shut down, by the list in the installed openai package."""

import re
from datetime import UTC, date, datetime
from importlib.util import find_spec
from pathlib import Path

_DATE = re.compile(r"Announced\s+shutdown\s+date:\s+(\d{4}-\d\d-\d\d)")


def shutdown_date(model: str) -> date | None:
    """The list is a bare string in the package's source, which no import would give."""
    package = find_spec("openai")
    assert package is not None and package.origin is not None
    source = Path(package.origin).parent / "types" / "shared" / "chat_model.py"
    entries = source.read_text("utf-8").split("\n- ")[1:] if source.is_file() else []
    for entry in entries:
        names, _, remark = entry.partition('":')
        if f'"{model.removeprefix("openai/")}"' in f'{names}"' and (found := _DATE.search(remark)):
            return date.fromisoformat(found[1])
    return None


def shutdown_notice(model: str, today: date | None = None) -> str | None:
    if (last_day := shutdown_date(model)) is None:
        return None
    if last_day < (today or datetime.now(UTC).date()):
        return f"OpenAI announced that {model} would shut down on {last_day}, which has passed."
    return (
        f"OpenAI has announced that {model} will shut down on {last_day}. Record all that you "
        "need before then; what is recorded replays afterwards."
    )
