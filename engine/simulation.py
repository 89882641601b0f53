"""The tick loop."""

import hashlib
import operator
from collections import Counter
from dataclasses import replace

import numpy as np

from engine.behaviour.bodies import body_sizes
from engine.behaviour.populate import populate
from engine.behaviour.programme import Programme
from engine.behaviour.progress import Progress
from engine.behaviour.routing import Routing
from engine.checks.scenario import check_exits
from engine.errors import ScenarioError
from engine.findings.table import findings_of
from engine.limits import SEED
from engine.measures.crossings import Crossings
from engine.measures.observer import Observer
from engine.measures.record import Record
from engine.measures.summary import detail_of, metrics_of
from engine.measures.trajectory import Trajectory
from engine.people import INJURED, INSIDE, NOT_ARRIVED, STRANDED, TICK, call_roll
from engine.result import Result
from engine.scenario.scenario import Scenario
from engine.space.site import compile_site

TICKS_A_SECOND = round(1 / TICK)


def simulate(scenario: Scenario, seed: int = 1, trajectory_fps: float | None = None) -> Result:
    """Run a scenario once. The same scenario and seed always give the same result."""
    run = Run(scenario, seed, trajectory_fps)
    while not run.ended:
        run.tick()
    return run.result()


class Run:
    def __init__(self, scenario: Scenario, seed: int, trajectory_fps: float | None = None) -> None:
        if not 0 <= (seed := operator.index(seed)) < SEED:
            raise ScenarioError.at(("seed",), f"is {seed}. Choose a whole number from 0 to {SEED - 1}.")
        self.scenario = scenario
        self.site = site = compile_site(scenario)
        check_exits(scenario, site)
        self.people = people = populate(scenario, site, body_sizes(scenario), seed)
        self.crossings = Crossings(site, people)
        self.routing = Routing(scenario, site, people, seed)
        self.programme = Programme(scenario, site, people, self.routing.allowed, seed)
        self.locomotion = scenario.model.start(site, people, seed)
        self.progress = Progress(people)
        self.observer = Observer(scenario, site, people)
        self.ticks, self.stalled = 0, False
        self._take_roll()
        self._follow_programme()
        self.observer.observe(self.present, 1)
        self.trajectory = None
        if trajectory_fps is not None:
            self.trajectory = Trajectory(people, site.floor.origin, trajectory_fps)
            self.trajectory.record(self.present, 0.0)

    @property
    def now(self) -> float:
        return self.ticks * TICK

    @property
    def ended(self) -> bool:
        return self.settled or self.stalled or self.now >= self.scenario.time_limit - 1e-9

    def tick(self) -> None:
        """Decide, then move, then count. While everybody is at rest, the clock jumps ahead."""
        present, now = self.present, self.now
        if itineraries := self.programme.itineraries:
            itineraries.steer(present, now)
        changes = self.routing.steer(present, now)
        changes += self.locomotion.advance(present, self.ticks) + self.crossings.record(present, now)
        self.ticks += 1
        if self.trajectory:
            self.trajectory.record(present, self.now)
        if changes:
            self._take_roll()
            if itineraries:
                itineraries.drop_injured()
        if self.ticks % TICKS_A_SECOND:
            if now + 1.5 * TICK > self.programme.due:
                self._follow_programme()
        elif not self.ended:
            self._each_second()

    def _each_second(self) -> None:
        now, programme = self.now, self.programme
        at_rest, next_start = self.progress.look(self.present, now)
        # While somebody makes headway there is neither a rest nor a stall, whatever comes next.
        busy = self.progress.latest == now and not at_rest
        next_time = np.inf if busy else min(next_start, programme.next_time(self.present, now))
        if at_rest and next_time < np.inf:
            self._rest(int(min(next_time, self.scenario.time_limit) - now - TICK))
        if self.now + TICK / 2 > programme.due:
            self._follow_programme()
        self.stalled = self.progress.stalled(self.now, waiting=next_time < np.inf)
        self.observer.observe(self.present, 1)

    def _rest(self, seconds: int) -> None:
        if seconds > 0:
            self.observer.observe(self.present, seconds)
            self.ticks += seconds * TICKS_A_SECOND
            if self.trajectory:
                self.trajectory.record(self.present, self.now)

    def _follow_programme(self) -> None:
        self.crossings.place(self.programme.update(self.present, self.now))
        self._take_roll()

    def _take_roll(self) -> None:
        present = np.empty(len(self.people.state), np.uint32)
        count, self.settled = call_roll(self.people.state, present)
        self.present = present[:count]

    def result(self) -> Result:
        people, record = self.people, self._record()
        tally = np.bincount(people.state, minlength=INJURED + 1).tolist()
        counts = {
            "total": record.total,
            "out": int(record.out.sum()),
            "inside": tally[INSIDE],
            "stranded": tally[STRANDED],
            "injured": tally[INJURED],
            "not_arrived": tally[NOT_ARRIVED],
        }
        state = (people.x, people.y, people.vx, people.vy, people.out_time, people.state)
        metrics = metrics_of(record)
        return Result(
            outcome=self._outcome(counts),
            people=counts,
            metrics=metrics | self.locomotion.metrics(),
            findings=findings_of(replace(record, metrics=metrics)),
            digest=hashlib.sha256(b"".join(array.tobytes() for array in state)).hexdigest()[:16],
            duration=round(record.end, 6),
            exit_times=np.sort(people.out_time[record.out]),
            crossings=record.crossings,
            detail=detail_of(record, metrics),
            heat_maps=self.observer.heat_maps(),
            trajectory=self.trajectory.rows() if self.trajectory else None,
        )

    def _record(self) -> Record:
        people, arrivals, itineraries = self.people, self.programme.arrivals, self.programme.itineraries
        # The last tick may run past a limit that is not a whole number of ticks. The slack is for rounding.
        end = min(self.now, self.scenario.time_limit) + 1e-9
        people.state[np.isfinite(people.out_time) & (people.out_time > end)] = INSIDE
        for door, users in arrivals.by_door.items():
            self.crossings.count(door, users, arrivals.entry_time[users])
        desks = itineraries.desks if itineraries else {}
        return Record(
            scenario=self.scenario,
            site=self.site,
            people=people,
            end=end,
            total=len(people.x) - arrivals.turned_away,
            entry_time=arrivals.entry_time,
            crossings=self.crossings.by_name(end),
            passings=self.crossings.by_person(),
            observer=self.observer,
            desks=desks,
            left_waiting={name: desk.close(end) for name, desk in desks.items()},
            skipped=itineraries.skipped if itineraries else Counter(),
        )

    def _outcome(self, counts: dict[str, int]) -> str:
        if counts["out"] == counts["total"]:
            return "cleared"
        if not counts["inside"] + counts["not_arrived"]:
            return "incomplete"
        return "stalled" if self.stalled else "timed_out"
