"""`arcsearch score`."""

from collections.abc import Sequence

import msgspec

from arcsearch.bench.scoring import Score, mismatches, score
from arcsearch.cli.output import complain, warn, write, write_json
from arcsearch.cli.status import Status
from arcsearch.cli.tasks import good_tasks
from arcsearch.view.text import counted

_MOST_WARNINGS = 5


def score_submission(path: str, specs: Sequence[str], *, as_json: bool) -> Status:
    from arcsearch.bench.formats.submissions import read_submission  # `solve` imports this file for `score_lines`

    submission = read_submission(path)
    tasks, status = good_tasks(specs)
    result = score(submission.guesses, tasks)
    for error in submission.errors:
        complain(error)
    for warning in (*mismatches(submission.guesses, tasks), *submission.warnings[:_MOST_WARNINGS]):
        warn(warning)
    for count, noun, remark in (
        (len(submission.warnings) - _MOST_WARNINGS, "more attempt", "with no valid grid: counted as wrong"),
        (result.missing, "task", "not in the submission: scored zero"),
        (result.unscored, "task", "without test outputs: left out"),
        (result.extra, "id", "in the submission but not among the tasks: ignored"),
    ):
        if count > 0:
            warn(f"{counted(count, noun)} {remark}")
    if as_json:
        write_json(msgspec.structs.asdict(result))
    else:
        write(score_lines(result))
    return Status.BAD_INPUT if submission.errors else status


def score_lines(result: Score) -> str:
    scores = {"pass@2": result.pass_at_2, "pass@1": result.pass_at_1, "strict": result.strict}
    return "".join(
        f"{name}  {share:7.2%}  ({round(share * result.tasks, 2):g} of {counted(result.tasks, 'task')})\n"
        for name, share in scores.items()
    )
