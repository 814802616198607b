"""The installed playground, driven in Chromium. The tests share one page, and each begins with no draft."""

import json
import re
import shutil
from itertools import combinations
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from arcsearch.cli import invoke
from arcsearch.dsl.library import library_program
from tests.browser import needs_chromium, watched_page
from tests.play.serving import playing
from tests.timing import wait_until

pytestmark = needs_chromium

PENS = "input |> paint(enclosed(cells(blue)), yellow)"
MARKUP = '<img src=x onerror="alert(1)">'
# The colors on a canvas, read from its pixels. What is veiled or tinted is -1.
READ_CANVAS = """canvas => {
  const inks = ["000000", "1e93ff", "f93c31", "4fcc30", "ffdc00", "999999", "e53aa3", "ff851b", "87d8f1", "921231"];
  const side = canvas.view.pixels, {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return canvas.view.picture.cells.map((line, row) => line.map((_, column) => {
    const at = 4 * (Math.floor((row + 0.5) * side) * canvas.width + Math.floor((column + 0.5) * side));
    return inks.indexOf([...data.slice(at, at + 3)].map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }));
}"""


class User:
    def __init__(self, page, folder):
        self.page, self.folder, self.keys = page, folder, page.keyboard
        self.verdict, self.status = page.locator(".verdict"), page.locator(".side .status")

    def visit(self, *parts):
        self.page.evaluate(
            "hash => { document.querySelector('main').replaceChildren(); location.hash = hash }",
            "#/" + "/".join(quote(part, "") for part in parts),
        )

    def open(self, name, shelf="given"):
        self.visit("task", shelf, name)
        expect(self.verdict).to_contain_text("Fits")

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    @property
    def text(self):
        return self.page.evaluate("monaco.editor.getEditors()[0].getValue()")

    def write(self, text):
        """As a paste would, and wait for the rerun."""
        before = self.page.evaluate("performance.getEntriesByName('rerun').length")
        self.page.evaluate("text => monaco.editor.getEditors()[0].setValue(text)", text)
        wait_until(lambda: self.page.evaluate("performance.getEntriesByName('rerun').length") > before)

    def put_cursor(self, before):
        place = (
            "column => { const e = monaco.editor.getEditors()[0]; e.focus(); e.setPosition({lineNumber: 1, column}) }"
        )
        self.page.evaluate(place, self.text.index(before) + 2)

    def canvas(self, label):
        return self.page.get_by_role("img", name=label, exact=True)

    def colors(self, label):
        return self.canvas(label).evaluate(READ_CANVAS)

    def point(self, label, row, column):
        canvas = self.canvas(label)
        box, side = canvas.bounding_box(), canvas.evaluate("canvas => canvas.view.pixels")
        self.page.mouse.move(box["x"] + (column + 0.5) * side, box["y"] + (row + 0.5) * side)

    def drag(self, label, start, end=None, button="left"):
        self.point(label, *start)
        self.page.mouse.down(button=button)
        self.point(label, *(end or start))
        self.page.mouse.up(button=button)

    def name_file(self, name):
        self.page.get_by_label("File name").fill(name)
        self.keys.press("Enter")

    def task(self, name):
        return json.loads((self.folder / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def browser(served):
    with watched_page() as watched:
        watched[0].goto(served.address)
        yield watched


@pytest.fixture
def user(browser, served):
    page, faults, requests = browser
    user = User(page, served.folder)
    yield user
    user.visit("gallery", "drafts")  # which waits for the last draft to be kept
    expect(page.locator(".count")).to_be_visible()
    shutil.rmtree(served.folder / ".arcsearch-drafts", ignore_errors=True)
    user.visit("learn")
    assert [each for each in faults if not re.search("status of 40[09]", each)] == []
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "data:"))] == []


def places(grid, *colors):
    return {(r, c) for r, line in enumerate(grid) for c, color in enumerate(line) if color in colors}


def are_apart(*locators):
    def overlap(a, b):
        return all(a[at] < b[at] + b[by] and b[at] < a[at] + a[by] for at, by in (("x", "width"), ("y", "height")))

    boxes = [each.bounding_box() for each in locators]
    return all(boxes) and not any(overlap(*two) for two in combinations(boxes, 2))


def test_the_gallery(user, capsys):
    page, cards, count = user.page, user.page.locator(".card"), user.page.locator(".count")
    user.visit("gallery", "given")
    expect(count).to_have_text("1,000 tasks")
    assert cards.count() < 200
    expect(page.get_by_label("Collection").locator("option").first).to_have_text("From folder tasks")
    invoke(["show", str(user.folder / "broken.json")])
    expect(page.locator(".notice li")).to_contain_text(capsys.readouterr().err.partition("/tasks/")[2].strip())
    page.locator(".scroller").evaluate("list => list.scrollTop = list.scrollHeight")
    expect(cards.nth(50)).to_be_attached()

    page.get_by_label("Any folder").select_option("many")
    page.get_by_label("Any output size").select_option("Smaller output")
    expect(count).to_have_text("100 of 1,000 tasks")
    page.get_by_label("Any output size").select_option("")
    page.get_by_label("Search").fill("ONERROR")
    expect(cards.locator(".name")).to_have_text([f"{MARKUP}/#?%"])
    cards.click()
    expect(page.locator("h1")).to_have_text(f"{MARKUP}/#?%")
    user.write(f"input # {MARKUP}\n{MARKUP}")
    assert page.locator("main img").count() == 0

    user.visit("gallery", "given")
    page.get_by_label("Any folder").select_option("")
    page.get_by_label("Search").fill("pens")
    assert cards.get_by_role("img").first.evaluate(READ_CANVAS) == user.task("fill-the-pens")["train"][0]["input"]
    user.keys.press("Enter")
    expect(page).to_have_url(re.compile("/#/task/given/fill-the-pens$"))


def test_a_screen_that_is_being_left_does_not_take_the_address_back(user):
    user.open("fill-the-pens")
    # The browser tells of a new address only later, and a task may finish loading in between.
    user.page.evaluate("() => { location.hash = '#/learn'; document.querySelector('.segments button').click() }")
    assert user.page.evaluate("location.hash") == "#/learn"
    expect(user.page.locator("article")).to_be_visible()


def test_writing_a_program(user):
    page, task = user.page, user.task("fill-the-pens")
    user.open("fill-the-pens")
    user.keys.type(" |> paint(enclosed(")
    expect(page.locator(".parameter-hints-widget")).to_contain_text("enclosed(walls: Mask) -> Mask")
    user.keys.type("blue")
    expect(user.status).to_contain_text("expected Mask, found Color")
    expect(page.locator(".squiggly-error")).to_have_count(1)
    user.keys.press("Escape")

    user.write("input |> extend(objects(input), hal)")  # the longest signature, on the first line
    user.put_cursor("l)")
    user.keys.press("Control+Shift+Space")
    user.keys.press("Control+Space")
    popups = [page.locator(f".{name}") for name in ("parameter-hints-widget", "suggest-widget", "suggest-details")]
    expect(popups[0]).to_contain_text("crossing")
    expect(popups[2]).to_contain_text("Example:")
    wait_until(lambda: all(are_apart(popups[0], each, user.status) for each in popups[1:]))
    user.keys.press("Escape")

    user.write("let walls=cells(blue); input|>paint(enclosed(w),red)")
    user.put_cursor("w),")
    user.keys.press("Control+Space")
    expect(page.locator(".suggest-widget .focused")).to_have_text(re.compile("walls.*Mask"))
    user.keys.press("Tab")
    user.click("Format")
    wait_until(lambda: user.text == "let walls = cells(blue)\ninput |> paint(enclosed(walls), red)\n")
    words = page.locator(".view-line span span")
    inks = {
        words.get_by_text(word).first.evaluate("word => getComputedStyle(word).color")
        for word in ("let", "paint", "red")
    }
    assert len(inks) == 3
    words.get_by_text("enclosed").hover()
    expect(page.locator(".monaco-hover:visible")).to_contain_text("cannot reach the grid's edge")

    wanted = task["train"][0]["output"]
    user.write(user.text)
    expect(user.verdict).to_have_text("Fits 0 of 3 training pairs")
    assert user.colors("Train 1 expected") == wanted
    assert places(user.colors("Train 1 actual"), 2) == places(wanted, 4)
    assert places(user.colors("Train 1 difference"), *range(10)) == places(wanted, 4)
    user.write("crop(input, objects(input)[99])")
    expect(page.locator(".pair .fault").first).to_contain_text("99")

    user.write(PENS)
    expect(user.verdict).to_have_text("✓ Fits 3 of 3 training pairs")
    expect(user.canvas("Test 1 expected")).to_have_count(0)
    user.keys.press("Alt+t")
    expect(user.verdict).to_contain_text("Right on 1 of 1 test")
    assert user.colors("Test 1 expected") == task["test"][0]["output"]


def test_values_and_cells(user):
    page, values = user.page, user.page.locator(".values")
    first = user.task("fill-the-pens")["train"][0]
    user.open("fill-the-pens")
    user.write(PENS)
    user.put_cursor("enclosed")
    expect(values.locator(".head")).to_have_text("enclosed(cells(blue))Mask")
    expect(values.locator("section")).to_have_count(4)
    pixel = "(canvas, [r, c]) => canvas.getContext('2d').getImageData((c + .5) * canvas.view.pixels, (r + .5) * canvas.view.pixels, 1, 1).data[2]"  # noqa: E501
    inside, outside = min(places(first["output"], 4)), min(places(first["output"], 0))
    assert user.canvas("Train 1 value 1").evaluate(pixel, inside) > 2 * user.canvas("Train 1 value 1").evaluate(
        pixel, outside
    )

    user.write("objects(input, connected8)")  # no grid, but it has a value
    user.put_cursor("objects")
    expect(values.locator(".pill")).to_have_text("List[Object]")
    assert places(user.colors("Train 1 value 1"), 1) == places(first["input"], 1)

    user.write("fold(input, range(30), (grid, n) => if n * n > 2000 then flip(grid, vertical) else grid)")
    user.put_cursor("* n")
    user.keys.press("ArrowLeft")
    rounds = values.get_by_label("Train 1 value").locator(".round")
    expect(rounds.nth(3)).to_contain_text("round 49grid = a")
    user.click("Later rounds")
    expect(rounds.first).to_contain_text("round 13144")
    expect(rounds.last).to_contain_text("round 30, the last841")

    wall = min(places(first["input"], 1))
    page.get_by_label("Objects").select_option("same_color")
    user.point("Train 1 input", *wall)
    expect(page.get_by_role("tooltip")).to_contain_text(f"{wall}blue 1")
    expect(page.get_by_role("tooltip")).to_contain_text(f"area{len(places(first['input'], 1))}colors[blue]")
    assert are_apart(page.get_by_role("tooltip"), user.canvas("Train 1 input"))


def test_the_search(user):
    page, offers, bar = user.page, user.page.locator(".offer"), user.page.get_by_label("Progress")
    user.open("fill-the-pens")
    page.get_by_label("Search time").select_option("120")
    for key, before in (
        ("s", "input"),
        ("h", "input |> paint(enclosed(?), ?)"),
        ("r", f"# pens\n{PENS.replace('yellow', 'red')}"),
        ("x", "let walls = cells(blue)\ninput |> paint(enclosed(walls), red)"),
    ):
        user.write(before)
        user.keys.press(f"Alt+{key}")
        expect(page.locator(".search .head")).to_contain_text("Found")
        offers.first.click()
        expect(user.verdict).to_contain_text("✓ Fits 3 of 3")
        assert ("# pens" in user.text) == (key == "r") and ("let walls" in user.text) == (key == "x")
        user.click("Undo")
        assert user.text == before

    user.open("noise")
    user.write("input |> paint(?, ?) |> move(?, ?)")
    user.click("Fill holes")
    wait_until(lambda: bar.evaluate("bar => bar.value") > 0)
    user.write("input")  # the page and the reruns go on meanwhile
    expect(user.verdict).to_have_text("Fits 0 of 2 training pairs")
    user.click("Cancel")
    expect(page.locator(".search .head")).to_contain_text("Cancelled.")


def test_drawing_and_saving_a_task(user):
    page, left, right = user.page, "input being edited", "output being edited"
    user.click("New task")
    for name in ("Rows of the input", "Columns of the input"):
        page.get_by_label(name).fill("3")
        user.keys.press("Enter")
    user.click("red")
    user.drag(left, (0, 0), (0, 2))
    user.keys.press("4")
    user.click("Fill")
    user.drag(left, (2, 2))
    assert user.colors(left) == [[2, 2, 2], [4, 4, 4], [4, 4, 4]]
    user.click("Undo")
    user.keys.press("Control+z")
    assert user.colors(left) == [[0] * 3] * 3
    user.click("Redo")

    user.keys.press("s")
    user.drag(left, (0, 0), (1, 1))
    user.keys.press("Control+c")
    user.drag(left, (2, 2))
    user.keys.press("Control+v")
    user.click("Pick")
    user.drag("Train 1 input", (0, 0))
    user.drag(left, (1, 0))
    drawn = [[2, 2, 2], [2, 0, 0], [0, 0, 2]]
    assert user.colors(left) == drawn

    user.click("Program")
    user.write("input |> flip(vertical)")
    user.click("Edit task")
    user.click("From program")
    wait_until(lambda: user.colors(right) == drawn[::-1])
    user.click("+ Test pair")
    user.click("+ Training pair")
    user.click("Remove Test 1")
    user.click("Save task")
    user.name_file("mine")
    expect(page.locator("h1")).to_have_text("mine")
    blank = [[0] * 3] * 3
    pairs = [{"input": drawn, "output": drawn[::-1]}, {"input": blank, "output": blank}]
    assert user.task("mine") == {"train": pairs, "test": [{"input": blank}]}
    assert user.text == "input |> flip(vertical)"

    path = user.folder / "mine.json"
    path.write_text(theirs := path.read_text() + "\n")
    user.drag(left, (1, 1))
    user.keys.press("Control+s")
    expect(page.get_by_role("dialog")).to_contain_text("mine.json has changed since it was opened")
    user.keys.press("Escape")
    assert path.read_text() == theirs
    path.unlink()


def test_opening_and_saving_files(user):
    page, dialog, path = user.page, user.page.get_by_role("dialog"), user.folder / "rule.arc"
    path.write_bytes(f"\ufeff{PENS}\r\n".encode())
    user.click("Open…")
    user.click("broken.json")
    expect(dialog).to_contain_text("remove the comma before the closing bracket")
    user.name_file("../elsewhere.json")
    expect(dialog).to_contain_text("outside the folders")
    user.click("fill-the-pens.json")
    expect(user.verdict).to_contain_text("Fits 0 of 3")
    user.keys.press("Control+o")
    user.click("rule.arc")
    expect(user.verdict).to_contain_text("✓ Fits 3 of 3")

    user.write("input")
    user.keys.press("Control+s")
    expect(page.locator(".toast")).to_have_text("Saved rule.arc")
    assert path.read_text() == "input\n"
    path.write_text("theirs")
    user.keys.press("Control+s")
    expect(dialog).to_contain_text("rule.arc has changed")
    user.name_file("other")
    expect(dialog).to_have_count(0)
    assert (path.read_text(), path.with_stem("other").read_text()) == ("theirs", "input\n")

    user.click("Open…")
    page.locator("[type=file]").set_input_files(user.folder / "kaleidoscope.json")
    expect(page.locator("h1")).to_have_text("kaleidoscope")


def test_save_writes_only_to_the_file_that_the_text_came_from(user):
    label, path = user.page.locator(".side > .tools .name"), user.folder / "pens.arc"
    path.write_text(PENS)
    user.open("fill-the-pens")
    user.keys.press("Control+o")
    user.click("pens.arc")
    expect(label).to_have_text("pens.arc")
    expect(user.page.get_by_role("dialog")).to_have_count(0)
    user.put_cursor("paint")
    for keys, shown in (("Control+z", "Draft, kept as you type"), ("Control+Shift+z", "pens.arc")):
        user.keys.press(keys)
        expect(label).to_have_text(shown)
    user.write("input")
    expect(label).to_have_text("pens.arc, not saved")

    user.click("Edit task")
    user.page.get_by_label("Rows of the input").fill("2")
    user.drag("input being edited", (0, 0))
    assert len(user.colors("input being edited")) == 2
    user.click("Save as…")
    user.name_file("variant")
    expect(user.page.locator("h1")).to_have_text("variant")
    user.click("Program")
    expect(label).to_have_text("Draft, kept as you type")
    for each in (path, user.folder / "variant.json"):
        each.unlink()


def test_verdicts_do_not_outlive_an_edit_of_the_task(user):
    user.open("fill-the-pens")
    user.write(PENS.replace("yellow", "?"))
    user.click("Fill holes")
    user.page.locator(".offer").first.click()
    expect(user.verdict).to_contain_text("✓ Fits 3 of 3")
    user.click("Edit task")
    user.click("Remove Train 1")
    user.click("Program")
    expect(user.page.locator(".offer")).to_have_count(0)
    expect(user.verdict).to_contain_text("✓ Fits 2 of 2")
    user.click("Edit task")
    user.click("Remove Train 1")
    user.visit("gallery", "drafts")
    expect(user.page.locator(".card .pill")).to_have_text("draft")
    user.visit("learn")


def test_no_work_is_lost_to_a_second_tab_or_a_stopped_server(user):
    page, names = user.page, user.page.locator(".card .name")
    user.open("fill-the-pens")
    page.evaluate("""async () => {
      const { ask } = await import("./shared/server.js");
      const { key, original } = await ask("open", { shelf: "given", name: "fill-the-pens" });
      await ask("keep-draft", { key, draft: { ...original, source: "# from another tab" }, seen: null });
      const stranded = { draft: { ...original, name: "stranded" }, seen: null };
      localStorage.setItem(`draft:${"0".repeat(24)}`, JSON.stringify(stranded));
    }""")
    user.write(PENS)
    user.visit("gallery", "drafts")
    expect(names).to_have_count(2)
    page.reload()
    expect(names).to_have_count(3)
    assert sorted(names.all_inner_texts()) == ["fill-the-pens", "fill-the-pens (other version)", "stranded"]
    page.evaluate("key => localStorage.removeItem(key)", f"draft:{'0' * 24}")
    user.visit("learn")


def test_digits_themes_and_a_small_screen(user):
    page, label = user.page, "Train 1 difference"
    user.open("noise")
    assert page.viewport_size == {"width": 1280, "height": 720}
    expect(user.canvas("Train 2 difference")).to_be_in_viewport(ratio=1)
    shades = "canvas => new Set(new Uint32Array(canvas.getContext('2d').getImageData(0, 0, 99, 99).data.buffer)).size"
    assert user.canvas("Train 1 input").evaluate(shades) == 20  # each color, and its faint line
    user.keys.press("Alt+g")
    assert user.canvas("Train 1 input").evaluate(shades) > 20 and user.canvas(label).bounding_box()["width"] == 330
    user.keys.press("Alt+m")
    for side in ("input", "output"):
        expect(user.canvas(f"{side} being edited")).to_be_in_viewport(ratio=1)
    user.click("Digits")
    user.keys.press("Alt+m")
    user.click("Dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 21, 27)")
    expect(page.locator(".monaco-editor.vs-dark")).to_be_visible()
    user.keys.press("F1")
    expect(page.get_by_role("dialog")).to_contain_text("Suggest the next step")
    user.keys.press("Escape")
    page.set_viewport_size({"width": 800, "height": 720})
    wait_until(
        lambda: are_apart(user.verdict.locator(".pill"), page.get_by_label("Objects"), page.get_by_label("Size"))
    )
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_tutorial_and_the_library(user):
    page = user.page
    user.open("fill-the-pens")
    page.get_by_role("link", name="Learn").click()
    page.get_by_label("Contents").get_by_role("link", name="Reference", exact=True).click()
    expect(page.locator("article")).to_contain_text("Language reference")
    expect(page.locator("article")).not_to_contain_text("make docs")
    page.get_by_role("link", name="Tutorial", exact=True).click()
    expect(page.locator("article aside")).to_contain_text("--trace")
    page.get_by_role("link", name="Open", exact=True).first.click()
    expect(user.verdict).to_contain_text("✓ Fits 3 of 3")
    assert PENS in user.text
    page.get_by_role("tab", name="Reference").click()
    user.keys.insert_text("gravity")
    expect(page.locator(".entry b").first).to_have_text("slide")
    page.get_by_role("link", name="Tasks", exact=True).click()
    expect(page).to_have_url(re.compile("/#/task/given/fill-the-pens$"))
    page.get_by_role("link", name="Library", exact=True).click()
    page.get_by_label("Search", exact=True).fill("green walls enclose")
    page.get_by_role("link", name="00d62c1b").click()
    expect(user.verdict).to_contain_text("✓ Fits 5 of 5")
    assert user.text == library_program("00d62c1b")


def test_a_draft_outlives_a_reload_and_a_restart(user, served):
    user.open("kaleidoscope")
    user.keys.press("Alt+m")
    user.click("Remove Train 1")
    user.keys.press("Alt+m")
    user.keys.insert_text(" # kept")
    user.page.reload()  # at once
    expect(user.verdict).to_contain_text("of 2 training pairs")
    assert user.text == "input # kept\n"
    user.visit("gallery", "drafts")  # where the task comes from the draft alone
    user.page.locator(".card", has_text="kaleidoscope").click()
    mark = user.page.locator(".bar").get_by_text("edited")
    expect(mark).to_be_visible()
    user.click("Restore task")
    expect(user.verdict).to_contain_text("of 3 training pairs")
    assert mark.is_hidden() and user.text == "input # kept\n"
    user.click("Undo")
    expect(mark).to_be_visible()
    user.click("Discard draft")
    user.click("Cancel")
    wait_until(lambda: user.page.evaluate("Object.keys(localStorage).every((key) => !key.startsWith('draft'))"))
    with playing(served.folder, "kaleidoscope.json", site=served.site) as address:
        user.page.goto(address)  # another port, so the browser has kept nothing for it
        expect(user.verdict).to_contain_text("of 2 training pairs")
        assert user.text == "input # kept\n"
        user.click("Discard draft")
        user.click("Discard")
        expect(user.verdict).to_contain_text("of 3 training pairs")
        user.page.goto(served.origin)
