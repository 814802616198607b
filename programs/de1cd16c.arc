# One cell in the color of the field that holds the most specks.
let specks = filter(objects(input, regions4), o => area(o) == 1)
let fields = objects(input, regions4) - specks
blank((1, 1), color(largest(fields, by: field => count(specks, speck => contains(field, speck)))))
