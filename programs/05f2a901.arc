# The red figure slides until it meets the azure square.
input |> slide(object(cells(red)), figure => toward(figure, cells(azure)))
