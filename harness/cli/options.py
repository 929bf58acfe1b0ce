"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from harness.cli.output import split_names
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.llm import LiveSettings
    from harness.runs import Selection

OUT = Path("harness-results")


def text(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, show_default=False)


Suite = Annotated[str, Option(metavar="NAME", help="Suites, with commas, or `all`.")]
Benchmarks = Annotated[str | None, text("A,B", "Names or folders, in place of the suite's.")]
Methods = Annotated[str | None, text("X,Y", "Names or files, in place of the suite's.")]
Repeats = Annotated[int | None, text("N", "Repeats of each cell.")]
Rows = Annotated[int | None, Option("--n", metavar="ROWS", help="Rows in each sample.")]
Variants = Annotated[str | None, text("A,B", "raw, standardised or anonymous.")]

Model = Annotated[str | None, text("NAME", "The language model.")]
Cassettes = Annotated[Path | None, text("DIR", "The folder of cassettes; ./cassettes by default.")]
Out = Annotated[Path, Option(metavar="DIR", help="Where records and tables go.")]
Engine = Annotated[str, Option(metavar="fast|library", help="Our searches, or the libraries'.")]
Jobs = Annotated[int | None, text("N", "Cells computed at once; the cores, up to 4, by default.")]
TimeLimit = Annotated[float | None, text("SECONDS", "What a method may compute on one cell.")]
Fresh = Annotated[bool, Option("--fresh", help="Compute finished cells again.")]
Scheduler = Annotated[str | None, text("ADDRESS", "Compute cells on this Dask cluster.")]

BaseUrl = Annotated[str | None, text("URL", "An OpenAI-compatible server; OpenAI's by default.")]
ApiKeyEnv = Annotated[str | None, text("NAME", "The variable that holds this server's key.")]
Concurrency = Annotated[int, Option(metavar="N", help="Calls in flight at once.")]
MaxCost = Annotated[float | None, text("USD", "Stop before spending more than this.")]
MaxCalls = Annotated[int | None, text("N", "Stop after this many new calls.")]
Prices = Annotated[Path | None, text("FILE", "Prices to use in place of the shipped ones.")]
Temperature = Annotated[str | None, text("T|none", "Replaces 0.7; `none` sends none.")]
MaxTokens = Annotated[int | None, text("N", "Replaces the limit of 2,048 tokens a reply.")]
TokenField = Annotated[str | None, text("FIELD", "max_tokens or max_completion_tokens.")]

Data = Annotated[Path, Argument(help="A table: CSV, TSV, Excel or Parquet.", show_default=False)]
Variables = Annotated[Path | None, text("FILE", "A CSV of name,description for the model.")]
Domain = Annotated[str, text("TEXT", "A sentence on the data's origin, for the model.")]
Categorical = Annotated[str | None, text("A,B", "Columns whose numbers are categories.")]
Ignore = Annotated[str | None, text("A,B", "Columns to leave out.")]
Seed = Annotated[int, Option(metavar="N", help="Another seed draws other samples.")]
Offline = Annotated[bool, Option("--offline", help="Use stored replies only; send nothing.")]


def selection(
    suite: str,
    benchmarks: str | None,
    methods: str | None,
    repeats: int | None,
    n: int | None,
    variants: str | None,
) -> Selection:
    from harness.runs import Selection

    suites = split_names(suite) or [suite]
    return Selection(
        suites, split_names(benchmarks), split_names(methods), repeats, n, split_names(variants)
    )


def live_settings(temperature: str | None = None, **others: Any) -> LiveSettings:
    from harness.llm import LiveSettings

    try:
        chosen: Any = temperature if temperature in (None, "none") else float(str(temperature))
    except ValueError:
        raise InputError(f"--temperature cannot be {temperature}; give a number or none.") from None
    return LiveSettings(temperature=chosen, **others)
