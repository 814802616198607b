from arcsearch.grammar.parser import parse
from arcsearch.grammar.unfinished import finished, next_tokens


def test_pasted_spaces_and_curly_quotes_read_as_plain_ones():
    pasted = "input\n\u00a0\u00a0|>\u202fstamp(objects(input),\u200b \u201c1.1\u201d)"
    assert parse(pasted) == parse('input |> stamp(objects(input), "1.1")')


def test_an_unfinished_program_may_have_curly_quotes_too():
    pasted = "stamp(input, objects(input), \u201c1.1\u201d"
    assert {"COMMA", "RPAR"} <= next_tokens(pasted)
    assert finished(pasted) == pasted + "\n)"
