"""Where noise comes from. Whoever can draw the same noise again can take it off."""

import os
from collections.abc import Callable

import numpy as np

from ppdm.core.thresholds import whole_number

_BITS = 52  # so many fit in a float, with one to spare for the half step below
_STREAM = int.from_bytes(b"noise")


def uniform_source(seed: int | None) -> Callable[[int], np.ndarray]:
    """A function that draws so many numbers, evenly from between 0 and 1 and never at an end.

    Without a seed they come from the operating system's source for keys, which nobody can replay.
    """
    random_bytes: Callable[[int], bytes] = os.urandom
    if seed is not None:
        # A stream of its own, or the noise would copy any data that was drawn under the same seed.
        random_bytes = np.random.default_rng([whole_number(seed, "seed", 0), _STREAM]).bytes

    def draw(n_numbers: int) -> np.ndarray:
        words = np.frombuffer(random_bytes(8 * n_numbers), "<u8")
        return ((words >> (64 - _BITS)) + 0.5) / 2**_BITS

    return draw
