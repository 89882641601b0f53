"""Taking each person through their itinerary. Decisions are rare, so they are made here, in Python."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.behaviour import errands
from engine.behaviour.agenda import Agenda, Draws
from engine.behaviour.bodies import body_sizes
from engine.behaviour.desks import Desk
from engine.behaviour.errands import NO_SPOT
from engine.behaviour.landmarks import survey
from engine.behaviour.populate import members_of
from engine.behaviour.spots import lay_out
from engine.behaviour.wayfinding import field_at, find_way, region_of
from engine.jit import Flags, Indices, Ints
from engine.people import INJURED, UNDECIDED, People
from engine.scenario.scenario import Scenario
from engine.space.fields import exit_fields
from engine.space.site import Site

# How near counts as there, in metres: a spot of one's own, one that is only passed, and a queue's tail.
AT_SPOT, IN_PASSING, AT_TAIL = 0.15, 0.6, 1.0
UNREACHABLE, NO_SEAT, BLOCKED = "could not reach", "found no free seat in", "could not get through to"


class Skip(NamedTuple):
    population: str
    why: str
    place: str


@dataclass
class Trip:
    """Where one person is in their itinerary."""

    agenda: Agenda
    member: int
    # What happens when they reach their spot, or their time is up.
    then: Callable[[int], None]
    step: int = -1
    region: int | None = None
    # The spot that they have claimed, and the counter that they have chosen.
    claim: int = NO_SPOT
    counter: str = ""
    # What their group has settled on, by step and by what it is.
    shared: dict[tuple[int, str], Any] = field(default_factory=dict)

    @property
    def draws(self) -> Draws:
        return self.agenda.draws[self.step]


class Itineraries:
    def __init__(self, scenario: Scenario, site: Site, people: People, allowed: Flags, seed: int) -> None:
        """`allowed` is the routing's, indexed [person, exit]."""
        self.site, self.people, self.now = site, people, 0.0
        self.allowed, self.usual_exits = allowed, allowed.copy()
        self.exit_fields = exit_fields(site, body_sizes(scenario))
        self.spots = spots = lay_out(scenario, site)
        self.ways, self.regions = survey(site, spots, body_sizes(scenario))
        self.errands = errands.no_errands(len(people.x))
        self.claims = np.zeros(len(spots.xy), np.int64)
        self.desks = {n: Desk(scenario.counters[n], spots.stations[n], spots.lines[n]) for n in spots.lines}
        # People bound for the same places share a goal, and so keep behind each other in a doorway.
        self.goals: dict[tuple[str, ...], int] = {}
        self.skipped: Counter[Skip] = Counter()
        self.trips: dict[int, Trip] = {}
        for name, members in members_of(scenario).items():
            if len(members) and scenario.crowd[name].itinerary:
                self._enrol(Agenda(scenario, name, seed), members)

    def _enrol(self, agenda: Agenda, members: Ints) -> None:
        shared: dict[int, dict[tuple[int, str], Any]] = {}
        for member, (person, group) in enumerate(zip(members.tolist(), agenda.group.tolist(), strict=True)):
            self.trips[person] = Trip(agenda, member, self._next_step, shared=shared.setdefault(group, {}))
        self.people.goal[members] = len(self.site.exits)
        self.errands.until[members] = self.people.start_time[members]

    def steer(self, present: Indices, now: float) -> None:
        self.now, site = now, self.site
        while due := errands.steer(
            self.people, present, self.errands, self.ways, site.walls, site.speed_factor, now
        ):
            # Deciding for one may settle the matter for another, as when a server calls them.
            asked = [(person, self.trips[person].then) for person in self.errands.due[:due].tolist()]
            for person, then in asked:
                if self.trips[person].then is then:
                    then(person)

    def next_time(self, present: Indices) -> float:
        """When somebody's wait will end by itself."""
        return float(self.errands.until[present].min(initial=np.inf))

    def drop(self, now: float) -> Ints:
        """The alarm: everybody may take any exit. Returns those who were not already on their way out."""
        for desk in self.desks.values():
            desk.cut_short += desk.close(now)
        self.allowed[:] = self.usual_exits
        self.errands.spot[:], self.errands.until[:] = NO_SPOT, np.inf
        return np.flatnonzero(self.people.goal >= len(self.site.exits))

    def drop_injured(self) -> None:
        """They stay where they fell, but hold up no counter."""
        for person in np.flatnonzero(
            (self.people.state == INJURED) & (self.errands.spot != NO_SPOT)
        ).tolist():
            if self.trips[person].draws.step.serve:
                self.desks[self.trips[person].counter].cut_short += 1
                self._withdraw(person, served=False)
            self._head_out(person)
            self.people.pace[person] = 0.0

    def reachable(self, person: int, spots: Ints) -> Ints:
        trip, people = self.trips[person], self.people
        if trip.region is None:
            trip.region = region_of(self.ways, people.body[person], people.x[person], people.y[person])
        return spots[self.regions[people.body[person], spots] == trip.region]

    def exits_among(self, person: int, names: tuple[str, ...]) -> list[int]:
        """Those that are open, allowed and within reach."""
        people, exits = self.people, self.site.exits
        fields, at = self.exit_fields[people.body[person]], np.array([[people.x[person], people.y[person]]])
        named = (exits.index(name) for name in names if name in exits)
        allowed = (way for way in named if self.usual_exits[person, way])
        return [way for way in allowed if field_at(fields[way], self.site.grid, at)[0] < np.inf]

    def _next_step(self, person: int) -> None:
        trip = self.trips[person]
        if trip.claim != NO_SPOT:
            self.claims[trip.claim] -= 1
            trip.claim = NO_SPOT
        for trip.step in range(trip.step + 1, len(trip.agenda.draws)):  # noqa: B020
            step = trip.draws.step
            begin = self._leave if step.leave else self._choose_counter if step.serve else self._choose_spot
            if trip.draws.takes[trip.member]:
                self.people.goal[person] = self.goals.setdefault(step.places, len(self.goals)) + len(
                    self.site.exits
                )
                if not (why := begin(person)):
                    return
                self._skip(trip, why)
        self._head_out(person)

    def _skip(self, trip: Trip, why: str) -> None:
        self.skipped[Skip(trip.agenda.name, why, " or ".join(trip.draws.step.places))] += 1

    def _send(self, people: int | list[int], spots: int | Ints, reach: float, announces: bool) -> None:
        e = self.errands
        e.spot[people], e.reach[people], e.announces[people] = spots, reach, announces
        e.rest[people], e.aim_x[people], e.next_review[people] = -1.0, np.nan, 0.0
        e.nearest[people], e.since[people] = np.inf, self.now

    def _go(self, person: int, spot: int, reach: float, then: Callable[[int], None]) -> None:
        self._send(person, spot, reach, announces=True)
        self.errands.until[person], self.trips[person].then = np.inf, partial(self._arrive, then)

    def _arrive(self, then: Callable[[int], None], person: int) -> None:
        if self.errands.rest[person] >= 0:
            then(person)
        elif self.now - self.errands.since[person] > errands.HOPELESS:
            trip = self.trips[person]
            self._skip(trip, BLOCKED)
            if trip.draws.step.serve:
                self._quit_counter(person, served=False)
            else:
                self._next_step(person)

    def _wait(self, person: int, until: float, then: Callable[[int], None]) -> None:
        self.errands.announces[person], self.errands.until[person] = False, until
        self.trips[person].then = then

    def _head_out(self, person: int) -> None:
        self.errands.spot[person], self.errands.until[person] = NO_SPOT, np.inf
        self.people.goal[person] = UNDECIDED

    def _leave(self, person: int) -> str | None:
        if not (ways_out := self.exits_among(person, self.trips[person].draws.step.places)):
            return UNREACHABLE
        self.allowed[person] = False
        self.allowed[person, ways_out] = True
        self._head_out(person)
        return None

    def _choose_spot(self, person: int) -> str | None:
        trip = self.trips[person]
        step = trip.draws.step
        every = (self.spots.seats if step.sit else self.spots.standing)[step.places[0]]
        if not len(spots := self.reachable(person, every)):
            return NO_SEAT if step.sit and not len(every) else UNREACHABLE
        claims = self.claims[spots]
        if step.sit and claims.all():
            return NO_SEAT
        # When an area is full, visitors crowd round the spots that are shared least.
        free = spots[claims == claims.min()]
        if (beside := trip.shared.get((trip.step, "spot"))) is None:
            trip.claim = trip.shared[trip.step, "spot"] = int(
                free[int(trip.draws.pick[trip.member] * len(free))]
            )
        else:
            trip.claim = int(
                free[np.square(self.spots.xy[free] - self.spots.xy[beside]).sum(axis=1).argmin()]
            )
        self.claims[trip.claim] += 1
        self._go(person, trip.claim, AT_SPOT if trip.draws.stay[trip.member] else IN_PASSING, self._stay)
        return None

    def _stay(self, person: int) -> None:
        """A group's stay runs from when its first member gets there, so that it moves on together."""
        trip = self.trips[person]
        until = trip.shared.setdefault((trip.step, "until"), self.now + trip.draws.stay[trip.member])
        self._wait(person, until, self._next_step)

    def _choose_counter(self, person: int) -> str | None:
        trip, people = self.trips[person], self.people
        names = [n for n in trip.draws.step.places if len(self.reachable(person, self.spots.stations[n]))]
        if not names:
            return UNREACHABLE

        def walk_and_wait(name: str) -> float:
            desk = self.desks[name]
            desk.opened = min(desk.opened, self.now)
            walk = find_way(
                self.ways, people.body[person], int(desk.line[0]), people.x[person], people.y[person], False
            )
            return walk[0] / people.speed[person] + desk.expected_wait(len(desk.coming))

        if trip.shared.get((trip.step, "counter")) not in names:
            trip.shared[trip.step, "counter"] = min(names, key=walk_and_wait)
        trip.counter = trip.shared[trip.step, "counter"]
        desk = self.desks[trip.counter]
        desk.coming[person] = None
        self._go(person, desk.tail, AT_TAIL, self._join)
        return None

    def _join(self, person: int) -> None:
        trip = self.trips[person]
        desk, patience = self.desks[trip.counter], trip.agenda.patience[trip.member]
        if desk.expected_wait() > patience:
            desk.balked += 1
            self._quit_counter(person, served=False)
            return
        del desk.coming[person]
        self._send(person, desk.tail, AT_SPOT, announces=False)
        desk.queue[person] = self.now
        self._wait(person, self.now + patience, self._give_up)
        self._move_up(desk, shifted=False)

    def _move_up(self, desk: Desk, shifted: bool) -> None:
        while desk.idle and desk.queue:
            self._go(*desk.call(self.now), AT_SPOT, self._be_served)
            shifted = True
        desk.max_queue = max(desk.max_queue, len(desk.queue))
        if shifted and desk.queue:
            places = desk.line.take(np.arange(len(desk.queue)), mode="clip")
            self._send(list(desk.queue), places, AT_SPOT, announces=False)
        # Whoever has just reached the old tail is about to join, and must not lose their turn.
        tail, e = desk.tail, self.errands
        if walking := [person for person in desk.coming if e.rest[person] < 0 and e.spot[person] != tail]:
            self._send(walking, tail, AT_TAIL, announces=True)

    def _be_served(self, person: int) -> None:
        trip = self.trips[person]
        until = self.now + trip.draws.service[trip.counter][trip.member]
        self._wait(person, until, partial(self._quit_counter, served=True))

    def _give_up(self, person: int) -> None:
        self.desks[self.trips[person].counter].gave_up += 1
        self._quit_counter(person, served=False)

    def _quit_counter(self, person: int, served: bool) -> None:
        self._withdraw(person, served)
        self._next_step(person)

    def _withdraw(self, person: int, served: bool) -> None:
        trip = self.trips[person]
        desk = self.desks[trip.counter]
        desk.coming.pop(person, None)
        if queued := person in desk.queue:
            desk.leave_queue(person, self.now)
        if person in desk.called:
            desk.release(person, self.now, served)
        for name in trip.draws.step.places:
            self.desks[name].closed = self.now
        self._move_up(desk, shifted=queued)
