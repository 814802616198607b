"""The type checker: from a syntax tree to a checked term, or to an error at the place of the fault."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arcsearch.core.grid import CLEAR
from arcsearch.dsl import terms, types
from arcsearch.dsl.conversions import conversion
from arcsearch.dsl.overloads import Given, Match, Mismatch, match, type_error
from arcsearch.dsl.primitive import AUTO, Parameter
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES
from arcsearch.dsl.terms import PIPED, Term, helper_key
from arcsearch.dsl.types import Bindings, Type
from arcsearch.grammar import tree
from arcsearch.grammar.errors import DslError, LimitError, did_you_mean

MAX_TYPE_DEPTH = 5
BUILT_IN = {"input": types.GRID, "background": types.COLOR}
_OTHER_NAMES = {"grey": "gray", "cyan": "azure", "teal": "azure", "brown": "maroon", "pink": "magenta"}

Scope = dict[str, Type]


class Checker:
    """Checks one program, and collects its holes."""

    def __init__(self) -> None:
        self.holes: list[terms.Blank] = []
        self._helper_parameters: dict[int, tuple[Parameter, ...]] = {}  # by the identity of the helper's type

    def check(self, node: tree.Expr, wanted: Type, scope: Scope) -> Term:
        """The expression as a value of a concrete type."""
        return self._convert(self.infer(node, scope, wanted), wanted)

    def infer(self, node: tree.Expr, scope: Scope, hint: Type | None = None) -> Term:
        """The expression with its own type. `hint` gives holes and empty lists theirs."""
        match node:
            case tree.Name():
                return self._name(node, scope)
            case tree.Number(value):
                return terms.Literal(types.INT, node, value)
            case tree.Picture(rows):
                cells = [[CLEAR if cell == "." else int(cell) for cell in row] for row in rows]
                return terms.Literal(types.GRID, node, np.array(cells, np.int8))
            case tree.Hole():
                if hint is None:
                    raise DslError("cannot tell this hole's type; put it where a known type is expected", node.span)
                self.holes.append(terms.Blank(hint, node, dict(scope)))
                return self.holes[-1]
            case tree.Call(name, arguments):
                return self._call(name, [self._given(each.name, each.value, scope) for each in arguments], node, scope)
            case tree.Operation(operator, operands):
                return self._call(operator, [self._given(None, each, scope) for each in operands], node, scope, hint)
            case tree.Pipe():
                return self._pipe(node, scope)
            case tree.Items(items):
                checked = self._alike(items, scope, hint.arguments[0] if hint and hint.name == "List" else None)
                item = checked[0].type if checked else hint.arguments[0] if hint and hint.name == "List" else None
                if item is None:
                    raise DslError("cannot tell what this empty list holds", node.span)
                return terms.Collect(_shallow(types.list_of(item), node), node, checked)
            case tree.Table():
                keys, values = self._alike(node.keys, scope, None), self._alike(node.values, scope, None)
                return terms.Collect(_shallow(Type("Table", (keys[0].type, values[0].type)), node), node, values, keys)
            case tree.If():
                condition = self.check(node.condition, types.BOOL, scope)
                then, otherwise = self._alike((node.then, node.otherwise), scope, hint)
                return terms.Branch(then.type, node, condition, then, otherwise)
            case tree.Block():
                return self._block(node, scope, hint)
            case tree.Lambda():
                advice = "pass it to a primitive, or name it with `let name(o: Object) = ...`"
                raise DslError(f"a function cannot be used here; {advice}", node.span)

    def _convert(self, term: Term, wanted: Type) -> Term:
        convert = conversion(term.type, wanted)
        if convert is None:
            raise type_error(wanted, term.type, term.node)
        return term if term.type == wanted else terms.Convert(wanted, term.node, convert, term)

    def _name(self, node: tree.Name, scope: Scope) -> Term:
        name = node.name
        if name in scope:
            return terms.Variable(scope[name], node, name)
        if name in CONSTANTS:
            return terms.Literal(CONSTANTS[name].type, node, CONSTANTS[name].value)
        if _is_function(name, scope):
            raise DslError(f"`{name}` is a function; call it as `{name}(...)`", node.span)
        hint = did_you_mean(_OTHER_NAMES.get(name, name), [*CONSTANTS, *filter(str.isidentifier, scope)])
        raise DslError(f"unknown name `{name}`{hint}", node.span)

    def _alike(self, nodes: Sequence[tree.Expr], scope: Scope, hint: Type | None) -> tuple[Term, ...]:
        """Expressions that must come to one type: the items of a list, or the branches of an `if`."""
        known = [None if _needs_context(node) else self.infer(node, scope, hint) for node in nodes]
        found = list(dict.fromkeys(term.type for term in known if term))
        options = [*found, *([hint] if hint else [])]
        if not options:
            return tuple(self.infer(node, scope) for node in nodes)
        common = next((each for each in options if all(conversion(other, each) for other in found)), options[0])
        return tuple(
            self._convert(term, common) if term else self.check(node, common, scope)
            for node, term in zip(nodes, known, strict=True)
        )

    def _block(self, node: tree.Block, scope: Scope, hint: Type | None) -> Term:
        scope = dict(scope)
        definitions = []
        for each in node.definitions:
            name = helper_key(each.name) if each.parameters else each.name
            if each.parameters:
                value = self._helper(each, scope)
            else:
                value = (
                    self.check(each.value, BUILT_IN[name], scope) if name in BUILT_IN else self.infer(each.value, scope)
                )
            scope[name] = value.type
            definitions.append((name, value))
        result = self.infer(node.result, scope, hint)
        return terms.Bind(result.type, node.result, tuple(definitions), result)

    def _helper(self, node: tree.Let, scope: Scope) -> Term:
        parameters = tuple(Parameter(each.name, _declared(each.type), None) for each in node.parameters)
        if len({each.name for each in parameters}) < len(parameters):
            raise DslError(f"`{node.name}` has two parameters of the same name", node.span)
        body = self.infer(node.value, _extended(scope, {each.name: each.type for each in parameters}, node))
        type_ = types.function(*(each.type for each in parameters), body.type)
        self._helper_parameters[id(type_)] = parameters
        return terms.Function(type_, node, tuple(each.name for each in parameters), body)

    def _pipe(self, node: tree.Pipe, scope: Scope) -> Term:
        steps = [self.infer(node.head, scope, types.GRID if isinstance(node.head, tree.Hole) else None)]
        for stage in node.stages:
            piped = Given(None, node.head if len(steps) == 1 else stage, terms.Variable(steps[-1].type, stage, PIPED))
            given = [piped, *(self._given(each.name, each.value, scope) for each in stage.arguments)]
            steps.append(self._call(stage.name, given, stage, scope))
        return terms.Bind(steps[-1].type, node, tuple((PIPED, step) for step in steps[:-1]), steps[-1])

    def _given(self, label: str | None, node: tree.Expr, scope: Scope) -> Given:
        if isinstance(node, tree.Name) and _is_function(node.name, scope):
            is_value = node.name in scope or node.name in CONSTANTS
            return Given(label, node, self._name(node, scope) if is_value else None, names_function=True)
        return Given(label, node, None if _needs_context(node) else self.infer(node, scope))

    def _call(self, name: str, given: list[Given], node: tree.Node, scope: Scope, hint: Type | None = None) -> Term:
        if helper := scope.get(helper_key(name)):
            parameters = self._helper_parameters[id(helper)]
            matched = match(name, parameters, given, node.span)
            if isinstance(matched, Mismatch):
                raise matched.error
            arguments = self._arguments(parameters, matched, node, scope)
            return terms.Invoke(helper.arguments[-1], node, helper_key(name), arguments)
        if name not in PRIMITIVES:
            known = [*filter(str.isidentifier, PRIMITIVES), *(each[:-2] for each in scope if each.endswith("()"))]
            raise DslError(f"unknown function `{name}`{did_you_mean(name, known)}", node.span)

        results = [(entry, match(name, entry.parameters, given, node.span)) for entry in PRIMITIVES[name]]
        fitting = [(entry, result) for entry, result in results if isinstance(result, Match)]
        if not fitting:
            raise _closest(name, given, [result for _, result in results if isinstance(result, Mismatch)], node)
        entry, chosen = min(fitting, key=lambda pair: (pair[1].conversions, pair[0].result != hint))
        arguments = self._arguments(entry.parameters, chosen, node, scope)
        result = _shallow(types.substitute(entry.result, chosen.bindings), node)
        if name in ("and", "or"):  # the right side may be undefined when the left one settles it
            first, second = arguments
            settled = terms.Literal(types.BOOL, node, name == "or")
            return terms.Branch(result, node, first, *((second, settled) if name == "and" else (settled, second)))
        return terms.Apply(result, node, entry, arguments)

    def _arguments(
        self, parameters: Sequence[Parameter], matched: Match, node: tree.Node, scope: Scope
    ) -> tuple[Term, ...]:
        arguments: list[Term] = []
        for parameter, given in zip(parameters, matched.arguments, strict=True):
            if given is None and parameter.default == AUTO:
                arguments.append(terms.Literal(parameter.type, node, None))
            else:
                given = given or self._default(parameter, node, scope)
                arguments.append(self._argument(given, parameter.type, matched.bindings, scope))
        return tuple(arguments)

    def _default(self, parameter: Parameter, node: tree.Node, scope: Scope) -> Given:
        text = parameter.default or ""
        if text.isdigit():
            return self._given(None, tree.Number(int(text), span=node.span), scope)
        # A program's own names must not capture a default, except the two that are meant to.
        return self._given(None, tree.Name(text, span=node.span), scope if text in BUILT_IN else {})

    def _argument(self, given: Given, wanted: Type, bindings: Bindings, scope: Scope) -> Term:
        wanted = types.substitute(wanted, bindings)
        if wanted.name in ("Fn", "Each") and isinstance(given.node, tree.Hole):
            return self.infer(given.node, scope, wanted if types.is_concrete(wanted) else None)
        if wanted.name == "Fn":
            return self._function(given.node, wanted, bindings, scope)
        if wanted.name == "Each":
            (detail,) = wanted.arguments
            if given.term is None and (given.names_function or isinstance(given.node, tree.Lambda)):
                return self._function(given.node, types.function(types.OBJECT, detail), bindings, scope)
            return terms.Always(wanted, given.node, self._argument(given, detail, bindings, scope))
        if not types.is_concrete(wanted):
            term = self.infer(given.node, scope)
            if not types.unify(wanted, term.type, bindings):
                raise type_error(wanted, term.type, given.node)
            return term
        return self._convert(given.term, wanted) if given.term else self.check(given.node, wanted, scope)

    def _function(self, node: tree.Expr, wanted: Type, bindings: Bindings, scope: Scope) -> Term:
        *parameter_types, result = wanted.arguments
        if isinstance(node, tree.Name):  # `height` stands for `x => height(x)`
            names = tuple(f"${index}" for index in range(len(parameter_types)))
            arguments = tuple(tree.Argument(None, replace(node, name=name)) for name in names)
            node = tree.Lambda(names, tree.Call(node.name, arguments, span=node.span), span=node.span)
        if not isinstance(node, tree.Lambda) or len(node.parameters) != len(parameter_types):
            raise type_error(wanted, "a function with another number of parameters", node)
        inner = _extended(scope, dict(zip(node.parameters, parameter_types, strict=True)), node)
        if types.is_concrete(result):
            body = self.check(node.body, result, inner)
        else:
            body = self.infer(node.body, inner)
            if not types.unify(result, body.type, bindings):
                raise type_error(result, body.type, node.body)
        return terms.Function(types.function(*parameter_types, body.type), node, node.parameters, body)


def _is_function(name: str, scope: Scope) -> bool:
    return name in PRIMITIVES or helper_key(name) in scope


def _needs_context(node: tree.Expr) -> bool:
    if isinstance(node, tree.Items):
        return all(map(_needs_context, node.items))
    return isinstance(node, tree.Hole | tree.Lambda)


def _extended(scope: Scope, names: Scope, node: tree.Node) -> Scope:
    for name, wanted in BUILT_IN.items():
        if names.get(name, wanted) != wanted:
            raise DslError(f"`{name}` can only name a {wanted}, not {names[name]}", node.span)
    return scope | names


def _declared(name: tree.TypeName) -> Type:
    arity = {"List": 1, "Table": 2, **dict.fromkeys(types.SIMPLE, 0)}
    if name.name not in arity:
        raise DslError(f"unknown type `{name.name}`{did_you_mean(name.name, arity)}", name.span)
    if arity[name.name] != len(name.arguments):
        raise DslError(f"`{name.name}` takes {arity[name.name]} type(s) in square brackets", name.span)
    return _shallow(Type(name.name, tuple(map(_declared, name.arguments))), name)


def _shallow(type_: Type, node: tree.Node) -> Type:
    if types.depth(type_) > MAX_TYPE_DEPTH:
        raise LimitError(f"lists and tables nest at most {MAX_TYPE_DEPTH - 1} deep", node.span)
    return type_


def _closest(name: str, given: list[Given], mismatches: list[Mismatch], node: tree.Node) -> DslError:
    if not name.isidentifier() and len(mismatches) > 1:
        found = " and ".join(str(each.term.type) if each.term else "a function" for each in given)
        takes = "; ".join(" and ".join(str(p.type) for p in entry.parameters) for entry in PRIMITIVES[name])
        return DslError(f"`{name}` expected one of ({takes}), found {found}", node.span)
    return max(mismatches, key=lambda each: each.progress).error
