from pathlib import Path

import pytest

from arcsearch.core.errors import InputError
from arcsearch.dsl.reference import explain, reference_markdown, reference_text
from arcsearch.dsl.table import CONSTANTS, PRIMITIVES


def test_the_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    assert page.read_text(encoding="utf-8") == reference_markdown(), "run `make docs`"


def test_the_text_has_every_signature_within_80_columns():
    text = reference_text()
    assert max(map(len, text.splitlines())) <= 80
    unwrapped = " ".join(text.split())
    assert [
        each.signature for entries in PRIMITIVES.values() for each in entries if each.signature not in unwrapped
    ] == []


def test_every_name_is_explained():
    for name in (*PRIMITIVES, *CONSTANTS, "input", "Color"):
        assert explain(name).startswith(name)
    assert explain("paint").count("Example:") == len(PRIMITIVES["paint"])


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean `paint`"):
        explain("piant")
