"""What a checked term depends on, so that the parts that no hole reaches are computed once."""

from collections.abc import Iterator

from arcsearch.dsl import terms
from arcsearch.dsl.terms import Term

HOLE = "?"


def subterms(term: Term) -> tuple[Term, ...]:
    match term:
        case terms.Apply() | terms.Invoke():
            return term.arguments
        case terms.Convert() | terms.Always():
            return (term.value,)
        case terms.Function():
            return (term.body,)
        case terms.Collect():
            return *(term.keys or ()), *term.items
        case terms.Branch():
            return term.condition, term.then, term.otherwise
        case terms.Bind():
            return *(value for _, value in term.definitions), term.result
    return ()


def walk(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        yield (current := pending.pop())
        pending.extend(reversed(subterms(current)))


def free_names(term: Term) -> set[str]:
    """The variables and helpers that the term takes from its scope, and `HOLE` if it has a hole."""
    match term:
        case terms.Variable():
            return {term.name}
        case terms.Blank():
            return {HOLE}
        case terms.Function():
            return free_names(term.body) - set(term.parameters)
        case terms.Bind():
            names = free_names(term.result)
            for name, value in reversed(term.definitions):
                names = (names - {name}) | free_names(value)
            return names
    names = {term.helper} if isinstance(term, terms.Invoke) else {"input"} if isinstance(term, terms.Convert) else set()
    for each in subterms(term):
        names |= free_names(each)
    return names


def fixed_terms(term: Term, fixed_names: frozenset[str]) -> Iterator[Term]:
    """The largest parts that have one value for each input grid, whatever fills the holes."""
    if isinstance(term, terms.Apply | terms.Invoke | terms.Convert | terms.Bind) and free_names(term) <= fixed_names:
        yield term
    elif isinstance(term, terms.Bind):
        for name, value in term.definitions:
            yield from fixed_terms(value, fixed_names)
            fixed_names = fixed_names | {name} if free_names(value) <= fixed_names else fixed_names - {name}
        yield from fixed_terms(term.result, fixed_names)
    else:
        hidden = term.parameters if isinstance(term, terms.Function) else ()
        for each in subterms(term):
            yield from fixed_terms(each, fixed_names.difference(hidden))
