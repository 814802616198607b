"""Confined Python: one-shot runs of candidate programs, and a stateful REPL."""

from arcsearch.sandbox.pool import Sandbox
from arcsearch.sandbox.records import Convention, Failure, Limits, Run, SandboxError
from arcsearch.sandbox.session import AGENT_LIBRARIES, SESSION_LIMITS, Cell, Session, importable_libraries
from arcsearch.sandbox.support import Confinement, confinement

__all__ = [
    "AGENT_LIBRARIES",
    "SESSION_LIMITS",
    "Cell",
    "Confinement",
    "Convention",
    "Failure",
    "Limits",
    "Run",
    "Sandbox",
    "SandboxError",
    "Session",
    "confinement",
    "importable_libraries",
]
