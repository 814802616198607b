from arcsearch.bench.training.fragments import mined
from arcsearch.dsl.expressions.lowering import lowered
from arcsearch.dsl.program import compile_program


def schemas(*sources):
    found = mined(lowered(compile_program(each).term, {}) for each in sources)
    return {name: texts for name, texts in found.items() if texts}


def test_what_three_programs_share_becomes_a_schema_with_holes_where_they_differ():
    found = schemas(
        "input |> paint(corners(ray(cells(red), up)), blue)",
        "let rays = ray(filled(input), left)\ninput |> erase(corners(rays))",
        "let ends(mask: Mask) = corners(ray(mask, down))\ninput |> select(ends(cells(gray)))",
    )
    assert "corners(ray(?atom@8, ?direction@8))" in found["Mask"]


def test_a_function_of_an_object_is_mined_whatever_its_parameter_is_called():
    sources = [f"input |> mark(objects(input), {name} => halo(middle({name})))" for name in ("o", "dot", "each")]
    assert "halo(middle(o))" in schemas(*sources)["Mask of an object"]


def test_what_one_program_repeats_is_no_schema():
    assert schemas("input |> paint(halo(box(cells(red))) | halo(box(cells(blue))) | halo(box(cells(gray))), red)") == {}
