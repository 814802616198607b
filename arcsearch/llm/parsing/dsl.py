"""The DSL program in a reply."""

import re
from textwrap import dedent

from arcsearch.dsl.program import compile_program
from arcsearch.grammar.errors import DslError
from arcsearch.llm.parsing.text import fenced_blocks

_TAGS = ("arc", "dsl")
_LOOKS_LIKE_CODE = re.compile(
    r'^[ \t]*(?:let \w+(?:\(.*\))? =|input\s*(?:$|\|>|#)|[a-z_]\w*\(|"[0-9./]+"\s*$)|\|>', re.M
)
_MOST_BARE_LINES = 60
_MOST_TRIALS = 200


def find_dsl(text: str) -> str | None:
    """The last program. One with a mistake is still the answer, so that the feedback is about what the model meant."""
    blocks = fenced_blocks(text)
    candidates = [block for block in blocks if block.tag in _TAGS] or [
        block for block in blocks if _LOOKS_LIKE_CODE.search(block.text)
    ]
    while len(candidates) > 1:
        *earlier, last = candidates
        is_quotation = any(last.text in block.text for block in earlier)
        if (last.closed and not is_quotation) or compiles(last.text):
            break
        candidates = earlier
    if not candidates:
        return _bare(text)
    *earlier, last = candidates
    in_steps = "\n".join(block.text for block in candidates)
    return in_steps if earlier and not compiles(last.text) and compiles(in_steps) else last.text


def compiles(source: str) -> bool:
    try:
        compile_program(source)
    except DslError:
        return False
    return True


def _bare(text: str) -> str | None:
    """The whole text; or the longest run of lines that checks, of those that end last; or code quoted in a line."""
    if compiles(text):
        return dedent(text).strip()
    lines = text.rstrip().split("\n")[-_MOST_BARE_LINES:]
    starts = [number for number, line in enumerate(lines) if _LOOKS_LIKE_CODE.search(line) and "`" not in line]
    firsts = [number for number in starts if number - 1 not in starts]
    spans = [(start, stop) for stop in range(len(lines), 0, -1) for start in firsts if start < stop]
    for start, stop in spans[:_MOST_TRIALS]:
        goes_on = "".join(lines[stop:]).lstrip().startswith("|>") or any(number >= stop for number in starts)
        if not goes_on and compiles(source := dedent("\n".join(lines[start:stop])).strip()):
            return source
    if starts:
        return dedent("\n".join(lines[starts[0] : starts[-1] + 1])).strip()
    quoted: list[str] = re.findall(r"`([^`\n]*[(>][^`\n]*)`", text)[-_MOST_TRIALS:]
    return next((code for code in reversed(quoted) if compiles(code)), None)
