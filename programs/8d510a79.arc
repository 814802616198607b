# Red dots extend toward the gray line, and blue dots away from it.
let wall = cells(gray)
input
  |> extend(pixels(cells(red)), dot => toward(dot, wall), until: wall)
  |> extend(pixels(cells(blue)), dot => toward(wall, dot))
