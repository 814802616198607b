# One row for each block: red if solid, azure if holed, green if notched twice, yellow if once.
let notches(block: Object) = count(parts(block & cells(black)))
let holed(block: Object) = holes(block & cells(gray)) > 0
let meaning(block: Object) = if holed(block) then azure else [red, yellow, green][notches(block)]
join(map(split(input, (1, 3)), block => blank((1, 3), meaning(block))), vertical)
