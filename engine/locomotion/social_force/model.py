"""The model's settings, and its part in a run."""

from typing import Annotated, Literal

import numpy as np

from engine.arithmetic import chance, unit
from engine.errors import SimulationError
from engine.jit import Floats, Indices, tick_kernel
from engine.locomotion.cells import empty_cells
from engine.locomotion.model import Locomotion, Settings
from engine.locomotion.social_force.pressure import injure, measure_pressure
from engine.locomotion.social_force.smoke import Herd, begin_search, follow_herd, grope
from engine.locomotion.social_force.state import Constants, empty_bodies, empty_pairs, empty_wall_pairs
from engine.locomotion.social_force.step import BLEW_UP, DONE, advance
from engine.locomotion.social_force.surroundings import empty_surroundings
from engine.locomotion.social_force.temper import feel_urgency, lose_patience
from engine.people import INJURED, INSIDE, TICK, People
from engine.scenario.base import Keyword
from engine.scenario.units import Length, Number, Speed, Time, within
from engine.space.site import Site
from engine.streams import stream, stream_key

# The repulsion is cut where it has fallen to 0.2% of its strength at contact: 0.5 m at the default range.
RANGES_FELT = 6.25

Force = Annotated[Number, within(0, 1e5, "N")]
# Any longer, and the cut-off would pass what the index of walls can see.
Range = Annotated[Length, within(0.02, 0.2, "m")]


class SocialForce(Settings):
    """Helbing, Farkas and Vicsek (2000), with the paper's parameters as defaults."""

    kind: Literal["social_force"] = "social_force"
    mass: Annotated[Number, within(0.5, 500, "kg")] = 80.0
    tau: Annotated[Time, within(0.05, 5, "s")] = 0.5
    repulsion: Force = 2000.0
    range: Range = 0.08
    wall_repulsion: Force | None = None
    wall_range: Range | None = None
    body_force: Annotated[Number, within(0, 1e7, "kg/s²")] = 1.2e5
    friction: Annotated[Number, within(0, 1e7, "kg/(m s)")] = 2.4e5
    dt: Annotated[Time, within(1e-4, 0.05, "s")] = 0.002
    speed_cap: Annotated[Number, within(1, 10)] | None = None
    noise: Annotated[Number, within(0, 3, "m/s per √s")] = 0.0
    steering: Keyword[Literal["field", "straight"]] = "field"
    # The extensions. Each is off at 0, so that a sweep can include "off".
    pressure: bool = False
    injury_pressure: Annotated[Number, within(0, 1e6, "N/m")] = 0.0
    impatient_speed: Annotated[Speed, within(0, 10, "m/s")] = 0.0
    urgency: Annotated[Number, within(0, 3)] = 0.0
    visibility: Annotated[Length, within(0, 100, "m")] = 0.0
    herding: Annotated[Number, within(0, 1)] = 0.0
    herding_range: Annotated[Length, within(0.5, 20, "m")] = 5.0

    def constants(self) -> Constants:
        wall_range = self.wall_range or self.range
        return Constants(
            mass=self.mass,
            tau=self.tau,
            shortest_tau=self.tau / (1 + self.urgency),
            repulsion=self.repulsion,
            range=self.range,
            wall_repulsion=self.repulsion if self.wall_repulsion is None else self.wall_repulsion,
            wall_range=wall_range,
            body_force=self.body_force,
            friction=self.friction,
            dt=self.dt,
            speed_cap=self.speed_cap or np.inf,
            cutoff=RANGES_FELT * self.range,
            wall_cutoff=RANGES_FELT * wall_range,
        )

    @property
    def follows_routes(self) -> bool:
        return self.steering == "field" and not self.visibility

    @property
    def tracks_pressure(self) -> bool:
        return self.pressure or self.injury_pressure > 0

    def metric_names(self) -> list[str]:
        return ["peak_pressure", "injured"] if self.tracks_pressure else []

    def start(self, site: Site, people: People, seed: int) -> "Pushing":
        return Pushing(self, site, people, seed)


class Pushing(Locomotion):
    def __init__(self, settings: SocialForce, site: Site, people: People, seed: int) -> None:
        self.settings, self.site, self.people = settings, site, people
        self.constants, count = settings.constants(), len(people.x)
        self.bodies, self.present = empty_bodies(count), np.zeros(0, np.uint32)
        self._make_room(8 * count + 64)
        self.noise_key = stream_key(seed, "", "noise")
        self.peak_pressure = 0.0
        self.impatience = np.zeros(count)
        if settings.visibility or settings.herding or settings.urgency:
            self.around = empty_surroundings(count)
            self.search = begin_search(count, stream(seed, "", "heading"))
            self.herd = Herd(np.zeros((count, 2)), settings.herding, settings.herding_range)

    def _make_room(self, room: int) -> None:
        self.room = room
        self.scratch = (
            empty_cells(len(self.people.x)),
            self.bodies,
            empty_pairs(room),
            empty_wall_pairs(room),
        )

    def advance(self, present: Indices, tick: int) -> int:
        self.present = present
        if not len(present):
            return 0
        self._decide(present, tick)
        self._move(present, tick)
        if not self.settings.tracks_pressure:
            return 0
        fallen, peak = injure(self.people, present, self.pressure, self.settings.injury_pressure or np.inf)
        self.peak_pressure = max(self.peak_pressure, peak)
        return fallen

    def _decide(self, present: Indices, tick: int) -> None:
        """Amend the direction and the speed that the route asks for."""
        settings, site, people = self.settings, self.site, self.people
        if settings.visibility:
            grope(people, present, site.walls, site.gates, self.search, settings.visibility)
        elif settings.steering == "straight":
            _aim_straight(people, present, site.gates.middle)
        if settings.herding:
            follow_herd(people, present, site.walls, site.gates, self.around, self.herd, self.search.found)
        if settings.impatient_speed:
            lose_patience(people, present, self.impatience, settings.impatient_speed)
        if settings.urgency:
            feel_urgency(
                people, present, site.walls, self.around, self.bodies.haste_by_person, settings.urgency
            )
        if settings.noise:
            _jostle(people, present, settings.noise, self.noise_key, tick)

    def _move(self, present: Indices, tick: int) -> None:
        site, left = self.site, TICK
        while True:
            status, left = advance(
                self.constants, self.people, present, site.walls, site.wall_planes, self.scratch, left
            )
            if status == DONE:
                return
            if status == BLEW_UP:
                why = "Use a smaller model.dt, or forces nearer the defaults."
                raise SimulationError(f"The social force model blew up at {tick * TICK:.1f} s. {why}")
            self._make_room(2 * self.room)

    @property
    def pressure(self) -> Floats:
        """By person, in N/m. It is worked out only when asked for, and asking never changes a run."""
        site, pressure = self.site, np.zeros(len(self.people.x))
        while len(self.present) and not measure_pressure(
            self.constants, self.people, self.present, site.walls, site.wall_planes, self.scratch, pressure
        ):
            self._make_room(2 * self.room)
        return pressure

    def metrics(self) -> dict[str, float | None]:
        injured = int((self.people.state == INJURED).sum())
        measured = {"peak_pressure": round(self.peak_pressure, 1), "injured": injured}
        return {name: measured[name] for name in self.settings.metric_names()}


@tick_kernel
def _aim_straight(people: People, present: Indices, middle: Floats) -> None:
    """Those on an errand keep to their route."""
    for i in present:
        if people.state[i] == INSIDE and 0 <= people.goal[i] < len(middle):
            goal = people.goal[i]
            people.ex[i], people.ey[i] = unit(middle[goal, 0] - people.x[i], middle[goal, 1] - people.y[i])


@tick_kernel
def _jostle(people: People, present: Indices, noise: float, key: int, tick: int) -> None:
    """One kick a tick, so that the noise does not depend on dt. A uniform draw has a variance of 1/12."""
    kick = noise * np.sqrt(12 * TICK)
    for i in present:
        people.vx[i] += kick * (chance(key, i, 2 * tick) - 0.5)
        people.vy[i] += kick * (chance(key, i, 2 * tick + 1) - 0.5)
