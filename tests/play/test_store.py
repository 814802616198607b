import json
import os
import shutil
from pathlib import Path

import pytest

from arcsearch.core.errors import InputError
from arcsearch.play.store import manual
from arcsearch.play.store.drafts import FOLDER, Draft
from arcsearch.play.store.folders import Changed, Folders
from arcsearch.play.store.given import Given
from arcsearch.play.store.shelves import Shelves

TASK = {"train": [{"input": [[1, 2]], "output": [[2, 1]]}], "test": [{"input": [[3, 4]], "output": [[4, 3]]}]}
OTHER = TASK | {"test": [{"input": [[5]]}]}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def shelves_on(home, **files):
    for name, content in files.items():
        (home / f"{name}.json").write_text(json.dumps(content))
    return Shelves(Given([str(home)]), Folders([home]))


@pytest.mark.parametrize(
    "path", ["../out.arc", "../home2/a.arc", "link.arc", "up/out.arc", ".hidden/a.arc", "a.py", "pipe.arc", "a\0.arc"]
)
def test_paths_that_are_refused(home, path):
    (outside := home.parent / "out.arc").write_text("theirs")
    for folder in (home.parent / "home2", home / ".hidden"):
        folder.mkdir()
    (home / "link.arc").symlink_to(outside)
    (home / "up").symlink_to(home.parent)
    os.mkfifo(home / "pipe.arc")
    folders, cause = Folders([home]), "outside the folders|hidden|ends in|ordinary|null"
    with pytest.raises(InputError, match=cause):
        folders.read_program(path)
    with pytest.raises(InputError, match=cause):
        folders.save_program(path, None, "input")
    assert outside.read_text() == "theirs"


def test_saving_a_task_keeps_what_else_its_file_holds(home):
    annotated = TASK | {"test": [TASK["test"][0] | {"note": "mine"}]}
    shelves = shelves_on(home, one=TASK | {"author": "é"}, several={"several": TASK, "b": TASK}, noted=annotated)
    file = shelves.open("given", "one")["original"].task_file
    saved = shelves.folders.save_task(file.path, file.version, OTHER)
    assert json.loads((home / "one.json").read_text()) == OTHER | {"author": "é"}
    assert "        [1, 2]\n" in (home / "one.json").read_text()
    assert shelves.open("given", "one")["original"].task_file == saved
    with pytest.raises(Changed, match="has changed"):
        shelves.folders.save_task(file.path, file.version, TASK)
    for name in ("several", "noted"):
        assert shelves.open("given", name)["original"].task_file is None
        with pytest.raises(Changed, match="exists already"):
            shelves.folders.save_task(f"{name}.json", None, TASK)


def test_the_gallery_follows_the_folder(home):
    shelves = shelves_on(home, a=TASK)
    (home / "b.json").write_text(json.dumps(OTHER))
    assert [(card["id"], card["grids"]) for card in shelves.cards("given")["cards"]] == [
        ("a", [["12"], ["21"]]),
        ("b", [["12"], ["21"]]),
    ]


def test_a_task_past_the_limit(home):
    with pytest.raises(InputError, match="101 pairs, and the playground's limit is 100"):
        shelves_on(home, big=TASK | {"train": TASK["train"] * 100}).open("given", "big")


def test_a_draft_that_cannot_be_read_is_set_aside(home):
    shelves = shelves_on(home, a=TASK)
    key, draft = shelves.open("given", "a")["key"], Draft("a", "input # mine", TASK)
    shelves.drafts.keep(key, draft, None)
    (home / FOLDER / f"{key}.json").write_text('{"source": "half')
    assert "damaged" in shelves.open("given", "a")["problem"]
    shelves.drafts.keep(key, draft, None)
    assert shelves.open("given", "a")["draft"] == draft
    assert [path.read_text() for path in (home / FOLDER).glob("*.unread")] == ['{"source": "half']


def test_work_that_a_page_has_not_seen_becomes_a_draft_of_its_own(home):
    shelves = shelves_on(home, a=TASK)
    key, keep = shelves.open("given", "a")["key"], shelves.drafts.keep
    keep(key, Draft("a", "# first", TASK, author="one"), None)
    first = shelves.open("given", "a")["version"]
    for source, author in (("# edit", "two"), ("# edit", "onlooker"), ("# second", "two")):
        assert keep(key, Draft("a", source, TASK, author=author), first) is None
    assert keep(key, Draft("a", "# stale", TASK, author="one"), None) == "a (other version)"
    drafts = map(shelves.drafts.read, shelves.drafts.newest_first())
    assert {each.name: each.source for each in drafts} == {"a": "# stale", "a (other version)": "# second"}


def test_a_draft_of_format_1_opens(home):
    shutil.copytree(Path(__file__).parents[1] / "released/drafts", home / FOLDER)
    shelves = Shelves(None, Folders([home]))
    (card,) = shelves.cards("drafts")["cards"]
    draft = shelves.open("drafts", card["id"])["draft"]
    assert (card["name"], card["state"], draft.source, draft.task) == (
        "swap",
        "solved",
        "flip(input, horizontal)\n",
        TASK,
    )


def test_each_example_of_the_tutorial_opens(home):
    cards = Shelves(None, Folders([home])).cards("tutorial")["cards"]
    page = manual.page("tutorial")
    assert len(cards) == page.count('class="example"') == page.count('href="#/task/tutorial/')
    assert '<a href="#/learn/language/">' in page
