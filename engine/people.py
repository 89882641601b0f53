"""Everybody in a run, as one array for each field."""

from typing import NamedTuple

from engine.jit import Floats, Indices, Ints, tick_kernel

# Seconds between decisions. A model that needs finer steps takes them within a tick.
TICK = 0.1

# Somebody who is LEAVING is already out, but their body still stands in the way of those behind.
NOT_ARRIVED, INSIDE, LEAVING, GONE, STRANDED, INJURED = range(6)

# Goals from 0 are the site's exits, and any beyond those are errands. The undecided are given an exit.
UNDECIDED = -1


class People(NamedTuple):
    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    radius: Floats
    # Their free walking speed, and the time at which they first move.
    speed: Floats
    start_time: Floats
    state: Ints
    # Indices: into the sorted names of the populations, the body sizes and the destinations.
    population: Ints
    body: Ints
    goal: Ints
    # What behaviour asks of locomotion in this tick: a direction and a speed.
    ex: Floats
    ey: Floats
    pace: Floats
    # Metres to their goal along the route.
    to_go: Floats
    # Infinite until they are out.
    out_time: Floats


@tick_kernel
def call_roll(state: Ints, present: Indices) -> tuple[int, bool]:
    """Lists those whose bodies are on the floor. Returns their number, and whether nobody can still leave."""
    count, settled = 0, True
    for i in range(len(state)):
        present[count] = i
        count += (state[i] != GONE) & (state[i] != NOT_ARRIVED)
        settled &= state[i] > LEAVING
    return count, settled
