import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from arcsearch.core.errors import InputError
from arcsearch.view.images import Section, to_png, to_svg
from arcsearch.view.panels import INKS, Panel

PANEL = Panel("", np.array([[2, 2, 4]], np.int8))


def test_svg_is_well_formed_whatever_the_title():
    root = ElementTree.fromstring(to_svg([Section("<script>&\x00", [[PANEL]])]))
    assert root.find("{*}text").text == r"<script>&\x00"
    fills = {path.get("fill"): path.get("d") for path in root.findall(".//{*}path[@fill]")}
    assert fills == {INKS[2].rgb: "M0 0h2v1h-2z", INKS[4].rgb: "M2 0h1v1h-1z"}


def test_png_gives_each_cell_the_same_area():
    image = Image.open(io.BytesIO(to_png([Section("", [[PANEL]])])))
    areas = {"#" + bytes(color).hex(): count for count, color in image.getcolors()}
    assert areas[INKS[2].rgb] == 2 * areas[INKS[4].rgb] > 0


def test_a_huge_picture_is_refused():
    with pytest.raises(InputError, match="show fewer tasks"):
        to_png([Section("", [[Panel("", np.zeros((256, 256), np.int8))]])] * 200)
