"""A plug-in written against release 0.2. Never edit it."""

import numpy as np

import arcsearch


@arcsearch.primitive("shadow(mask: Mask) -> Mask", "The cells that lie below a masked cell.")
def shadow(mask):
    return np.logical_or.accumulate(mask) & ~mask


@arcsearch.primitive("sunk(item: Object, by: Vector = down) -> Object", "Moved, and gray.", cost=2)
def sunk(item, by):
    if (item.area, item.height, item.width, item.patch.shape, int(item.mask.sum())) != (1, 1, 1, (1, 1), 1):
        raise arcsearch.Undefined(f"the {item.color} at {item.top}, {item.left} is no dot")
    return item.moved(by).recolored(5)


@arcsearch.solver("mirrors")
def mirrors(puzzle):
    assert [each.input.shape == each.output.shape for each in puzzle.train] == [True, True]
    yield "input |> flip(?)"
    yield lambda grid: grid[:, ::-1]
    yield [grid[::-1] for grid in puzzle.test]


@arcsearch.solver("twice")
def twice(puzzle, model):
    reply = model.ask(model.prompt)
    yield reply
    if (fault := model.feedback(reply)) and model.samples is None:
        yield model.ask([*model.prompt, {"role": "assistant", "content": reply}, {"role": "user", "content": fault}])
