"""The flags that say how to read a user's table."""

from dataclasses import dataclass
from typing import Annotated, TypedDict

from typer import Option


def _flag(metavar: str, help: str) -> object:
    return Option(metavar=metavar, help=help, show_default=False, rich_help_panel="The table")


class TableKeywords(TypedDict):
    sheet: str | None
    encoding: str | None
    columns: list[str] | None
    decimal: str | None
    categorical: list[str]
    ignore: list[str]


@dataclass(frozen=True)
class TableFlags:
    sheet: Annotated[str | None, _flag("NAME", "A workbook's sheet; the largest by default.")] = (
        None
    )
    encoding: Annotated[str | None, _flag("NAME", "Such as cp1251 or shift_jis.")] = None
    columns: Annotated[str | None, _flag("A,B,C", "The names, if the file has no header.")] = None
    decimal: Annotated[str | None, _flag("point|comma", "The decimal mark, if in doubt.")] = None
    categorical: Annotated[str | None, _flag("A,B", "Columns to take as categories.")] = None
    ignore: Annotated[str | None, _flag("A,B", "Columns to leave out.")] = None

    def keywords(self) -> TableKeywords:
        """These flags as the keywords of `discover` and `audit`."""
        from harness.data.names import split_list, unquoted

        columns = [unquoted(name) for name in split_list(self.columns)]
        return TableKeywords(
            sheet=self.sheet,
            encoding=self.encoding,
            columns=columns or None,
            decimal=self.decimal,
            categorical=split_list(self.categorical),
            ignore=split_list(self.ignore),
        )
