import json
from types import SimpleNamespace

import pytest

from arcsearch.core.extras import install_command

GIT = {"url": "https://example.org/a.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("origin", "arguments"),
    [
        (GIT, "'arcsearch[dask] @ git+https://example.org/a.git@abc'"),
        (GIT | {"url": "file:///src/a"}, "'arcsearch[dask] @ git+file://localhost/src/a@abc'"),
        ({"url": "file:///a.whl", "archive_info": {}}, "'arcsearch[dask] @ file:///a.whl'"),
        ({"url": "file:///a%20b", "dir_info": {"editable": True}}, "-e '/a b[dask]'"),
        (None, "'arcsearch[dask]'"),
    ],
)
def test_an_extra_is_installed_from_where_the_package_came(origin, arguments, monkeypatch):
    installed = SimpleNamespace(read_text=lambda _: origin and json.dumps(origin))
    monkeypatch.setattr("arcsearch.core.extras.distribution", lambda _: installed)
    assert install_command("dask") == f"pip install {arguments}"
