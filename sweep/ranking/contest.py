"""Ranking the layouts under one condition, and choosing one to recommend."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.findings.finding import SEVERITIES
from sweep.ranking.comparison import Comparison, compare
from sweep.ranking.entry import Entry, common_seeds
from sweep.ranking.racing import STAGES, race, split_among
from sweep.ranking.ranking import Ranking
from sweep.ranking.sentences import notes, objection, sentence
from sweep.ranking.standing import Place, Standing, standing

# A finding weighs against a layout when it shows in at least this share of its runs.
USUAL = 0.5


@dataclass(frozen=True)
class Rules:
    metric: str
    logarithmic: bool
    time_available: float | None
    raced: bool


def contest(condition: dict[str, Any], entries: list[Entry], rules: Rules) -> Ranking:
    sound = [entry for entry in entries if len(entry.seeds) and not entry.errors]
    contenders = [entry for entry in sound if not entry.harmful] or sound
    comparison = _compare(contenders, rules, len(entries))
    standings = _standings(entries, contenders, comparison, rules)
    timed = comparison is not None and any(entry.ever_reached for entry in contenders)
    verdict = "none"
    if comparison and timed and len(sound) == len(entries):
        alone = len(contenders) == 1 < len(entries) and len(contenders[0].seeds) > 1
        verdict = "winner" if alone else comparison.verdict
    ranking = Ranking(
        condition=condition,
        verdict=verdict,
        leader=standings[0].name if timed else None,
        recommended=_recommend(entries, standings, rules) if timed and len(sound) == len(entries) else None,
        seeds_needed=comparison.seeds_needed if comparison and verdict == "undecided" else None,
        racing_to=comparison.racing_to if comparison and timed else None,
        layouts=standings if timed else [replace(s, shortlisted=False, gap=None) for s in standings],
    )
    error = next(filter(None, (part.sample.first_error for entry in entries for part in entry.parts)), "")
    return replace(
        ranking, sentence=sentence(ranking, rules.metric, error), notes=notes(ranking, rules.metric)
    )


def _compare(entries: list[Entry], rules: Rules, starters: int) -> Comparison | None:
    """On the seeds that all of them have, so that every difference is paired."""
    if not entries or not len(seeds := common_seeds([entry.seeds for entry in entries])):
        return None
    scores = np.array([entry.scores(seeds, rules.logarithmic) for entry in entries])
    if not rules.raced:
        return compare(scores, rules.logarithmic)
    own = [entry.scores(entry.unbroken_seeds, rules.logarithmic) for entry in entries]
    return race(own, rules.logarithmic, starters) or replace(
        compare(scores, rules.logarithmic, split_among(starters)), racing_to=STAGES[0]
    )


def _standings(
    entries: list[Entry], contenders: list[Entry], comparison: Comparison | None, rules: Rules
) -> list[Standing]:
    places: list[Place] = []
    if comparison:
        for index in comparison.order:
            gap = None if comparison.verdict == "none" else tuple(comparison.gaps[index].tolist())
            shortlisted = bool(comparison.shortlisted[index])
            places.append(Place(contenders[index], shortlisted, gap, comparison.dropped.get(index)))
    placed = {place.entry.name for place in places}
    rest = sorted((entry for entry in entries if entry.name not in placed), key=_last_places)
    places += map(Place, rest)
    return [standing(place, rank, rules.time_available) for rank, place in enumerate(places, 1)]


def _last_places(entry: Entry) -> tuple[bool, float]:
    return bool(entry.errors), float(entry.scores(entry.seeds, False).mean()) if len(entry.seeds) else np.inf


def _recommend(entries: list[Entry], standings: list[Standing], rules: Rules) -> str | None:
    """The fastest against which nothing stands; of those that cannot be told apart, the least troubled."""
    fit = {standing.name: standing for standing in standings if not objection(standing, rules.metric)}
    candidates = [entry for entry in entries if entry.name in fit]
    if not (comparison := _compare(candidates, rules, len(entries))):
        return None
    # With one seed the data separates nothing, and so says nothing about which to prefer.
    if comparison.verdict == "none" and len(candidates) > 1:
        return None
    tied = [fit[candidates[index].name] for index in comparison.order if comparison.shortlisted[index]]
    return min(tied, key=_burden).name


def _burden(standing: Standing) -> list[int]:
    usual = [finding["severity"] for finding in standing.findings if finding["share"] >= USUAL]
    return [usual.count(severity) for severity in SEVERITIES]
