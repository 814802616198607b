"""A confined IPython session that keeps its variables from cell to cell."""

import importlib.util
import threading
from collections.abc import Mapping

import msgspec

from arcsearch.core.closing import Closing
from arcsearch.core.documents import encodable
from arcsearch.core.extras import install_command
from arcsearch.sandbox.host.connection import Connection
from arcsearch.sandbox.host.support import require_confinement
from arcsearch.sandbox.protocol import Request, read_answer
from arcsearch.sandbox.records import MIB, Failure, Limits, SandboxError

SESSION_LIMITS = Limits(
    seconds=120, memory_bytes=4096 * MIB, output_bytes=64 * MIB, scratch_bytes=256 * MIB, kept_output_bytes=10_000
)
_STARTUP_SECONDS = 120  # at least, however short the limit on a cell

# The libraries of the `agent` extra, each with a module whose import loads its compiled parts.
AGENT_LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy.ndimage",
    "shapely": "shapely",
    "networkx": "networkx",
    "scikit-image": "skimage.measure",
    "more-itertools": "more_itertools",
    "pillow": "PIL.Image",
    "python-constraint": "constraint",
    "ortools": "ortools.sat.python.cp_model",
    "z3-solver": "z3",
}


class Cell(msgspec.Struct, frozen=True):
    output: str  # what it printed, the value of its last expression and any traceback
    failure: Failure | None = None
    cut: bool = False  # the middle of the output was left out
    restarted: bool = False  # earlier cells' variables and files are gone; those of the start-up code are back


class Session(Closing):
    """`startup` runs before the first cell, and again after each restart. Cells run one at a time."""

    def __init__(self, startup: str = "", limits: Limits = SESSION_LIMITS, *, unconfined: bool = False) -> None:
        self.confinement = require_confinement(unconfined=unconfined)
        if importlib.util.find_spec("IPython") is None:
            raise SandboxError(f"the Python session needs the extra `agent`; run: {install_command('agent')}")
        self.limits = limits
        self._startup = startup
        self._turn, self._opening = threading.Lock(), threading.Lock()
        self._connection: Connection | None = None
        self._has_state = self._closed = False

    def run(self, code: str) -> Cell:
        """An exception leaves the session as it is. A timeout or a crash restarts it."""
        with self._turn:
            connection, fresh = self._connect()
            lost = fresh and self._has_state
            if fresh or not self._has_state:
                self._start(connection)
            cell = self._execute(connection, code, self.limits.seconds)
            self._has_state = not cell.restarted
            return msgspec.structs.replace(cell, restarted=cell.restarted or lost)

    def close(self) -> None:
        """End the session, from any thread. A cell that is under way raises SandboxError."""
        with self._opening:
            self._closed = True
            if self._connection:
                self._connection.close()

    def _require_open(self) -> None:
        if self._closed:
            raise SandboxError("the session is closed")

    def _connect(self) -> tuple[Connection, bool]:
        with self._opening:
            self._require_open()
            if self._connection and self._connection.alive:
                return self._connection, False
            if self._connection:
                self._connection.close()
            self._connection = Connection("repl", self.limits, self.confinement)
            return self._connection, True

    def _start(self, connection: Connection) -> None:
        if failure := self._execute(connection, self._startup, max(self.limits.seconds, _STARTUP_SECONDS)).failure:
            connection.close()
            raise SandboxError(f"the session's start-up code failed: {failure}")

    def _execute(self, connection: Connection, code: str, seconds: float) -> Cell:
        reply = connection.ask(Request(msgspec.json.encode(encodable(code)).decode(), 1, seconds))
        self._require_open()
        failure = reply.failure or read_answer(reply.messages[0]).failure
        return Cell(reply.printed, failure, reply.cut, restarted=reply.failure is not None)


def importable_libraries(libraries: Mapping[str, str] = AGENT_LIBRARIES, *, unconfined: bool = False) -> list[str]:
    """The names whose module imports inside a session. It takes seconds, so ask once for a whole run."""
    with Session(unconfined=unconfined) as session:
        return [name for name, module in libraries.items() if session.run(f"import {module}").failure is None]
