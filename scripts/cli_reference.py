"""Write docs/commands.md from the command line itself. A test fails when the two drift apart.

python scripts/cli_reference.py
"""

from pathlib import Path

from typer.main import get_command

from harness.cli import build_app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

`python scripts/cli_reference.py` writes this page. With `--json`, standard output is JSON and
nothing else. The exit status is 0 when done, 1 when a check or a cell failed or a spending limit
was reached, 2 on bad input, and 3 when the model's service failed.
"""


def page() -> str:
    lines = [OPENING]
    for name, command in get_command(build_app()).commands.items():
        lines += [
            f"## harness {name}\n",
            f"{command.help}\n",
            "| Argument | Meaning |",
            "| --- | --- |",
        ]
        for parameter in command.params:
            option = parameter.param_type_name == "option"
            usage = (
                f"{parameter.opts[0]} {parameter.metavar or ''}".strip()
                if option
                else parameter.name.upper()
            )
            given = parameter.default not in (None, "") and parameter.default is not False
            remark = (
                " Required." if parameter.required else f" Default: {parameter.default}." * given
            )
            lines.append(
                "| `{}` | {}{} |".format(usage.replace("|", r"\|"), parameter.help, remark)
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
