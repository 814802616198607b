import random

import pytest

from arcsearch.grammar import tree as t
from arcsearch.grammar.errors import LimitError
from arcsearch.grammar.parser import comments, parse
from arcsearch.grammar.printer import WIDTH, format_source, show, show_program

INFIX = "or and == != < <= > >= in | ^ & + - * / % [] (,)".split()  # noqa: SIM905
NAMES = ("a", "input", "order", "nothing", "letter", "a_rather_long_name_for_a_value", "_x1")
PATTERNS = (("x", "y"), ("x", "_", "_"), (("x", "y"), "z"), ("w", ("x", ("y", "z"))))
INT = t.TypeName("Int", ())
PAIR = t.TypeName("(,)", (INT, t.TypeName("List", (t.TypeName("(,)", (INT, INT, INT)),))))


def random_tree(chance, depth):
    def one():
        return random_tree(chance, depth - 1)

    def some(make, least=0):
        return tuple(make() for _ in range(chance.randint(least, 3)))

    def call():
        return t.Call(chance.choice(NAMES), some(lambda: t.Argument(chance.choice([None, None, "by"]), one())))

    if depth <= 0:
        return chance.choice(
            [t.Name(chance.choice(NAMES)), t.Number(chance.randrange(99)), t.Hole(), t.Picture(("1.",))]
        )
    return chance.choice(
        [
            call,
            one,
            lambda: t.Pipe(one(), some(call, 1)),
            lambda: t.Operation(chance.choice(INFIX), (one(), one())),
            lambda: t.Operation(chance.choice(INFIX), (one(), one())),
            lambda: t.Operation(chance.choice(["-", "~", "not"]), (one(),)),
            lambda: t.Items(some(one)),
            lambda: t.Table((one(), one()), (one(), one())),
            lambda: t.Lambda(chance.choice([("x",), *PATTERNS]), one()),
            lambda: t.Operation("(,)", some(one, 2)),
            lambda: t.If(one(), one(), one()),
            lambda: random_program(chance, depth - 1, least=1),
        ]
    )()


def random_program(chance, depth, least=0):
    typed = (t.Parameter("p", t.TypeName("Table", (t.TypeName("Int", ()), t.TypeName("Color", ())))),)
    definitions = [
        chance.choice(
            [
                t.Let(chance.choice(NAMES), chance.choice([(), (), typed, (t.Parameter("p", PAIR),)]), value),
                t.Let(chance.choice(NAMES), (), value, chance.choice([None, INT, PAIR])),
                t.Let("", (), value, parts=chance.choice(PATTERNS)),
            ]
        )
        for value in [random_tree(chance, depth) for _ in range(chance.randint(least, 2))]
    ]
    return t.Block(tuple(definitions), random_tree(chance, depth))


@pytest.mark.parametrize("seed", range(10))
def test_parse_of_print_is_the_identity(seed):
    chance = random.Random(seed)
    for _ in range(20):
        program = random_program(chance, chance.randint(1, 4))
        assert parse(show_program(program)) == program
        assert parse(show(program.result)).result == program.result


@pytest.mark.parametrize("seed", range(10))
def test_formatting_is_idempotent_and_keeps_every_comment_in_order(seed):
    chance = random.Random(seed)
    for _ in range(15):
        program = random_program(chance, chance.randint(1, 3))
        lines = show_program(program).replace(", ", ",\n" if chance.random() < 0.3 else ", ").split("\n")
        source = "".join(
            chance.choice(["", "", "\n", f"  # above {n}\n"]) + line + chance.choice(["", f" # beside {n} #("]) + "\n"
            for n, line in enumerate(lines)
        ).replace("\n", chance.choice(["\n", "\r\n"]))
        formatted = format_source(source)
        assert parse(formatted) == program
        assert [each.text for each in comments(formatted)] == [each.text for each in comments(source)]
        assert format_source(formatted) == formatted


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("input|>flip(horizontal)|>squeeze", "input |> flip(horizontal) |> squeeze()\n"),
        ("let a=(1+2)*(3);let b=1+(2*3);a", "let a = (1 + 2) * 3\nlet b = 1 + 2 * 3\na\n"),
        ("let a = 1; -a", "let a = 1\n(-a)\n"),
        ("#rule\ninput#first\n|>f()#second", "#rule\ninput  #first\n  |> f()  #second\n"),
        ("# a\rb\ninput", "# a\rb\ninput\n"),
    ],
)
def test_the_standard_layout(source, expected):
    assert format_source(source) == expected


def test_a_long_pipeline_gets_a_line_for_each_stage():
    lines = format_source("input" + " |> paint(cells(red), blue)" * 6).splitlines()
    assert lines == ["input", *["  |> paint(cells(red), blue)"] * 6]
    assert max(map(len, format_source(f"f({', '.join(['g(input, red)'] * 30)})").splitlines())) <= WIDTH


def test_formatting_never_gives_a_program_too_large_to_read_back():
    with pytest.raises(LimitError, match="formatted"):
        format_source("[" * 30 + "1," * 1600 + "]" * 30)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("a & b | c & d", "(a & b) | (c & d)"),
        ("a - b | c", "(a - b) | c"),
        ("a & b - c", "a & (b - c)"),
        ("a ^ b | c", "(a ^ b) | c"),
        ("a and b or c", "(a and b) or c"),
        ("a | b | ~c", "a | b | ~c"),
        ("a - b + c * d < e and f", "a - b + c * d < e and f"),
    ],
)
def test_brackets_operators_whose_order_a_reader_could_doubt(source, shown):
    assert format_source(source) == shown + "\n"


def test_a_commented_pipeline_that_opens_with_a_minus_stays_apart_from_the_definition_above():
    source = "let n = (-2, -2);\n-n  # the size\n  |> blank(red)\n"
    assert format_source(source) == "let n = (-2, -2)\n(-n)  # the size\n  |> blank(red)\n"
    assert parse(format_source(source)) == parse(source)
