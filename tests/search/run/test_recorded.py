from arcsearch.llm.messages import Message, Reply
from arcsearch.search.context import Context
from arcsearch.search.run.options import read_model_options
from arcsearch.search.run.setup import model_run
from tests.search.guided.stage import PUZZLE, code


def test_a_recording_that_ends_before_the_review_is_no_failure():
    options = read_model_options({"model": "m", "review": True})
    recorded = [[Reply(Message("assistant", code("right")))]]
    with model_run("direct-code", [PUZZLE], Context(1), options, workers=0, recorded=recorded) as run:
        assert list(run.batch.run()) == [0]
    solved = run.batch.result(0)
    assert (solved.failure, solved.answer.verified) == (None, True)
