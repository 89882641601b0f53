"""A stored study and its results."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.errors import suggestion
from sweep.design.design import Variant
from sweep.errors import UsageError
from sweep.ranking.columns import Columns
from sweep.ranking.pairing import Pairing, Side, pair
from sweep.ranking.rank import Rankings, by_condition, rank, worst_parts
from sweep.ranking.sample import Sample, gather
from sweep.store import runs, scores, studies
from sweep.store.database import Database

if TYPE_CHECKING:
    from pandas import DataFrame

    from engine import Scenario
    from engine.measures.heat_maps import HeatMaps

RUN_FIELDS = ("outcome", "digest", "duration", "error", "people", "metrics", "findings")
Condition = dict[str, Any]


class Study:
    """`id`, `runs()` and `ranking()` are public."""

    def __init__(self, database: Database, id: int) -> None:
        self.database, self.id = database, id

    def __repr__(self) -> str:
        return f"<Study {self.id}: {self.record.name}>"

    def runs(self) -> "DataFrame":
        """A row for each run, with a column for each condition, head count and metric."""
        from pandas import DataFrame

        return DataFrame(
            {"layout": run["layout"], **run["condition"]}
            | {key: value for key, value in run.items() if key not in ("people", "metrics")}
            | run["people"]
            | run["metrics"]
            for run in self.run_records()
        )

    def ranking(self) -> "DataFrame":
        """A row for each layout under each condition, in rank order."""
        from pandas import DataFrame

        return DataFrame(
            {"layout": standing.name, **ranking.condition, "condition": ranking.condition}
            | asdict(standing)
            | {key: getattr(ranking, key) for key in ("verdict", "leader", "recommended")}
            for ranking in self.rankings().by_condition
            for standing in ranking.layouts
        )

    @property
    def record(self) -> studies.StudyRecord:
        return studies.get_study(self.database, self.id)

    @cached_property
    def variants(self) -> list[Variant]:
        return studies.get_variants(self.database, self.record.id)

    def scenario(self, variant: Variant) -> "Scenario":
        from engine import Scenario

        return Scenario.from_data(studies.get_scenario(self.database, variant.scenario_hash))

    def heat_maps(self, variant: Variant) -> "HeatMaps | None":
        """The mean over the variant's first runs."""
        from engine.measures.heat_maps import HeatMaps

        stored = runs.heat_maps(self.database, self.record.engine, variant.scenario_hash).values()
        return HeatMaps.mean([HeatMaps.from_bytes(layers) for layers in stored]) if stored else None

    def metrics(self) -> list[str]:
        return scores.metric_names(self.database, self.record)

    def known_metric(self, typed: str) -> str:
        if typed not in (known := self.metrics() or [self.record.metric]):
            raise UsageError(f"Study {self.id} has no metric {typed!r}. {suggestion(typed, known)}")
        return typed

    def columns(
        self, metrics: Collection[str] | None = None, variants: Sequence[Variant] | None = None
    ) -> dict[str, Columns]:
        """The runs as arrays, by scenario hash. The default is every metric, of every variant."""
        scenarios = None if variants is None else {variant.scenario_hash for variant in variants}
        return scores.load_columns(self.database, self.record, metrics, scenarios)

    def run_records(self, detail: bool = False) -> Iterator[dict[str, Any]]:
        """As plain data, in the order of the variants and then of the seeds."""
        hashes = [variant.scenario_hash for variant in self.variants]
        for index, row in runs.whole_runs(self.database, self.record, hashes, _fields(detail)):
            yield _run_record(self.variants[index], row)

    def runs_of(self, variant: Variant, seeds: Sequence[int], detail: bool = True) -> list[dict[str, Any]]:
        return self._chosen([(variant, int(seed)) for seed in seeds], detail)

    def run_page(
        self,
        *,
        variants: Sequence[Variant] | None = None,
        layout: str | None = None,
        condition: Condition | None = None,
        outcome: str | None = None,
        finding: str | None = None,
        sort: str | None = None,
        descending: bool = False,
        offset: int = 0,
        limit: int = 50,
        detail: bool = False,
        loaded: dict[str, Columns] | None = None,
    ) -> tuple[int, list[dict[str, Any]]]:
        """How many runs match, and a page of them. A run without the metric `sort` counts as the highest."""
        among = self.variants if variants is None else variants
        among = [v for v in among if layout in (None, v.layout) and condition in (None, v.condition)]
        columns, found = loaded or self.columns([sort] if sort else [], among), [np.zeros((3, 0))]
        for index, variant in enumerate(among):
            own = columns[variant.scenario_hash]
            keep = own.has_finding(finding) if finding else np.ones(len(own.seeds), bool)
            keep &= own.outcomes == outcome if outcome else True
            found.append(np.array([np.full(len(keep), index), own.seeds, own.metric(sort or "")])[:, keep])
        indices, seeds, values = np.hstack(found)
        order = np.argsort(values, kind="stable")[:: -1 if descending else 1][offset : offset + limit]
        return len(seeds), self._chosen([(among[int(indices[at])], int(seeds[at])) for at in order], detail)

    def _chosen(self, keys: list[tuple[Variant, int]], detail: bool) -> list[dict[str, Any]]:
        seeds = defaultdict(list)
        for variant, seed in keys:
            seeds[variant.scenario_hash].append(seed)
        rows = runs.chosen_runs(self.database, self.record.engine, seeds, _fields(detail))
        return [_run_record(v, row) for v, seed in keys if (row := rows.get((v.scenario_hash, seed)))]

    def counts(self) -> dict[str, int]:
        return self.record.counts

    def rankings(self, metric: str | None = None, loaded: dict[str, Columns] | None = None) -> Rankings:
        """By the study's own metric, unless another is named. `loaded` must hold it and `t100`."""
        record = self.record
        metric = metric or record.metric
        samples = self._samples(loaded or self.columns([metric, "t100"]), metric)
        return rank(self.variants, samples, metric, record.time_available, record.race)

    def _samples(self, columns: dict[str, Columns], metric: str) -> dict[str, Sample]:
        fetch = partial(runs.chosen_runs, self.database, self.record.engine, fields=("findings", "error"))
        return gather(columns, metric, fetch)

    def compare(
        self,
        a: str,
        b: str,
        other: "Study | None" = None,
        conditions: tuple[Condition, Condition] | None = None,
    ) -> list[Pairing]:
        """Layout `a` against `b`, which is of the `other` study, under each condition that both have."""
        other, metric = other or self, self.record.metric
        first, second = conditions or (None, None)
        ours, theirs = self._sides(a, first, metric), other._sides(b, second, metric)
        if len(ours) == len(theirs) == 1:
            pairs = list(zip(ours.values(), theirs.values(), strict=True))
        elif not (pairs := [(side, theirs[key]) for key, side in ours.items() if key in theirs]):
            raise UsageError(
                f"Studies {self.id} and {other.id} have no condition in common to compare under."
            )
        engines = {self.record.engine, other.record.engine}
        mixed = ["They were run by different engines, which may be the cause."] * (len(engines) > 1)
        pairings = (pair(*sides, metric) for sides in pairs)
        return [replace(pairing, notes=pairing.notes + mixed) for pairing in pairings]

    def _sides(self, layout: str, condition: Condition | None, metric: str) -> dict[str, Side]:
        layout = unicodedata.normalize("NFC", layout).strip()
        if layout not in (known := dict.fromkeys(variant.layout for variant in self.variants)):
            raise UsageError(f"Study {self.id} has no layout {layout!r}. {suggestion(layout, known)}")
        variants = [v for v in self.variants if v.layout == layout and condition in (None, v.condition)]
        columns = self.columns(variants=variants)
        samples = self._samples(columns, metric)
        parts = {key: worst_parts(group, samples)[layout] for key, group in by_condition(variants).items()}
        return {key: Side(part, columns[part.variant.scenario_hash]) for key, part in parts.items()}

    def summary(self, metric: str | None = None) -> dict[str, Any]:
        """What `run --json` and `rank --json` print."""
        record, rankings = self.record, self.rankings(metric)
        return {
            "study": self.id,
            "name": record.name,
            "status": record.status,
            "metric": rankings.metric,
            "runs": record.counts,
            "rankings": [asdict(ranking) for ranking in rankings.by_condition],
            "overall": asdict(rankings.overall) if rankings.overall else None,
            "across_conditions": rankings.across_conditions,
        }


def _fields(detail: bool) -> tuple[str, ...]:
    return (*RUN_FIELDS, "detail") if detail else RUN_FIELDS


def _run_record(variant: Variant, row: Any) -> dict[str, Any]:
    return {key: getattr(variant, key) for key in ("layout", "condition", "closed_exit")} | row._asdict()
