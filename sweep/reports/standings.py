"""A ranking as rows to show: plan, interval, and what stands for or against each layout."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sweep.design.label import label
from sweep.ranking.ranking import Ranking
from sweep.ranking.sentences import behind_in_words, mean_in_words
from sweep.ranking.standing import Standing
from sweep.reports import words
from sweep.reports.plans import THUMBNAIL
from sweep.reports.results import Results
from sweep.reports.tables import Cell

MOST_FINDING_CHIPS = 3
MOST_TICKS = 5
KEY = "The dot is the mean, the dark band its 95% interval, and the thin line the range of the runs."
VERDICTS = {
    "winner": Cell("Clear winner", "good"),
    "near_best": Cell("As good as the best", "good"),
    "undecided": Cell("Too close to call", "medium"),
    "none": Cell("No verdict", "plain"),
}


@dataclass(frozen=True)
class Row:
    standing: Standing
    colour: str
    picture: str
    href: str
    mean: str
    badges: list[Cell]
    troubles: list[Cell]


@dataclass(frozen=True)
class Board:
    title: str
    rows: list[Row]
    ticks: list[float]

    def percent(self, value: float) -> float:
        """How far along the axis a value lies."""
        return round(100 * float(np.interp(value, self.ticks, np.linspace(0, 1, len(self.ticks)))), 2)


def board(
    results: Results, ranking: Ranking, metric: str, shown: slice, href: Callable[[str], str] = lambda _: ""
) -> Board:
    condition, standings = label(ranking.condition) or None, ranking.layouts[shown]
    rows = [
        Row(
            standing=standing,
            colour=results.colours[standing.name],
            picture=results.picture(
                results.variant(standing.name, condition, standing.closed_exit), THUMBNAIL
            ),
            href=href(standing.name),
            mean=words.NOTHING if standing.mean is None else mean_in_words(standing, metric),
            badges=list(_badges(standing, ranking, metric)),
            troubles=list(_troubles(standing)),
        )
        for standing in standings
    ]
    return Board(words.metric_title(metric), rows, _ticks(standings))


def _ticks(standings: Sequence[Standing]) -> list[float]:
    """Round numbers from zero, so that a small difference looks small."""
    ends = [end for own in standings for pair in (own.range, own.interval) for end in pair or ()]
    top = max(ends, default=0) or 1
    power = 10 ** np.floor(np.log10(top / MOST_TICKS))
    step = min(size * power for size in (1, 2, 2.5, 5, 10) if size * power * MOST_TICKS >= top * (1 - 1e-9))
    return (step * np.arange(np.ceil(top / step) + 1)).tolist()


def _badges(standing: Standing, ranking: Ranking, metric: str) -> Iterator[Cell]:
    if standing.name == ranking.recommended and len(ranking.layouts) > 1:
        yield Cell("Recommended", "good")
    if standing.shortlisted and ranking.verdict != "none":
        yield Cell("Shortlisted", "plain")
    if standing.dropped_after:
        yield Cell(f"Dropped after {standing.dropped_after} seeds")
    elif not standing.shortlisted and (behind := behind_in_words(standing, ranking, metric, 0)):
        yield Cell(f"{behind} behind the best")
    if standing.closed_exit:
        yield Cell(f"Worst with {standing.closed_exit} closed")


def _troubles(standing: Standing) -> Iterator[Cell]:
    if standing.errors:
        yield Cell(f"{words.counted(standing.errors, 'run')} failed", "high")
    if standing.uncleared:
        yield Cell(f"{standing.uncleared:,} of {words.counted(standing.runs, 'run')} did not clear", "high")
    if standing.in_time is False:
        yield Cell("Over the time available", "high")
    # Findings come gravest first, so each code keeps its worst.
    codes = {finding["code"]: finding["severity"] for finding in reversed(standing.findings)}
    order = list(dict.fromkeys(finding["code"] for finding in standing.findings))
    yield from (Cell(words.finding_title(code), codes[code]) for code in order[:MOST_FINDING_CHIPS])
    if len(order) > MOST_FINDING_CHIPS:
        yield Cell(f"and {len(order) - MOST_FINDING_CHIPS} more")
