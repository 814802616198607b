"""Weights in format 1: a few entries of each section, and all the schemas, that `arcsearch train` wrote in 0.2."""

import json
import os
import subprocess
import sys

from arcsearch.search.symbolic.schemas.catalogue import kinds, mined
from tests.released.pins import HERE, released


def test_the_search_runs_on_them():
    command = [sys.executable, "-m", "arcsearch", "solve", str(HERE / "inputs/one.json"), "--json", "--steps", "20000"]
    settings = os.environ | {"ARCSEARCH_WEIGHTS": str(HERE / "v0_2/weights.json")}
    found = json.loads(subprocess.run(command, env=settings, capture_output=True, check=True).stdout)
    assert (found["failure"], found["attempts"][0][0]) == (None, [[9, 0, 8]])


def test_every_schema_is_still_read():
    readers = {kind.mined: name for name, kind in kinds().items()}
    for section, texts in released("v0_2/weights.json")["schemas"].items():
        assert mined(readers[section], tuple(texts)) == tuple(texts)
