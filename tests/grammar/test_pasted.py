from arcsearch.grammar.parser import parse


def test_pasted_spaces_and_curly_quotes_read_as_plain_ones():
    pasted = "input\n\u00a0\u00a0|>\u202fstamp(objects(input),\u200b \u201c1.1\u201d)"
    assert parse(pasted) == parse('input |> stamp(objects(input), "1.1")')
