import pytest

from arcsearch.core.machine import usable_cores
from tests.timing import cpu_clock_counted

LONGEST_FILES = ("test_browser.py", "test_manual.py", "test_mechanisms.py", "test_solver.py", "test_bank.py")


def pytest_xdist_auto_num_workers():
    """More than the cores, since many tests wait for a process or a server."""
    return usable_cores() + 2


def pytest_collection_modifyitems(items):
    """So that no worker begins a long file when the others are nearly done."""
    items.sort(key=lambda item: item.path.name not in LONGEST_FILES)


@pytest.fixture
def counted_clock():
    with cpu_clock_counted():
        yield
