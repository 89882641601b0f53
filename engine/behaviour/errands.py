"""Walking to a spot and keeping to it. The kernel steers, and reports whoever needs a decision."""

from typing import NamedTuple

import numpy as np

from engine.arithmetic import clamp, length, unit
from engine.behaviour.wayfinding import ON_TRAIL, Ways, find_way
from engine.jit import Flags, Floats, Indices, Ints, Singles, inline, tick_kernel
from engine.people import INSIDE, TICK, People
from engine.space.fields import read_field
from engine.space.grid import cell_of
from engine.space.segments import Segments, in_sight

NO_SPOT = -1
# Seconds between looks for a better way.
REVIEW = 0.5
# People slow down over their last so many seconds, so as not to overshoot.
BRAKING = 0.15
# Coming this many metres nearer is headway.
HEADWAY = 0.15
# After a second or two without it, people settle for ever more distant spots: so fast, and up to so far.
HESITATION, SETTLING, FARTHEST = 1.5, 0.2, 2.0
# After this many seconds without it, they give the step up.
HOPELESS = 120.0
# Somebody who has been nudged this many metres off their spot goes back to it.
NUDGED = 0.35


class Errands(NamedTuple):
    spot: Ints
    # How near the spot counts as there, and whether reaching it calls for a decision.
    reach: Floats
    announces: Flags
    # When they next need a decision, wherever they are.
    until: Floats
    # How far from the spot they came to rest; negative while they walk.
    rest: Floats
    aim_x: Floats
    aim_y: Floats
    next_review: Floats
    # The least that they have had to go, and when.
    nearest: Floats
    since: Floats
    # Those who need a decision now.
    due: Ints


def no_errands(count: int) -> Errands:
    reach, rest, aim_x, aim_y, next_review, nearest, since = np.zeros((7, count))
    spot, until, due = np.full(count, NO_SPOT), np.full(count, np.inf), np.zeros(count, np.int64)
    return Errands(
        spot, reach, np.zeros(count, bool), until, rest, aim_x, aim_y, next_review, nearest, since, due
    )


@tick_kernel
def steer(
    people: People,
    present: Indices,
    errands: Errands,
    ways: Ways,
    walls: Segments,
    factor: Singles,
    now: float,
) -> int:
    """Returns how many people it has listed as due."""
    count = 0
    for i in present:
        if people.state[i] != INSIDE:
            continue
        due, spot = errands.until[i] < now + TICK / 2, errands.spot[i]
        if spot != NO_SPOT:
            dx, dy = ways.spots[spot, 0] - people.x[i], ways.spots[spot, 1] - people.y[i]
            if errands.rest[i] >= 0.0 and dx * dx + dy * dy > (errands.rest[i] + NUDGED) ** 2:
                errands.rest[i], errands.nearest[i], errands.since[i] = -1.0, np.inf, now
            if errands.rest[i] < 0.0:
                _walk(people, i, errands, ways, walls, factor, now)
                due |= errands.announces[i] and (errands.rest[i] >= 0.0 or now - errands.since[i] > HOPELESS)
        if due:
            errands.due[count] = i
            count += 1
    return count


@inline
def _walk(
    people: People, i: int, errands: Errands, ways: Ways, walls: Segments, factor: Singles, now: float
) -> None:
    x, y, body, spot = people.x[i], people.y[i], people.body[i], errands.spot[i]
    spot_x, spot_y = ways.spots[spot, 0], ways.spots[spot, 1]
    distance, held = length(spot_x - x, spot_y - y), now - errands.since[i]
    enough = clamp(errands.reach[i] + SETTLING * (held - HESITATION), errands.reach[i], FARTHEST)
    if distance <= enough and in_sight(walls, x, y, spot_x, spot_y):
        errands.rest[i], people.pace[i] = distance, 0.0
        return
    if now >= errands.next_review[i] or length(errands.aim_x[i] - x, errands.aim_y[i] - y) < ON_TRAIL:
        homing = errands.aim_x[i] == errands.aim_x[i]
        to_go, errands.aim_x[i], errands.aim_y[i] = find_way(ways, body, spot, x, y, homing)
        errands.next_review[i] = now + REVIEW - TICK / 2
        people.to_go[i] = to_go
        if to_go < errands.nearest[i] - HEADWAY:
            errands.nearest[i], errands.since[i] = to_go, now
    if errands.aim_x[i] == errands.aim_x[i]:
        people.ex[i], people.ey[i] = unit(errands.aim_x[i] - x, errands.aim_y[i] - y)
    else:
        value, ex, ey = read_field(ways.fields[ways.landmark[body, spot]], ways.grid, x, y)
        # Somebody pressed against a wall, off the field, keeps their heading.
        if value < np.inf:
            people.ex[i], people.ey[i] = ex, ey
    people.pace[i] = min(people.speed[i] * factor[cell_of(ways.grid, x, y)], distance / BRAKING)
