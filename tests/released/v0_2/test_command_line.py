"""The commands, options, names and JSON keys of release 0.2. Never edit the expectations."""

import json

import pytest

from arcsearch.cli import invoke
from arcsearch.cli.arguments.group import arcsearch
from tests.llm.server import ScriptedServer
from tests.released.pins import HERE, differences, released
from tests.released.test_command_line import names, usage
from tests.released.test_json import REPLIES, TASKS, outline

RELEASED = released("v0_2/command_line.json")
ONE, PEER = HERE / "inputs/one.json", HERE / "inputs/peer.json"
COMMANDS = {
    "solve --explain": ["solve", ONE, "--steps", 3000, "--explain"],
    "solve --model": ["solve", ONE, "--solver", "refine-code", "--price", "1,2", "--model", "m"],
    "run --at": ["run", HERE / "v0_2/rounds.arc", ONE, "--at", "1:44"],
    "eval": ["eval", "objects(input)", ONE],
    "merge": ["merge", PEER, HERE / "run", "--solver", "search", "--tasks", TASKS, "--out", "merged.json"],
}


def printed(name, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with ScriptedServer(REPLIES) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("ARCSEARCH_CACHE", str(tmp_path))
        assert invoke([*map(str, COMMANDS[name]), "--json"]) == 0
    return outline(json.loads(capsys.readouterr().out.splitlines()[0]))


def test_every_command_keeps_its_options():
    assert not differences(RELEASED["commands"], {name: usage(each) for name, each in arcsearch.commands.items()})


def test_every_name_is_still_known():
    known = names()
    assert [name for option, old in RELEASED["names"].items() for name in old if name not in known[option]] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_keeps_its_keys(name, capsys, monkeypatch, tmp_path):
    assert not differences(released("v0_2/json.json")[name], printed(name, capsys, monkeypatch, tmp_path))
