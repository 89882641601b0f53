"""A quicker start for the processes that are ours alone: commands and workers."""

import gc

# New objects between two looks for garbage. At Python's 700, the looks take a sixth of our imports' time.
YOUNG_OBJECTS = 100_000


def collect_seldom() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
