import pytest

from arcsearch.bench.run.releases import changes_since_first_release
from arcsearch.bench.store.records import Column


@pytest.mark.parametrize(
    ("kind", "solver", "language", "words"),
    [
        ("search", "search", "dsl", ["search"]),
        ("replies", "hybrid", "dsl", ["vote"]),
        ("model", "refine-code", "dsl", ["feedback", "language"]),
        ("model", "kaar-at-once", "python", ["priors"]),
        ("model", "cot", "dsl", ["language"]),
        ("model", "cot", "python", []),
        ("model", "direct-plan", "dsl", []),
        ("replies", "cot", "dsl", []),
        ("submission", None, None, []),
    ],
)
def test_what_has_changed_since_the_first_release(kind, solver, language, words):
    changes = changes_since_first_release(Column("name", kind, solver, language))
    assert all(word in change for word, change in zip(words, changes, strict=True))
    assert changes_since_first_release(Column("name", kind, solver, language, release="0.2.0")) == []
