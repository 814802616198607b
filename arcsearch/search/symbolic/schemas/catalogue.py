"""The schemas, read from the TOML files beside this one. `README.md` there describes their format."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from arcsearch.core.errors import InputError
from arcsearch.dsl import types
from arcsearch.dsl.expressions import expr as e
from arcsearch.dsl.expressions.expr import Expr, Hole
from arcsearch.dsl.expressions.lowering import read
from arcsearch.dsl.types import Type
from arcsearch.grammar.errors import DslError
from arcsearch.search.symbolic.budget import start_up

OBJECT, OTHER = e.variable("o", types.OBJECT), e.variable("x", types.OBJECT)
PEERS = e.make(Hole("peers"), (), types.OBJECTS)
TARGETS = e.variable("targets", types.OBJECTS)


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of expression, such as a role of a color or a region of an object. A hole is named for one."""

    type: str
    about: Literal["grid", "list", "object", "pair", "given"] = "grid"
    forms: tuple[str, ...] = ()
    when: dict[str, tuple[str, ...]] = {}  # forms that need some mechanisms to be on and some traits to hold
    each: str = ""  # a kind of list, each of which `?peers` stands for in turn
    mined: str = ""  # the schemas from the library that join it: a name in the weights
    held: Literal["values", "layers", "effects", "list", "distinct list"] = "values"
    varying: bool = False  # leave out what has one value everywhere
    open: bool = False  # at greater effort, any expression of the type will do

    @property
    def is_listed(self) -> bool:
        return self.held in ("list", "distinct list")


class Schema(NamedTuple):
    expr: Expr
    listed: tuple[Expr, ...]  # the holes that are filled one at a time
    batched: tuple[Expr, ...]  # the others, by axis
    others: int | None = None  # the listed hole whose objects `x` stands for


@cache
def kinds() -> dict[str, Kind]:
    with start_up():
        sources = sorted(Path(__file__).parent.glob("*.toml"))
        tables = {name: table for each in sources for name, table in tomllib.loads(each.read_text("utf-8")).items()}
        return msgspec.convert(tables, dict[str, Kind])


@cache
def kind_name(hole: Expr) -> str:
    """Holes of one kind that are filled independently are numbered: `?atom`, `?atom2`."""
    assert type(hole.head) is Hole
    return hole.head.name.rstrip("0123456789")


@cache
def type_of(name: str) -> Type:
    return types.read_type(kinds()[name].type)


@cache
def schema(text: str, wanted: Type | None = None) -> Schema:
    listed: list[Expr] = []
    batched: list[Expr] = []

    def hole(name: str, limit: int | None) -> Expr:
        if name == "peers":
            return PEERS
        own = name.rstrip("0123456789")
        kind = kinds()[own]
        about = {"list": (PEERS,), "object": (OBJECT,), "pair": (OBJECT, OTHER), "grid": ()}.get(kind.about)
        about = (e.variable(own, type_of(own)),) if about is None else about
        made = e.make(Hole(name, 0 if kind.is_listed else len(batched), limit), about, type_of(own))
        (listed if kind.is_listed else batched).append(made)
        return made

    with start_up():
        expr = read(text, hole, o=types.OBJECT, x=types.OBJECT, targets=types.OBJECTS)
    others = next((place for place, each in enumerate(listed) if each.type == PEERS.type), None)
    return Schema(expr if wanted is None else e.converted(expr, wanted), tuple(listed), tuple(batched), others)


@cache
def mined(name: str, texts: tuple[str, ...]) -> tuple[str, ...]:
    """A kind's schemas from the weights, checked. They may call a primitive of a plug-in that is not loaded."""
    for text in texts:
        try:
            schema(text, type_of(name))
        except (DslError, KeyError, TypeError) as error:
            raise InputError(f"the weights hold the schema `{text}`, which cannot be used here: {error}") from None
    return texts


def written(text: str, **fillings: Expr) -> Expr:
    """A sketch with its holes filled by these expressions, whose types are the holes' types."""
    pattern = _pattern(text, tuple([(name, each.type) for name, each in fillings.items()]))
    return e.filled(pattern, lambda hole: fillings.get(hole.head.name))  # type: ignore[union-attr]


@cache
def _pattern(text: str, holes: tuple[tuple[str, Type], ...]) -> Expr:
    with start_up():
        return read(text, lambda name, _: e.make(Hole(name), (), dict(holes)[name]), o=types.OBJECT)
