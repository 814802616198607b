"""The English that belongs to no one primitive: constants, joins between phrases, and names for values."""

NO_STEPS = "leave the grid as it is"
MORE_STEPS = "make further changes"
REPEATED = "{}, in several steps"
ON_BLANK = "{}, on a blank grid"
CUT_OUT = "cut out {}"
MAKE = "take {}"
BACKGROUND = "take {} as the background"
PICTURE = "a fixed {}x{} picture"
BRANCH = "{1} if {0}, or else {2}"
ANY_STEP = "apply {} to the grid"
ANY_VALUE = "the {} of {}"
ANY_TEST = "{} holds for {}"

VARIABLES = {"input": "the grid", "background": "the background color", "original": "the input", "it": "it"}
CONSTANTS = {
    "straight": "up, down, left and right",
    "diagonals": "along the diagonals",
    "around": "in all eight directions",
    "still": "nowhere",
    "clear": "transparent",
    **{f"{a}_{b}": f"{a}-{b}" for a in ("up", "down") for b in ("left", "right")},
    **{kind: f"a {kind}" for kind in ("pixel", "square", "rectangle", "cross")},
}

# A form has words for some constants, and a phrase by type for whatever is not a constant.
FORMS = {
    "color": ({}, {"": "in {}"}),
    "way": (
        {"horizontal": "left and right", "vertical": "up and down"}
        | {"diagonal": "along the diagonal", "antidiagonal": "along the antidiagonal"},
        {"Vector": "by {}", "": "{}"},
    ),
    "axis": (
        {"horizontal": "left to right", "vertical": "top to bottom", "central": "about the center"}
        | {"diagonal": "about the diagonal", "antidiagonal": "about the antidiagonal"},
        {"": "along {}"},
    ),
    "pattern": (
        {"symmetry": "to be symmetric", "rotation": "to look the same when turned", "period": "by repeating it"}
        | {"outline": "to a full outline", "solid": "to a solid shape", "central": "to be symmetric about its center"}
        | {"horizontal": "to be symmetric left to right", "vertical": "to be symmetric top to bottom"}
        | {"diagonal": "to be diagonally symmetric", "antidiagonal": "to be diagonally symmetric"},
        {"": "by {}"},
    ),
    "kinds": (
        {kind: f"{kind}s" for kind in ("pixel", "square", "rectangle")}
        | {f"{way}_line": f"{way} lines" for way in ("horizontal", "vertical", "diagonal")}
        | {"cross": "crosses", "irregular": "irregular objects"},
        {"": "objects of {}"},
    ),
}

# For a value that would take too long to tell.
VAGUE = {
    "Grid": "a derived picture",
    "Mask": "certain cells",
    "Object": "one object",
    "List[Object]": "some objects",
    "List[Color]": "certain colors",
    "List[Grid]": "several pictures",
    "List[Direction]": "in certain directions",
    "List[Vector]": "in certain directions",
    "List": "certain items",
    "Color": "a derived color",
    "Int": "a derived number",
    "Bool": "a condition holds",
    "Vector": "a derived amount",
    "Direction": "in a derived direction",
    "Table": "a table",
    "": "a derived value",
}

# Regular expressions that mend the joins between phrases, and that change a phrase's form.
SMOOTHER = {
    r"\bthe ((?:main |(?:widened )?bounding |top |bottom |left |right )?\w+) of it\b": r"its \1",
    r"\bfrom it (to|toward)\b": r"\1",
    r"\bbetween it\b(?! and)": "between its cells",
    r"\b(part|some) of (part|some)( of)?\b": r"\2\3",
    r" of (the input|the earlier grid)(?=.* (of|in) \1)": "",
    r"s where it is\b": "s that are",
    r"s where it (touch|reach)es\b": r"s that \1",
    r"\bwhere it (is|touches|reaches)\b": r"that \1",
    r"\bthe opposite of toward\b": "away from",
    r"\bwhere its\b": "whose",
}
AS_MEASURE = {r"^(its|the|a) ": "", r" (in|of) it$": ""}
AS_BARE = {r"^the ": "", r"^some (of the )?": "chosen "}
AS_SINGULAR = {r" that are ": " that is ", r" that (touch|reach) ": r" that \1es ", r" that have ": " that has "}

_NOUNS = "object figure region panel block quarter row column color cell part group pixel square rectangle line item"
PLURALS = {f"{noun}s": noun for noun in _NOUNS.split()} | {
    "halves": "half",
    "thirds": "third",
    "copies": "copy",
    "crosses": "cross",
}

# A value is named by its words if they are few and plain. Otherwise by its primitive, with its type for `{}`.
ARTICLES = frozenset({"the", "a"})
NOT_IN_NAMES = {"and", "or", "it", "its", "is", "to", "by", "for", "but", "that", "except", "minus", "plus", "times"}
NOT_IN_NAMES |= {"some", "one", "part", "grid"}
BUILT_IN_NAMES = {"input": "original", "background": "old_background"}
TYPE_NAMES = {
    "Grid": "picture",
    "Mask": "cells",
    "Object": "object",
    "List[Object]": "objects",
    "List[Color]": "colors",
    "List[Grid]": "pictures",
    "List[Mask]": "regions",
    "List[Direction]": "directions",
    "List[Vector]": "places",
    "Int": "number",
    "Bool": "condition",
    "Vector": "offset",
}
_NAMES = """
filter=chosen_{} find=chosen_{} []=chosen_{} most=best_{} least=best_{} largest=best_{} smallest=best_{}
commonest=commonest_{} rarest=rarest_{} nearest=nearest_{} distinct=distinct_{} sort=sorted_{} map=changed_{}
&=overlap |=combined_{} ^=difference -=remaining_{} ~=other_{} +=combined_{} *=scaled_{} /=divided_{} %=remainder
(,)=extent color=chosen_color object=figure split=blocks ray=rays extend=rays shift=shifted_{} box=bounding_box
cells=color_cells filled=colored_cells near=nearby_cells between=connecting_lines enclosed=enclosed_cells
fits=blocks same=matching_cells where=pattern_cells everywhere=all_cells blank=canvas only=layer overlay=stacked
paint=painted mark=painted recolor=recolored erase=erased crop=cropped flip=mirrored rotate=turned scale=enlarged
pad=framed tile=tiled resize=resized mosaic=assembled join=joined repair=repaired summarize=summary
product=fractal complete=completed imitate=completed squeeze=squeezed compact=compacted toward=heading zip=pairs
plug=plugged assemble=assembled
"""
NAMES = dict(pair.split("=") for pair in _NAMES.split())
