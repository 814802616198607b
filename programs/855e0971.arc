# Each black dot cuts straight across its band.
let band(dot: Object) = cells(color(halo(dot)))
let across(dot: Object) = if width(band(dot)) == width(input) then [up, down] else [left, right]
input |> extend(pixels(cells(black)), across, until: dot => ~band(dot))
