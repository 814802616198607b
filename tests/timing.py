"""Ways to keep the machine's speed out of a test's verdict."""

import itertools
import time
from contextlib import contextmanager
from unittest.mock import patch

AMPLE = 600  # seconds, for what ends by itself: only a test that is failing waits so long

# No program fits it.
CONTRADICTION = {
    "train": [{"input": [[1, 0], [0, 0]], "output": [[n + 1, n], [n, n]]} for n in (1, 2)],
    "test": [{"input": [[0, 1], [0, 0]], "output": [[9]]}],
}


def wait_until(condition):
    deadline = time.monotonic() + AMPLE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def growing_limits(first):
    """For a limit that one thing must exceed and another stay within: try again until it is long enough."""
    return itertools.takewhile(lambda seconds: seconds < AMPLE, (first * 4**n for n in itertools.count()))


@contextmanager
def cpu_clock_counted():
    """This process's CPU clock advances only when it is read, so limits inside the code fall alike on any machine.

    The main search seldom reads it, and so must stop by itself.
    """
    reads = itertools.count()
    with patch("time.process_time", lambda: next(reads) * 1e-4):
        yield
