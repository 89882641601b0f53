"""The verdict in plain words."""

from engine.measures.clearance import CLEARANCE_METRICS
from engine.measures.metrics import describe
from sweep.ranking.comparison import NEAR_BEST
from sweep.ranking.ranking import Ranking
from sweep.ranking.standing import Standing

CAVEAT = "Intervals cover the noise between seeds, not the error of the model."
# Runs that differ by more than this share of their mean deserve a look.
NOISY = 0.1
MOST_NAMED = 3
# Of these measures more is usually wanted, and a ranking by one must not pass for advice.
MORE_IS_BETTER = ("efficiency", "flow", "specific_flow", "served")


def _more_is_better(metric: str) -> bool:
    return metric.rpartition(".")[2] in MORE_IS_BETTER


def mean_of(metric: str) -> str:
    return f"mean {describe(metric).label.removeprefix('mean ')}"


def figure(value: float, metric: str) -> str:
    digits = 2 if abs(value) < 10 else 1
    return f"{value:,.{digits}f} {describe(metric).unit}".strip()


def mean_in_words(standing: Standing, metric: str) -> str:
    if standing.mean is None:
        return "no time"
    bound = "more than " if standing.unreached == standing.runs else "at least " if standing.at_least else ""
    return bound + figure(standing.mean, metric)


def behind_in_words(standing: Standing, ranking: Ranking, metric: str, digits: int) -> str:
    """Only a clearance time's gap is a share of the best. Any other would read as one, and far too small."""
    best = ranking.layouts[0].mean
    if not (standing.gap and standing.gap[1]):
        return ""
    if metric in CLEARANCE_METRICS:
        return " to ".join(dict.fromkeys(f"{end:.{digits}%}" for end in standing.gap))
    if best is None or standing.mean is None or standing.mean <= best:
        return ""
    return figure(standing.mean - best, metric)


def sentence(ranking: Ranking, metric: str, error: str) -> str:
    """`error` is what the first run that failed said."""
    if errors := sum(standing.errors for standing in ranking.layouts):
        failed = _names([standing for standing in ranking.layouts if standing.errors])
        return f"No verdict: {_runs(errors)} of {failed} failed twice. {error}"
    if not all(standing.runs for standing in ranking.layouts):
        return "No verdict yet: not every layout has a run."
    if ranking.leader is None:
        return f"No verdict: no layout ever reached {metric}, the {describe(metric).label}."
    return f"{_verdict(ranking, metric)} {_advice(ranking, metric)}".strip()


def _verdict(ranking: Ranking, metric: str) -> str:
    leader, *rest = ranking.layouts
    result = f"the {mean_of(metric)} is {mean_in_words(leader, metric)}"
    best = "fastest" if metric in CLEARANCE_METRICS else "lowest" if _more_is_better(metric) else "best"
    tied = _names([standing for standing in rest if standing.shortlisted])
    if not rest:
        return f"There is one layout, so nothing to compare: {result}."
    if ranking.verdict == "none":
        return f"No verdict from a single seed. “{leader.name}” leads so far: {result}."
    if ranking.verdict == "near_best":
        of = "" if metric in CLEARANCE_METRICS else ", as a share of the layouts' mean"
        near = f"the {best} or within {NEAR_BEST:.0%} of it{of}"
        return f"“{leader.name}” is {near}: {result}. It is close to {tied}."
    if ranking.verdict == "undecided":
        more = f"About {ranking.seeds_needed:,} seeds should settle it."
        return f"Too close to call. “{leader.name}” leads ({result}) but {tied} may be as good. {more}"
    if rest[0].set_aside and not leader.set_aside:
        return f"“{leader.name}” wins, as the only layout that strands or injures nobody: {result}."
    against = f"against {mean_in_words(rest[0], metric)} for “{rest[0].name}”"
    return f"“{leader.name}” is the {best}: {result}, {against}. The difference is more than seed noise."


def objection(standing: Standing, metric: str) -> str | None:
    """Why a layout cannot be recommended."""
    if standing.set_aside:
        return "strands or injures people"
    if standing.unreached:
        return f"never reached {metric} in {standing.unreached} of {_runs(standing.runs)}"
    if failed := standing.failed_checks:
        return f"fails the code check{'s' * (len(failed) > 1)} {', '.join(failed)}"
    return None


def _advice(ranking: Ranking, metric: str) -> str:
    leader = ranking.layouts[0]
    against = objection(leader, metric)
    if ranking.recommended == leader.name or not (against or ranking.recommended):
        return ""
    if not ranking.recommended:
        every = all(objection(standing, metric) for standing in ranking.layouts[1:])
        others = ", and every other layout has a fault too" if every and ranking.layouts[1:] else ""
        return f"Nothing can be recommended: “{leader.name}” {against}{others}."
    why = (
        f"“{leader.name}” {against}" if against else "it is as quick, within the noise, with lighter findings"
    )
    return f"“{ranking.recommended}” is recommended instead: {why}."


def notes(ranking: Ranking, metric: str) -> list[str]:
    layouts = ranking.layouts
    noisy = [s for s in layouts if s.shortlisted and s.sd and s.mean and s.sd > NOISY * abs(s.mean)]
    groups = (
        (noisy, f"Runs vary by more than {NOISY:.0%}, so look at the worst ones too"),
        ([s for s in layouts if s.set_aside], "People are stranded or injured"),
        ([s for s in layouts if s.in_time is False], "Over 5% of runs take longer than the time available"),
    )
    backwards = [f"A ranking puts the lowest first, but a higher {describe(metric).label} is usually better."]
    return backwards * _more_is_better(metric) + [
        f"{why}: {_names(which)}." for which, why in groups if which
    ]


def across_conditions(rankings: list[Ranking]) -> str:
    leaders = [ranking.leader for ranking in rankings]
    distinct = list(dict.fromkeys(filter(None, leaders)))
    if not distinct:
        return "No layout leads under any condition."
    if leaders.count(distinct[0]) == len(leaders):
        return f"“{distinct[0]}” leads under every condition."
    shares = ", ".join(f"“{name}” under {leaders.count(name)}" for name in distinct)
    return f"No layout leads under all {len(leaders)} conditions: {shares}."


def _names(standings: list[Standing]) -> str:
    names = [f"“{standing.name}”" for standing in standings[:MOST_NAMED]]
    if len(standings) > MOST_NAMED:
        names.append(f"{len(standings) - MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _runs(count: int) -> str:
    return "1 run" if count == 1 else f"{count:,} runs"
