"""The parts of the search that can be switched off, for ablation."""

MECHANISMS = {
    "conjunctions": "rules whose mask is the meet of two or three",
    "deep-masks": "masks two operations deep",
    "layers": "painting from shifted, flipped and cast copies of the input",
    "object-masks": "masks of objects chosen by a predicate",
    "marks": "painting a region of each object in a color computed from it",
    "moves": "moving, copying and mirroring objects by computed vectors",
    "slides": "moving objects until they are blocked",
    "stamps": "copying an object or a learned picture onto others",
    "completion": "completing by symmetry and period",
    "templates": "completing fragments from whole objects",
    "selection": "cropping to an object chosen by a predicate",
    "summaries": "outputs that lay out, sort or count the objects",
    "inverses": "undoing a scale or a tiling of the outputs",
    "parts": "solving per panel or per object, and on a ruled grid's cells",
    "facing": "turning every example to face the same way",
    "habits": "doubting a prediction that is unlike all the training outputs",
    "keys": "legends, and small pictures spread over the grid",
    "tallies": "outputs that show a count or a class",
    "stages": "solving what a near miss leaves, as a second stage",
}
