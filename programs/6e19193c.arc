# Each corner piece sends a ray out through its missing cell.
let notch(piece: Object) = box(piece) - piece
let elbow(piece: Object) = piece - halo(notch(piece), straight)
input
  |> extend(
    objects(input), piece => toward(elbow(piece), notch(piece)), color(input), start: notch
  )
