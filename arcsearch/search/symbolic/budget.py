"""The search's clock and switches."""

import time


class OutOfTime(Exception):
    pass


class Budget:
    def __init__(self, seconds: float, without: frozenset[str] = frozenset()) -> None:
        self.start = time.process_time()
        self.deadline = self.start + seconds
        self.without = without
        self._next_look = 0.0
        self.candidates = 0  # masks, conjunctions and object rules tested against the outputs

    def check(self) -> None:
        # Reading the CPU clock is a system call, and it cannot run out before the cheap wall clock does.
        if time.perf_counter() > self._next_look:
            left = self.deadline - time.process_time()
            if left < 0:
                raise OutOfTime
            self._next_look = time.perf_counter() + left

    def allows(self, mechanism: str) -> bool:
        return mechanism not in self.without

    @property
    def used(self) -> float:
        return time.process_time() - self.start
