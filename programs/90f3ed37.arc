# Continue each stub to the right in blue, like the top figure laid over it where they agree most.
let figures = objects(input, connected8)
let model = figures[0]
let tries(stub: Object) = map(range(width(stub)), c => shift(model, (top(stub) - top(model), c)))
let best(stub: Object) = largest(tries(stub), by: each => area(each & stub))
input |> mark(figures - model, stub => best(stub) - box(stub), blue)
