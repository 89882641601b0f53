"""Every starter venue clears. `python -m tests.engine.test_starter_venues` pins their digests afresh.

CROWDSWEEP_VENUE_SEEDS=60 runs every layout in 60 seeds, which takes most of an hour. In 3 of those 1,080
runs, all of the banquet, one guest wavers between two ways to a seat and skips it.
"""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from engine import simulate
from sweep.design.expand import expand
from sweep.design.source import Source
from sweep.examples import examples
from tests.helpers import example

VENUES = [
    "coffee-bar",
    "conference-registration",
    "gallery-opening",
    "polling-station",
    "transit-concourse",
    "banquet-hall",
]
PINS = Path(__file__).with_name("starter_digests.json")
SEEDS = int(os.environ.get("CROWDSWEEP_VENUE_SEEDS", "2"))


@cache
def runs_of(venue):
    """Each run's layout, seed, outcome and skipped steps."""
    design = expand(Source.load(examples()[venue]))
    assert not design.warnings and len(design.variants) in (2, 3)
    runs = []
    for variant in design.variants:
        for seed in range(1, SEEDS + 1):
            result = simulate(design.scenarios[variant.scenario_hash], seed)
            skipped = [finding.message for finding in result.findings if finding.code == "step_skipped"]
            runs.append((variant.layout, seed, result.outcome, skipped))
    return runs


@pytest.mark.slow
@pytest.mark.parametrize("venue", VENUES)
def test_every_layout_clears(venue):
    assert not [run for run in runs_of(venue) if run[2] != "cleared"]


@pytest.mark.slow
@pytest.mark.parametrize("venue", VENUES)
def test_no_step_is_skipped(venue):
    assert not [run for run in runs_of(venue) if run[3]]


@pytest.mark.slow
@pytest.mark.parametrize("venue", VENUES)
def test_the_first_seed_has_its_pinned_digest(venue):
    assert simulate(example(venue)).digest == json.loads(PINS.read_text())[venue]


if __name__ == "__main__":
    PINS.write_text(json.dumps({venue: simulate(example(venue)).digest for venue in VENUES}, indent=2) + "\n")
