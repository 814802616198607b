"""Exit statuses. Where two apply, the larger is given."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    WRONG_PROGRAM = 1
    BAD_INPUT = 2
    ENDPOINT_FAILED = 3
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141


class OutputClosed(Exception):
    """Nobody reads standard output any more, as after `| head`."""
