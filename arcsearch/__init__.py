"""Solve ARC tasks with readable programs, verified on the training pairs.

The names in `__all__` are the public interface. The subpackages are private.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arcsearch.api import (
        ArcsearchError,
        DslError,
        EndpointError,
        Grid,
        InputError,
        Model,
        Pair,
        Program,
        Puzzle,
        Result,
        Run,
        Score,
        Solution,
        Task,
        Trace,
        Undefined,
        Usage,
        benchmark,
        load,
        load_all,
        open_run,
        parse,
        primitive,
        prompt,
        run,
        score,
        solve,
        solve_all,
        solver,
    )

__version__ = "0.2.0"

__all__ = [
    "ArcsearchError",
    "DslError",
    "EndpointError",
    "Grid",
    "InputError",
    "Model",
    "Pair",
    "Program",
    "Puzzle",
    "Result",
    "Run",
    "Score",
    "Solution",
    "Task",
    "Trace",
    "Undefined",
    "Usage",
    "benchmark",
    "load",
    "load_all",
    "open_run",
    "parse",
    "primitive",
    "prompt",
    "run",
    "score",
    "solve",
    "solve_all",
    "solver",
]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext arcsearch` calls this."""
    from arcsearch.editor.magic import ArcMagics

    shell.register_magics(ArcMagics)


def __getattr__(name: str) -> object:
    """Import on first use, so that the command line starts without numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'arcsearch' has no attribute {name!r}")
    from arcsearch import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
