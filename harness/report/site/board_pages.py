"""The boards' pages: one for each variant, over all of its benchmarks and on each alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from harness.records.paper_names import PAPER_BENCHMARKS
from harness.records.ranked_suites import RANKED_SUITES
from harness.report import measures as m
from harness.report.ranking import board_tables as tables
from harness.report.ranking import notes
from harness.report.ranking.boards import Board, boards
from harness.report.ranking.headline import headline
from harness.report.ranking.standings import Standing, outcome, standings
from harness.report.site.addresses import method_page, runs_page, slug
from harness.report.site.plots import board_plot, ranking_plot
from harness.report.site.writer import Link, Site
from harness.report.statistics import margin, mean

FRONT = "index.html"


@dataclass(frozen=True)
class BoardPage:
    address: str
    board: Board
    whole: Board
    """The board of which this is one benchmark, or else the same board."""


@dataclass(frozen=True)
class Mean:
    value: float | None
    margin: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> Mean:
        return cls(mean(values), margin(values) if values[1:] else None)


@dataclass(frozen=True)
class Row:
    standing: Standing
    address: str
    f1: Mean
    fidelity: Mean
    shd: float | None
    calls: float | None
    failures: int
    outcome: str


def plan_boards(site: Site) -> list[BoardPage]:
    """Give each board its address, and put the first of each suite in the menu."""
    pages: list[BoardPage] = []
    for whole in boards(site.results):
        for board in [whole, *(map(whole.on, whole.benchmarks) if whole.benchmarks[1:] else ())]:
            where = "all" if board.benchmarks[1:] else board.benchmarks[0]
            address = f"board-{slug(board.suite, where, board.variant, *board.sizes)}.html"
            if all(page.board.suite != board.suite for page in pages):
                address = f"{board.suite}.html" if pages else FRONT
                site.suites.append(Link(RANKED_SUITES[board.suite], address))
            pages.append(BoardPage(address, board, whole))
    if not pages:
        site.suites.append(Link(RANKED_SUITES["leaderboard"], FRONT))
    return pages


def write_boards(site: Site, pages: Sequence[BoardPage]) -> None:
    for page in pages:
        _write(site, page, [each for each in pages if each.board.suite == page.board.suite])
    if not pages:
        site.page(FRONT, "no_board.html")


def _write(site: Site, page: BoardPage, siblings: Sequence[BoardPage]) -> None:
    board, stem = page.board, page.address.removesuffix(".html").replace("index", "leaderboard")
    ranking, *details = tables.board_tables(board)
    downloads = site.offer("Rankings", board.title, ranking.files(stem))
    figures, scatter = [], None
    if board is page.whole and board.whole:
        plots = {"Ranking": ranking_plot(board), "F1 against fidelity": board_plot(board)}
        for name, files in ((name, files) for name, files in plots.items() if files):
            named = {f"{stem}-{name.lower().replace(' ', '-')}.{k}": v for k, v in files.items()}
            figures.append((name, site.offer("Figures", f"{name}: {board.title}", named)))
        scatter = figures[1][1][0].address if figures[1:] else None
    site.page(
        page.address,
        "board.html",
        board=board,
        heading=RANKED_SUITES[board.suite],
        section=next(
            link.address for link in site.suites if link.text == RANKED_SUITES[board.suite]
        ),
        headline=headline(board),
        cautions=[*notes.cautions(board), *site.results.warnings],
        raw=next((p.address for p in _variants(page, siblings) if p.board.variant == "raw"), None),
        rows=[_row(board, standing) for standing in standings(board)],
        incomplete=[
            (
                entry,
                notes.coverage(board, names),
                [
                    p
                    for p in siblings
                    if p.whole is board and p.board is not board and entry in p.board.whole
                ],
            )
            for entry, names in board.incomplete.items()
        ],
        benchmarks=_benchmark_choices(page, siblings),
        variants=_variant_choices(page, siblings),
        models=sorted({entry.model for entry in board.runs if entry.model}),
        kinds={entry.kind for entry in board.runs if entry.competes},
        details=details,
        downloads=downloads,
        figures=figures,
        scatter=scatter,
        agreement=notes.agreement(board) if scatter else "",
        guide=notes.GUIDE,
        measures=m,
    )


def _row(board: Board, standing: Standing) -> Row:
    entry, records = standing.entry, board.records(standing.entry)
    return Row(
        standing,
        method_page(entry) if board.benchmarks[1:] else runs_page(records[0]),
        f1=Mean.of(board.by_repeat(entry, m.F1)),
        fidelity=Mean.of(board.by_repeat(entry, m.FIDELITY)),
        shd=mean(board.by_repeat(entry, m.SHD)),
        calls=mean(record["usage"]["calls"] for record in records),
        failures=tables.failures(records),
        outcome=outcome(standing.against_leader),
    )


def _family(board: Board) -> str:
    """Empty for a suite's own benchmarks, and else the name of the user's."""
    first = board.benchmarks[0]
    return first if board.suite == "leaderboard" and first not in PAPER_BENCHMARKS else ""


def _variants(page: BoardPage, siblings: Sequence[BoardPage]) -> list[BoardPage]:
    """For each variant and size, the page that is most like this one."""
    found = {
        id(each.whole): each
        for each in siblings
        if _family(each.whole) == _family(page.whole)
        and (each.board is each.whole or each.board.benchmarks == page.board.benchmarks)
    }
    return list(found.values())


def _variant_choices(page: BoardPage, siblings: Sequence[BoardPage]) -> list[Link]:
    pages = _variants(page, siblings)
    sized = len({each.board.variant for each in pages}) < len(pages)
    return [
        Link(each.board.variant + f", {each.board.rows}" * sized, each.address, each is page)
        for each in pages
    ]


def _benchmark_choices(page: BoardPage, siblings: Sequence[BoardPage]) -> list[Link]:
    """This board's benchmarks, and the way to each other family of them."""
    nearest: dict[str, Board] = {_family(page.whole): page.whole}
    for each in sorted(siblings, key=lambda each: each.board.variant != page.board.variant):
        nearest.setdefault(_family(each.whole), each.whole)
    return [
        Link(
            f"All {len(each.board.benchmarks)}" if each.board.benchmarks[1:] else each.board.scope,
            each.address,
            each is page,
        )
        for each in siblings
        if each.whole is nearest[_family(each.whole)]
    ]
