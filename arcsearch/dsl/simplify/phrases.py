"""The English for each primitive.

A primitive has phrases, of which the first that suits and fits is used. `{name}` is an argument's words, and a part in
square brackets is dropped where that argument is a default. A phrase suits an overload that has all its names. One
after a pattern and ` :: ` suits only what matches the pattern, and takes its names from there. After a colon comes a
form: `bare` has no article, `one` is singular too, `each` is "each" and the singular, `steps` tells what a function
does to a grid, `measure` is a bare quantity, `silent` says nothing, and the others are in `vocabulary.FORMS`.
"""

Phrases = dict[str, tuple[str, ...]]


def _phrases(text: str) -> Phrases:
    """A line is a primitive's name, with its result type if that matters, and a phrase. Indented lines add phrases."""
    table: Phrases = {}
    name = ""
    for line in text.strip().splitlines():
        name, phrase = (name, line) if line[0] == " " else line.split(" ", 1)
        table[name] = (*table.get(name, ()), phrase.strip())
    return table


STEPS = _phrases("""
blank         blank(size(input)) :: start from a blank grid of the same size
              blank(size(input), c) :: fill the grid with {c}
              blank((1, 1), c) :: make one cell of {c}
              blank((_a, _b)) :: start from a blank {_a}x{_b} grid
              blank((_a, _b), c) :: make a {_a}x{_b} grid of {c}
              blank((1, n), c) :: make a row of {c} as long as {n}
              blank((n, 1), c) :: make a column of {c} as long as {n}
              make a new grid of {color}
picture       compute each cell of a new grid from its row and column
paint         paint(g, everywhere(), color: c) :: fill the grid with {c}
              paint(g, everywhere(), source: s) :: lay {s} over the grid
              paint(g, cells(_a), color: _b) :: paint the {_a} cells {_b}
              paint(g, m, source: input) :: restore {m}
              paint(g, m, source: spread(a, d)) :: give {m} the nearest color
              fill {where} with {color}
              fill {where} from {source}
erase         erase {where}
only          keep only {where}
recolor       recolor(g, table: {_a: _b}) :: turn {_a} into {_b}
              recolor(g, table: {_a: _b, _b: _a}) :: swap {_a} and {_b}
              recolor(g, table: {_a: _b, _c: _d}) :: turn {_a} into {_b} and {_c} into {_d}
              recolor(g, t, to: o => lookup(table, k, d)) :: recolor {t:each} by {k}
              recolor(g, t, to: o => table[k]) :: recolor {t:each} by {k}
              replace colors by a table{table:silent}
              color [the cells that are {from} in ]{targets:each} {to:color}
flip          flip(g, central) :: turn the grid half round
              mirror the grid {axis:axis}{image:silent}
              flip(g, t, axis: a, side: s, keep: true, on: m) :: add a mirror image of {t:each}[ {a:axis}][, {s:way}]
              mirror {targets:each}[ {axis:axis}][ over its side, {side:way}][, only on {on}]
rotate        turn the grid clockwise by {degrees} degrees{image:silent}
              turn {targets:each} clockwise by {degrees} degrees
scale         scale(g, size(input)) :: enlarge the grid by its own size
              scale(g, _n) :: enlarge the grid {_n} times
              enlarge the grid by {by}
shift         shift the grid {by:way}[, wrapping round{wrap:silent}]
pad           put a frame[ of {color}] round the grid
tile          tile(g, (1, _n)) :: put {_n} copies of the grid side by side
              tile(g, (_n, 1)) :: stack {_n} copies of the grid
              tile(g, (_a, _b)) :: repeat the grid {_a} times down and {_b} across
              repeat the grid down and across by {times}
wallpaper     wallpaper(g, (_a, _b), p) :: repeat the grid to fill {_a}x{_b} cells
              repeat the grid to fill a new size
product       put a copy of the grid in the place of each of {where}
join          join([a, b], horizontal) :: put {a} to the left of {b}
              join([a, b], vertical) :: put {a} above {b}
              join(t, horizontal, c) :: put {t} side by side
              join(t, vertical, c) :: stack {t} from top to bottom
              join {grids}
mosaic        mosaic([[g, flip(g, horizontal)], [flip(g, vertical), flip(g, central)]]) :: mirror {g} fourfold
              lay out several grids in rows and columns
overlay       lay {grids} on top of one another
squeeze       drop the rows or columns that repeat the one before
compact       keep only the rows or columns that hold {keep}
unit          take the block that the grid repeats
summarize     reduce {objects:each} to one cell[ of {color}]
              put together a picture from {objects}{picture:silent}
facing        with the grid turned so that down is {direction}, {change:steps}
edit_summary  treating {panels:each} as one cell, {change:steps}
ray           cast each color {directions:way}
spread        give each cell the nearest color
draw          draw(g, map(t, o => r)) :: for {t:each}, draw {r}
              draw {objects}[, only on {on}]
mark          mark(g, t, o => o, c, on: m) :: fill {t:each} with {c}[, only on {m}]
              for {targets:each}, fill {where} with {color}[, only on {on}]
move          move {targets:each}[ to {to}][ {by:way}]
slide         slide {targets:each} {direction:way} until it is blocked
copy          copy {targets:each}[ to {to}][ {by:way}][, repeatedly{times:silent}][, in {color}][, only on {on}]
stamp         stamp {picture} on {targets:each}[, only on {on}]
extend        from {targets:each}, draw rays[ of {color}] {directions:way}[, as far as {until}][, only on {on}]
resize        resize {targets:each} to {size}
              resize(g, size: (_a, _b)) :: resize the grid to {_a}x{_b}
              resize the grid to {size}
select        erase all but {targets}
crop          crop(g, t, margin: -1) :: crop to the inside of {t}
              crop to {target}[, with a margin of {margin}]
              cut {targets:each} down to {keep}
edit          within {targets:each}, {change:steps}
repair        restore {unknown} from the grid's {pattern}
              correct the cells that break the grid's {pattern}
complete      complete {targets:each} {pattern:pattern}[, in {color}]
imitate       complete {fragments} to copies of {templates}
plug          fit {pieces} into {holes}
assemble      fit {pieces} together into a rectangle
fold          change the grid once for {items:each}
backtrack     try ways to change the grid for {items:each} until one works
settle        change the grid again and again until it stays the same
[]            choose a picture by {key}
""")

NOUNS = _phrases("""
blank         a blank grid
colors        the colors[ of {object}]
              the colors of {mask}
              the colors[ of {grid}]
color         color(only(m)) :: the color of {m}
              color(everywhere()) :: the commonest color
              the color of {object}
              the color of {mask}
              the main color[ of {grid}]
only          {where}
recolor       {object} {to:color}
flip          flip(g, central) :: {g} turned half round
              {image} mirrored {axis:axis}
rotate        {image} turned by {degrees} degrees
orientations  the orientations of {image}
scale         {image} enlarged
shift         {image} shifted {by:way}
pad           {grid} in a frame
panels        the panels[ of {grid}]
split         split(g, (1, 2)) :: the halves[ of {g}]
              split(g, (2, 1)) :: the halves[ of {g}]
              split(g, (1, 3)) :: the thirds[ of {g}]
              split(g, (3, 1)) :: the thirds[ of {g}]
              split(g, (2, 2)) :: the quarters[ of {g}]
              the blocks[ of {grid}]
rows          the rows[ of {grid}]
columns       the columns[ of {grid}]
tile          {grid} tiled
unit          the repeating block[ of {grid}]
crop          the part[ of {grid}] that holds {target}
cells         the cells at {places}
              cells(background, g) :: the background cells[ of {g}]
              cells(_c, g) :: the {_c} cells[ of {g}]
              the cells of {color}[ in {grid}]
filled        the colored cells[ of {grid}]
everywhere    the whole grid
where         a pattern of cells
same          the cells where {a} agrees with {b}
              the cells that match {b}
rect          a rectangle at {at}
line          the line from {start} to {end}
box           box(m) :: the bounding box of {m}
              box(m, -1) :: the inside of the bounding box of {m}
              box(m, 1) :: the widened bounding box of {m}
              a box fitted to {mask}
              a box fitted to {object}
near          the cells next to [at least {at_least} of ]{mask}
halo          halo(m, diagonals) :: the cells diagonally next to {m}
              halo(m, straight) :: the cells beside {m}
              halo(m) :: the cells around {m}
              the cells one step {directions:way} from {mask}
border        border(everywhere()) :: the grid's edge
              border(m) :: the outline of {m}
              the edges of {mask} that face {directions:way}
interior      the inside of {mask}
corners       the corners of {mask}
tip           the cells of {mask} that lie farthest {directions:way}
middle        the middle of {mask}
enclosed      the cells enclosed by {walls}
flood         the parts of {within} that reach {seeds}
ray           the rays that run {directions:way} from {mask}[ as far as {until}]
              the rays from {mask}
              the colors of {layer} cast {directions:way}
              some rays
between       between(m, d) :: the lines between {m}
              the lines between {mask} and {other}
              some connecting lines
rings         rings around {mask}
spread        the nearest colors of {layer}
fits          the blocks of size {size} within {mask}
largest_rect  the largest rectangle of {mask}
empty         empty(a & b) :: {a} avoids {b}
              there is none of {mask}
objects       objects(g, same_color) :: the color groups[ of {g}]
              objects(g, multicolor4) :: the figures[ of {g}]
              objects(g, multicolor8) :: the figures[ of {g}]
              objects(g, regions4) :: the regions[ of {g}]
              objects(g, regions8) :: the regions[ of {g}]
              objects(g, black4) :: the black regions[ of {g}]
              objects(g, black8) :: the black regions[ of {g}]
              objects(g, middle_vertical) :: the halves[ of {g}]
              objects(g, middle_horizontal) :: the halves[ of {g}]
              objects(g, multi_lines) :: the blocks[ of {g}]
              the objects[ of {grid}]
parts         parts(cells(background), diagonal: d) :: the background regions
              parts(cells(_c), diagonal: d) :: the {_c} regions
              the parts of {mask}
pixels        {mask}
object        object(filled(input)) :: the whole figure
              {mask}
place         {picture} placed at {at}
matches       the copies of {picture}
area          area(o & filled(input)) :: the number of colored cells in {o}
              area(o & cells(_c)) :: the number of {_c} cells in {o}
              area(filled(input)) :: the number of colored cells
              the area of {mask}
              the area of {object}
height        the height of {region}
width         the width of {region}
size          the size of {region}
top           the top row of {region}
bottom        the bottom row of {region}
left          the left column of {region}
right         the right column of {region}
position      the position of {region}
center        the center of {region}
shape         the shape of {region}
kind          the kind of {region}
holes         the number of holes in {region}
symmetric     {grid} is symmetric {axis:axis}
nearest_edge  toward the edge nearest to {region}
grain         along the lines of {region}
on_edge       {region} reaches the edge
distance      the distance from {a} to {b}
touches       {a} touches {b}
contains      {a} contains {b}
identical     {a} is identical to {b}
toward        from {a} toward {b}
gap           the gap from {a} to {b}
nearest       the nearest {among:one}
              a nearby object
reflect       {object} mirrored in {across}
map           map(t, o => r) :: {r} for {t:each}
filter        filter(t, o => color(o) == _c and kind(o) == _k) :: the {_c} {_k:kinds}
              filter(t, o => kind(o) == _k and color(o) == _c) :: the {_c} {_k:kinds}
              filter(t, o => color(o) == _c) :: the {_c} {t:bare}
              filter(t, o => kind(o) == _k) :: the {_k:kinds}
              filter(t, o => color(o) != _c) :: the {t:bare} that are not {_c}
              filter(t, o => on_edge(o)) :: the {t:bare} at the edge
              filter(t, o => not on_edge(o)) :: the inner {t:bare}
              filter(t, o => count(colors(o)) > 1) :: the multicolored {t:bare}
              filter(t, o => holes(o) > 0) :: the hollow {t:bare}
              filter(t, o => symmetric(o, a)) :: the {t:bare} that are symmetric {a:axis}
              filter(t, o => touches(o, m)) :: the {t:bare} that touch {m}
              filter(t, o => area(o) == _n) :: the {t:bare} of area {_n}
              filter(t, o => a % 2 == 0) :: the {t:bare} of even {a:measure}
              filter(t, o => a % 2 != 0) :: the {t:bare} of odd {a:measure}
              the {items:bare} where {test}
              some of {items}
find          find(t, o => color(o) == _c) :: the {_c} {t:one}
              the first {items:one} where {test}
              one of {items}
flatten       the members of {lists}
count         the number of {items:bare}[ where {test}]
any           there is some {items:one} where {test}
sort          {items} in order of {by}
reverse       {items} in reverse order
take          some of {items}
range         the numbers below {count}
              the numbers from {start} to before {stop}
index         the place of {item} among {among}
most          most(t) :: the largest {t:bare}
              most(t, o => height(o)) :: the tallest {t:bare}
              most(t, o => width(o)) :: the widest {t:bare}
              most(t, o => area(o & filled(input))) :: the fullest {t:bare}
              most(t, o => holes(o)) :: the {t:bare} with most holes
              the {items:bare} with the greatest {by:measure}
              some of {items}
least         least(t) :: the smallest {t:bare}
              least(t, o => height(o)) :: the shortest {t:bare}
              least(t, o => width(o)) :: the narrowest {t:bare}
              least(t, o => area(o & filled(input))) :: the emptiest {t:bare}
              the {items:bare} with the least {by:measure}
              some of {items}
largest       largest(t) :: the largest {t:one}
              largest(t, o => height(o)) :: the tallest {t:one}
              largest(t, o => width(o)) :: the widest {t:one}
              largest(t, o => right(o)) :: the rightmost {t:one}
              largest(t, o => bottom(o)) :: the lowest {t:one}
              largest(t, o => area(o & filled(input))) :: the fullest {t:one}
              largest(t, o => holes(o)) :: the {t:one} with most holes
              largest(t, o => area(o & cells(_c))) :: the {t:one} with most {_c}
              largest(t, o => left(o)) :: the {t:one} that starts farthest right
              largest(t, o => top(o)) :: the {t:one} that starts lowest
              the {items:one} with the greatest {by:measure}
              one of {items}
smallest      smallest(t) :: the smallest {t:one}
              smallest(t, o => height(o)) :: the shortest {t:one}
              smallest(t, o => width(o)) :: the narrowest {t:one}
              smallest(t, o => left(o)) :: the leftmost {t:one}
              smallest(t, o => top(o)) :: the highest {t:one}
              smallest(t, o => area(o & filled(input))) :: the emptiest {t:one}
              smallest(t, o => right(o)) :: the {t:one} that ends farthest left
              smallest(t, o => bottom(o)) :: the {t:one} that ends highest
              the {items:one} with the least {by:measure}
              one of {items}
rank          the rank of {item} among {among}
commonest     commonest(t) :: the commonest {t:bare}
              the {items:bare} with the commonest {by:measure}
              some of {items}
rarest        rarest(t) :: the rarest {t:bare}
              the {items:bare} with the rarest {by:measure}
              some of {items}
alike         the {among:bare} that are like {item}
group         the groups of {items}
distinct      the different {items:bare}
table         a table
lookup:Color  a color chosen by {key}
lookup        the entry for {key} in a table
[]:Color      a color chosen by {key}
fold          the result of a step for {items:each}
settle        the settled form of {start}
&             m & cells(background) :: the background cells among {m}
              the overlap of {a} with {b}
              part of {a}
              part of {b}
|             {a} and {b}
^             the cells in only one of {a} and {b}
~             ~cells(_c) :: the cells that are not {_c}
              ~same(a, b) :: the cells where {a} differs from {b}
              ~same(a, b) :: the cells that differ from {b}
              everything but {a}
+:List[Object] {a} and {b}
+             {a} plus {b}
-             -nearest_edge(o) :: away from the edge nearest to {o}
              box(o) - o :: the rest of the bounding box of {o}
              filled(g) - cells(_c) :: the colored cells[ of {g}] that are not {_c}
              {a} except {b}
              -a :: the opposite of {a}
-:Int         {a} minus {b}
-:Vector      center(a) - center(b) :: the step from {b} to {a}
              {a} minus {b}
*             _n * _d :: {_n} cells {_d}
              {a} times {b}
/             {a} divided by {b}
%             {a} modulo {b}
==            a % 2 == 0 :: {a} is even
              a % 2 == 1 :: {a} is odd
              {a} is {b}
!=            a % 2 != 0 :: {a} is odd
              {a} is not {b}
<             {a} is below {b}
<=            {a} is at most {b}
>             {a} is above {b}
>=            {a} is at least {b}
in            {item} is among {among}
and           {a} and {b}
or            {a} or {b}
not           not empty(a & b) :: {a} overlaps {b}
              not symmetric(o, a) :: {o} is not symmetric {a:axis}
              not touches(a, b) :: {a} does not touch {b}
              it is false that {a}
[]            a part of {tuple}
              colors(g)[-1] :: the rarest color[ of {g}]
              colors(g)[-2] :: the second rarest color[ of {g}]
              colors(g)[1] :: the second color[ of {g}]
              g[(0, 0)] :: the top left color[ of {g}]
              g[(0, right(g))] :: the top right color[ of {g}]
              g[(bottom(g), 0)] :: the bottom left color[ of {g}]
              g[(bottom(g), right(g))] :: the bottom right color[ of {g}]
              g[center(g)] :: the center color[ of {g}]
              rarest(t, f)[0] :: the {t:one} with the rarest {f:measure}
              t[0] :: the first {t:one}
              t[1] :: the second {t:one}
              t[2] :: the third {t:one}
              t[-1] :: the last {t:one}
              the color[ of {grid}] at {at}
              the entry for {key} in a table
              one of {items}
(,)           ({row}, {column})
row           the row of {vector}
column        the column of {vector}
direction     the direction of {vector}
bands         the lines of {objects}
places        the places of {mask}
align         {object} moved to line up with {to}
waves         the waves that spread from {seeds}
path          the shortest path from {from} to {to}
layers        {objects} from back to front
all           for {items:each}, {test}
drop          the rest of {items}
remove        {items} without {item}
repeat        some copies of {item}
zip           {first} paired with {second}
enumerate     {items} with their numbers
scan          the states after {items:each}
backtrack     the first arrangement of {items} that works
walk          the walk from {start}
turn          {direction} turned by {degrees} degrees
              {vector} turned by {degrees} degrees
axis          the axis of {direction}
length        the length of {vector}
dot           how far {a} lies along {b}
abs           {number} without its sign
              {vector} without its signs
sum           the sum of {numbers}
min           the least of {numbers}
max           the greatest of {numbers}
""")
