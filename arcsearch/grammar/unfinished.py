"""Programs that are still being typed."""

from contextlib import suppress

from lark import Token, UnexpectedInput
from lark.parsers.lalr_interactive_parser import InteractiveParser

from arcsearch.core.limits import MAX_NESTING
from arcsearch.grammar.parser import as_typed, lark_parser

# By preference, and named as in the grammar.
_ENDINGS = {"RPAR": ")", "RSQB": "]", "RBRACE": "}", "THEN": "then", "ELSE": "else", "QMARK": "?", "COLON": ":"}


def next_tokens(beginning: str) -> set[str]:
    """The grammar's names for what may follow. There are none if no program begins so."""
    parser = _after(beginning)
    return set(parser.accepts()) if parser else set()


def finished(beginning: str) -> str | None:
    """A whole program that begins so: brackets are closed, and each missing value is a hole."""
    parser, added = _after(beginning), [beginning]
    while parser and len(added) < 5 * MAX_NESTING:
        accepted = parser.accepts()
        if "$END" in accepted:
            return "\n".join(added)
        if (name := next((each for each in _ENDINGS if each in accepted), None)) is None:
            break
        parser.feed_token(Token(name, _ENDINGS[name]))
        added.append(_ENDINGS[name])
    return None


def _after(beginning: str) -> InteractiveParser | None:
    parser = lark_parser().parse_interactive(as_typed(beginning))
    with suppress(UnexpectedInput):
        parser.exhaust_lexer()
        return parser
    return None
