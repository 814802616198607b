# Remove the rectangle, and restore the symmetric figure that it hid.
let cover = find(objects(input), o => kind(o) in [square, rectangle])
let rest = erase(input, cover)
rest |> complete(object(filled(rest), rest), horizontal)
