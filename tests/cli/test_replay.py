import json

import pytest
from click.testing import CliRunner

from companion.cli.main import main

GAME = [
    '{"do": "seat", "players": ["Ana", "Bo", "Zoë\u2028"]}',
    '{"do": "start", "game": "infected", "role": "QS"}',
    "",
    '{"do": "ask", "target": "Bo", "answer": true}',
    "not a command",
    '{"do": "lay", "cards": ["QS", "2H", "3H"]}',
]


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)])


def test_refused_lines_are_counted_from_one_and_the_replay_goes_on(tmp_path):
    plain, notepad = tmp_path / "plain.jsonl", tmp_path / "notepad.jsonl"
    plain.write_text("\n".join(GAME))
    notepad.write_bytes("\r\n".join([*GAME, ""]).encode("utf-8-sig"))
    result = replay("--json", plain, notepad)
    first, second = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, first["file"], first["refused"]) == (0, str(plain), [4, 5])
    assert first["view"]["game"]["phase"] == "study"
    assert second == first | {"file": str(notepad)}


def test_without_json_each_refusal_is_explained(tmp_path):
    (tmp_path / "game").write_text("\n".join(GAME))
    assert "game:4: This is not the moment for a question." in replay(tmp_path / "game").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"\xff\xfe{", "not UTF-8"), (b" " * 10_000_001, "over 10 MB")],
    ids=["missing", "utf-16", "huge"],
)
def test_a_file_that_cannot_be_read_gets_one_sentence(tmp_path, content, cause):
    if content:
        (tmp_path / "game").write_bytes(content)
    result = replay(tmp_path / "game")
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr
