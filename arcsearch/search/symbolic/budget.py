"""The search's clock and switches."""

import time


class OutOfTime(Exception):
    pass


class Budget:
    def __init__(self, seconds: float, without: frozenset[str] = frozenset()) -> None:
        self.start = time.process_time()
        self.deadline = self.start + seconds
        self.without = without
        self.candidates = 0  # masks, conjunctions and object rules tested against the outputs

    def check(self) -> None:
        if time.process_time() > self.deadline:
            raise OutOfTime

    def allows(self, mechanism: str) -> bool:
        return mechanism not in self.without

    @property
    def used(self) -> float:
        return time.process_time() - self.start
