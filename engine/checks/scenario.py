"""What can be said of a scenario without running it."""

from collections.abc import Iterator

import numpy as np

from engine.behaviour.bodies import body_sizes, radius_ranges
from engine.behaviour.populate import populate
from engine.behaviour.programme import Programme
from engine.behaviour.routing import Routing
from engine.checks.itineraries import itinerary_warnings
from engine.errors import Problem, ScenarioError
from engine.findings.finding import headcount
from engine.findings.places import where
from engine.people import INSIDE, STRANDED, UNDECIDED
from engine.scenario.scenario import Scenario
from engine.space.site import Site, compile_site

# The seed with which a crowd is placed to see whether it fits and can get out.
TRIAL_SEED = 1


def check(scenario: Scenario) -> list[Problem]:
    """Raise `ScenarioError` if the scenario cannot run, and return warnings if it can."""
    site = compile_site(scenario)
    check_exits(scenario, site)
    people = populate(scenario, site, body_sizes(scenario), TRIAL_SEED)
    routing = Routing(scenario, site, people, TRIAL_SEED)
    itineraries = Programme(scenario, site, people, routing.allowed, TRIAL_SEED).itineraries
    warnings = [*_tight_doors(scenario, site), *_off_the_floor(site), *_odd_arrivals(scenario, site)]
    warnings += itinerary_warnings(scenario, itineraries) if itineraries else []
    # Everybody looks for a way out from where they start or come in.
    people.state[:], people.goal[:] = INSIDE, UNDECIDED
    routing.steer(np.arange(len(people.x), dtype=np.uint32), 0.0)
    if not site.exits:
        warnings.append(Problem(("doors",), "has no exit, so everybody is stranded. Add one."))
    elif (stranded := people.state == STRANDED).any():
        who, place = headcount(int(stranded.sum())), where(site.floor, people, stranded)[0]
        warnings.append(Problem(("crowd",), f"has {who} with no way out, near {place}. Check the doors."))
    return warnings


def check_exits(scenario: Scenario, site: Site) -> None:
    """Refuse exits that are no exits, and a crowd of which nobody fits through any."""
    uses = {name: part.use for parts in (scenario.doors, scenario.areas) for name, part in parts.items()}
    # With a way out shut, being stranded is an answer and not a mistake.
    shut = {name for name, use in uses.items() if use in ("closed", "entry")}
    for name, population in scenario.crowd.items():
        for place in population.exits or ():
            if place not in site.exits and place not in shut:
                why = f"names {place!r}, which is not an exit. Give it `use: exit`, or name another."
                raise ScenarioError.at(("crowd", name, "exits"), why)
    if site.exits and not site.exit_areas and "closed" not in uses.values():
        widest = max(site.exits, key=lambda name: scenario.doors[name].width)
        slimmest = 2 * min(low for low, _ in radius_ranges(scenario).values())
        if (width := scenario.doors[widest].width) < slimmest:
            others = "there is no other exit" if len(site.exits) == 1 else "no other exit is wider"
            why = f"is {width:g} m, narrower than anybody in the crowd ({slimmest:g} m), and {others}."
            raise ScenarioError.at(("doors", widest, "width"), f"{why} Widen it.")


def _tight_doors(scenario: Scenario, site: Site) -> Iterator[Problem]:
    ranges = radius_ranges(scenario)
    for name, door in site.floor.doors.items():
        too_wide = [
            f"{'' if 2 * low > door.width else 'some of '}{population} ({profile}, {2 * high:g} m across)"
            for (population, profile), (low, high) in ranges.items()
            if 2 * high > door.width
        ]
        if too_wide and door.use != "closed":
            why = f"is {door.width:g} m, too narrow for {', '.join(too_wide)}. They need another way."
            yield Problem(("doors", name, "width"), why)


def _odd_arrivals(scenario: Scenario, site: Site) -> Iterator[Problem]:
    for name, population in scenario.crowd.items():
        start, last = population.start, population.arrival.begin + population.arrival.window
        if isinstance(start, str) and start in scenario.doors and site.floor.doors[start].use == "exit":
            why = f"is {start!r}, an exit. They come in by it all the same: give it `use: both` to say so."
            yield Problem(("crowd", name, "start"), why)
        if last > scenario.time_limit and scenario.alarm is None:
            why = f"lasts until {last:g} s, but the run ends at {scenario.time_limit:g} s. Raise time_limit."
            yield Problem(("crowd", name, "arrival"), why)
        if (
            scenario.alarm is not None
            and not scenario.starts_inside(name)
            and population.arrival.begin >= scenario.alarm
        ):
            yield Problem(
                ("crowd", name, "arrival"), "does not begin before the alarm, so they never get in."
            )


def _off_the_floor(site: Site) -> Iterator[Problem]:
    for name, area in site.floor.areas.items():
        if not area.intersects(site.floor.inside):
            yield Problem(("areas", name), "is not on the walkable floor. Check its coordinates.")
