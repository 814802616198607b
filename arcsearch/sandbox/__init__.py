"""Confined Python: one-shot runs of candidate programs, and a stateful REPL."""

from arcsearch.sandbox.pool import Sandbox
from arcsearch.sandbox.records import Convention, Failure, Limits, Run, SandboxError
from arcsearch.sandbox.support import Confinement, confinement

__all__ = ["Confinement", "Convention", "Failure", "Limits", "Run", "Sandbox", "SandboxError", "confinement"]
