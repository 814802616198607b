import re
from pathlib import Path

import arcsearch


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, which Debian 12 lacks, Python matches those wrongly. An atomic group does the same job."""
    sources = Path(arcsearch.__file__).parent.rglob("*.py")
    assert [each.name for each in sources if re.search(r"[^\\]\)([*+?]|\{[\d,]+\})\+", each.read_text("utf-8"))] == []
