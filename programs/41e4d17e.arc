# Draw a magenta row and column through the middle of each frame, behind the frames.
input
  |> mark(
    objects(input),
    frame => middle(frame) | ray(middle(frame), straight),
    magenta,
    on: cells(background)
  )
