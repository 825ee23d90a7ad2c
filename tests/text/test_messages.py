"""Every message can be translated from a catalogue alone."""

import ast
import re
import subprocess
import sys
from gettext import NullTranslations
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.support import Translations

from companion.packs.loader import read_pack
from companion.packs.problems import BrokenPack
from companion.text.catalogues import forms_of
from companion.text.translation import Language, listed, ngettext, number, use_language
from tests.languages import box_template
from tests.packing import files_of

ROOT = Path(__file__).parents[2]
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for package in ("companion", "hardware", "web")
    for path in sorted((ROOT / package).rglob("*.py"))
}
SHOWN = {
    "BadInput", "Refused", "Malformed", "CannotOpen", "NotSaved", "CorruptFile", "CameraError",
    "CommandFailed", "TooSoon", "DamagedKeys", "ValueError", "RequestEntityTooLarge", "ClickException",
    "abort", "error_reply", "echo", "confirm", "pause", "Finding", "Fault",
}  # fmt: skip
"""Calls whose arguments a person reads."""
NOT_TEXT = {"Finding": {1}, "Fault": {0, 1}}
"""The arguments that may be a verdict, a file's name or a pack's key."""
UNSEEN_VALUE_ERRORS = {"companion/backup/games.py", "companion/decks/art/linocut.py"}
MESSAGES_IN = {"gettext": 1, "N_": 1, "ngettext": 2}
"""How many of the first arguments are messages."""
BLANK = re.compile(r"%%|%\((\w+)\)[.\d]*[sr]")


def calls_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            yield getattr(node.func, "id", None) or getattr(node.func, "attr", None), node


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def has_bare_words(node):
    """Whether words are written out here. Those in a subscript or a call's arguments do not count."""
    match node:
        case ast.JoinedStr(values=parts) | ast.BoolOp(values=parts):
            return any(map(has_bare_words, parts))
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            return has_bare_words(one) or has_bare_words(other)
        case ast.FormattedValue(value=text) | ast.Call(func=ast.Attribute(value=text, attr="format")):
            return has_bare_words(text)
    return is_text(node) and re.search("[A-Za-z]{2}", node.value) is not None


def problem_in_translating(name, call):
    messages = call.args[: MESSAGES_IN[name]]
    for message in messages:
        if isinstance(message, ast.JoinedStr | ast.BinOp) or (
            has_bare_words(message) and not is_text(message)
        ):
            return "built from parts"
    for message in filter(is_text, messages):
        if "%" in BLANK.sub("", message.value):
            return "stray %"
    given = {keyword.arg for keyword in call.keywords}
    if name == "N_" or None in given or not all(map(is_text, messages)):
        return None
    blanks = {blank for message in messages for blank in BLANK.findall(message.value) if blank}
    if blanks - ({"num"} if name == "ngettext" else set()) != given:
        return "wrong blanks"
    return None


def problems_in(source, path=""):
    for name, call in calls_in(source):
        if name in MESSAGES_IN and (problem := problem_in_translating(name, call)):
            yield call.lineno, problem
        if name in SHOWN and not (name == "ValueError" and path in UNSEEN_VALUE_ERRORS):
            shown = [one for place, one in enumerate(call.args) if place not in NOT_TEXT.get(name, ())]
            if any(map(has_bare_words, shown + [keyword.value for keyword in call.keywords])):
                yield call.lineno, "not translated"


def test_every_message_is_translated_whole_and_given_its_blanks():
    assert [(path, *found) for path, source in SOURCES.items() for found in problems_in(source, path)] == []


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ('raise BadInput("No such deck.")', "not translated"),
        ('raise Refused(fault or f"No {part}.")', "not translated"),
        ('abort(404, description="Gone.")', "not translated"),
        ('click.echo("Warning: " + text)', "not translated"),
        ('raise ValueError("it needs {}".format(pin))', "not translated"),
        ('Finding("Disk", "ok", gettext("There is room."))', "not translated"),
        ('gettext(f"No {part}.")', "built from parts"),
        ('gettext("No " + part)', "built from parts"),
        ('ngettext("One card", f"{count} cards", count)', "built from parts"),
        ('gettext("No %(part)s.")', "wrong blanks"),
        ('gettext("No %(part)s.", part=part, pin=pin)', "wrong blanks"),
        ('ngettext("%(num)s card", "%(num)s cards in %(deck)s", count)', "wrong blanks"),
        ('N_("Print at 100%.")', "stray %"),
    ],
)
def test_the_check_catches_a_planted_fault(source, problem):
    assert list(problems_in(source)) == [(1, problem)]


def test_extraction_finds_every_message_in_the_code_and_nothing_else():
    in_code = (one for one in box_template() if any(file.endswith(".py") for file, _ in one.locations))
    extracted = {forms_of(message.id)[0] for message in in_code}
    written = {
        call.args[0].value
        for source in SOURCES.values()
        for name, call in calls_in(source)
        if name in MESSAGES_IN and is_text(call.args[0])
    }
    assert extracted == written


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"[{message}]"

    def ngettext(self, singular, plural, count):
        return f"[{super().ngettext(singular, plural, count)}]"


def test_the_language_reaches_an_api_error_and_the_doctor(start):
    with start() as host:
        use_language(Language(catalogue=Bracketed()))
        assert host.send("dance").json == {"error": '[There is no command "dance".]'}
        assert host.app.test_client().get("/api/doctor").json == {"error": "[This needs the GM's code.]"}
        findings = host.tablet.get("/api/doctor").json["findings"]
    text = "[There is none, so cards are entered by a photo or a tap.]"
    assert findings[0] == {"topic": "[Camera]", "verdict": "note", "text": text}
    assert all(finding["topic"].startswith("[") for finding in findings)


def test_the_language_reaches_a_pack_problem():
    files = files_of() | {"words/mine.toml": b'journey.titel = "A"\njourney.title = ""'}
    use_language(Language(catalogue=Bracketed()))
    with pytest.raises(BrokenPack) as broken:
        read_pack(files)
    first = 'words/mine.toml: journey.titel: [unknown key: [write "journey.title"]].'
    assert str(broken.value) == f"[{first} (And 1 more.)]"


def test_health_names_no_folder_in_any_language(start, tmp_path):
    (folder := tmp_path / "private").mkdir()
    with start(camera=f"folder:{folder}") as host:
        assert host.tablet.get("/api/health").json["camera"]["kind"] == "Pictures in a folder"
        use_language(Language(catalogue=Bracketed()))
        assert host.box.camera_loop.label == "[Pictures in the folder private]"
        assert host.tablet.get("/api/health").json["camera"]["kind"] == "[Pictures in a folder]"


def test_plurals_follow_the_language():
    english = "%(num)s card", "%(num)s cards"
    assert [ngettext(*english, count) for count in (1, 2)] == ["1 card", "2 cards"]
    polish, file = Catalog(locale="pl"), BytesIO()
    polish.add(english, ("%(num)s karta", "%(num)s karty", "%(num)s kart"))
    write_mo(file, polish)
    use_language(Language("pl", Translations(BytesIO(file.getvalue()))))
    assert [ngettext(*english, count) for count in (1, 2, 5)] == ["1 karta", "2 karty", "5 kart"]


def test_lists_and_numbers_follow_the_language():
    assert (listed("ABC"), listed("AB", "or"), number(50_000)) == ("A, B and C", "A or B", "50,000")
    use_language(Language("de"))
    assert (listed("ABC"), listed("AB", "or"), number(50_000)) == ("A, B und C", "A oder B", "50.000")


def test_the_doctor_runs_without_babel(tmp_path):
    script = "import sys; sys.modules['babel'] = None; from companion.cli.main import main; main()"
    options = ["--data", str(tmp_path), "--camera", "none", "--gpio", "mock"]
    command = [sys.executable, "-c", script, "doctor", *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ("Disk" in done.stdout, done.stderr) == (True, "")
