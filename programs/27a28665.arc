# Name the figure's shape by a color.
let names = {
  shape("11./1.1/.1."): blue,
  shape("1.1/.1./1.1"): red,
  shape(".11/.11/1.."): green,
  shape(".1./111/.1."): magenta
}
blank((1, 1), names[shape(filled(input))])
