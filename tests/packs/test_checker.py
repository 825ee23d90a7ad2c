import io
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from companion.errors import BadInput
from companion.packs.files import MAX_BYTES, MAX_FILES, builtin_files, files_in, unzipped, zipped
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.problems import BrokenPack
from tests.packing import FAIL, HEAD, PASS, encounter, files_of, pack_of, write_pack

WHO = '{ ask = "Who?", for = "player", keep = "hero" }'
SURE = '{ ask = "Sure?", keep = "sure" }'


def faults(files):
    with pytest.raises(BrokenPack) as broken:
        read_pack(files)
    return list(map(str, broken.value.faults))


@pytest.mark.parametrize(
    ("text", "place", "mend"),
    [
        (encounter(WHO), "[[steps.start]] number 1", "a dead end"),
        (encounter(SURE, '{ if = "sure", then = "won" }', won=[PASS]), "number 2", "a dead end"),
        (encounter('{ say = "On", goto = "wun" }', won=[PASS]), "number 1", 'write "won"'),
        (encounter(PASS, won=[PASS]), "[[steps.won]]", "nothing leads here"),
        (encounter(PASS, FAIL), "number 2", "never gets this far"),
        (encounter('{ say = "On", goto = "start" }'), "[[steps.start]]", "is a loop"),
        (HEAD + f"steps.begin = [{PASS}]", "steps", "add [[steps.start]]"),
        (encounter(WHO, '{ say = "{herro} wins", result = "passed" }'), "number 2", 'write "hero"'),
        (
            encounter(
                '{ if = "key", then = "end" }',
                '{ ask = "Who?", for = "player", keep = "hero", goto = "end" }',
                end=['{ say = "{hero}", result = "passed" }'],
            ),
            "[[steps.end]] number 1",
            "not known on every way here",
        ),
        (encounter(SURE, '{ effect = "give", what = "key", who = "sure" }', PASS), "number 2", "wrong kind"),
        (
            encounter('{ if = "terrain", is = "myre", then = "won" }', FAIL, won=[PASS]),
            "number 1",
            'write "mire"',
        ),
        (encounter('{ if = "terrain", then = "won" }', FAIL, won=[PASS]), "number 1", 'is = "thicket"'),
        (encounter('{ ask = "Sure?", keep = "reader" }', PASS), "number 1", "another name"),
        (encounter('{ each = "a" }', PASS, a=['{ each = "b" }'], b=[SURE]), "[[steps.a]]", "inside another"),
        (encounter('{ each = "a", goto = "a" }', a=[SURE]), "number 1", "inside and outside"),
        (encounter('{ sing = "La" }', PASS), "number 1", "one of these keys: say, clock"),
        (encounter('{ say = "Hi", gotoo = "x" }', PASS), "number 1, gotoo", 'write "goto"'),
        (encounter('{ clock = "Go", seconds = "ten" }', PASS), "number 1, seconds", "whole number"),
        (encounter('{ effect = "give", what = "sword", who = "reader" }', PASS), "what", "'knife'"),
        (encounter('{ effect = "give" }', PASS), "number 1", "needs both"),
        (encounter(PASS, head='title = "T"\nstory = "S"\n'), "challenge", "add it"),
        ('title = "T"\nstory = “S”\n', "line 2", "straight quotes"),
        ('title =\xa0"T"\n', "line 1", "no-break space"),
        ("a = " + "[" * 5000, "the file", "not TOML"),
    ],
    ids=lambda value: value[:24] if "\n" not in value else "",
)
def test_a_mistake_in_an_encounter_is_named_with_its_file_place_and_mend(text, place, mend):
    (fault,) = faults(files_of(trial=text))
    assert fault.startswith("encounters/trial.toml: ")
    assert place in fault
    assert mend in fault


def test_every_mistake_in_every_file_is_listed_at_once():
    words = 'journey.titel = "A"\nitems.key = 3\ntale.tie = "{raeder}"'
    files = files_of(words=words, cards='[Fox]\nencounter = "cinder"', infected=encounter(PASS))
    assert faults(files | {"encounter/x.toml": b"", "words/old.toml": "a = 'é'".encode("cp1252")})[1:] == [
        'words/mine.toml: journey.titel: unknown key: write "journey.title".',
        "words/mine.toml: items.key: it must be text: put it in double quotes.",
        'words/mine.toml: tale.tie: the box cannot fill in {raeder} here: write "reader".',
        "words/old.toml: the file: it is not UTF-8 text: save it again with that encoding.",
        "encounters/infected.toml: its name: "
        "that game's rules are built in: put its words in words/infected.toml.",
        'cards.toml: ["Fox"], encounter: no encounter is called "cinder": write "cinder-fox".',
    ]


def test_a_newer_format_is_refused_and_nothing_else_is_blamed():
    (fault,) = faults(files_of(pack="format = 2\nsongs = 1", words="new.key = 'x'"))
    assert "newer Table Companion" in fault


def test_a_pack_replaces_only_what_it_says():
    pack = pack_of(words='bargains.windfall = "Chantez."', windfall=encounter(PASS))
    assert (pack.texts["bargains.windfall"], pack.title_of("windfall")) == ("Chantez.", "The Trial")
    assert pack.texts["journey.inn.story"] == builtin_pack().texts["journey.inn.story"]
    assert pack.encounters.keys() == builtin_pack().encounters.keys()


def test_the_exported_built_in_pack_reads_back_the_same():
    assert read_pack(unzipped(zipped(builtin_files()))).texts == builtin_pack().texts


def test_files_saved_on_windows_read_the_same():
    windows = {name: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for name, text in builtin_files().items()}
    assert read_pack(windows).texts == builtin_pack().texts


def test_a_compressed_folder_with_a_macs_litter_is_a_pack():
    files = files_of(trial=encounter(PASS))
    litter = {"__MACOSX/mine/._pack.toml": b"\0", "mine/.DS_Store": b"\0", "mine/notes.md": b"Hello"}
    assert unzipped(zipped({f"mine/{name}": text for name, text in files.items()} | litter)) == files


@pytest.mark.parametrize("name", ["../up.toml", "/root.toml", "words/../../up.toml", "words/deep/er.toml"])
def test_a_name_that_leads_elsewhere_is_a_mistake(name):
    assert "it would never be read" in faults(unzipped(zipped(files_of() | {name: b""})))[0]


@pytest.mark.parametrize("link", ["words", "words/secret.toml"])
def test_a_link_out_of_the_folder_is_not_followed(tmp_path, link):
    folder, outside = write_pack(tmp_path / "pack"), tmp_path / "words"
    outside.mkdir()
    (outside / "secret.toml").write_text("code = 1")
    (folder / link).parent.mkdir(exist_ok=True)
    (folder / link).symlink_to(tmp_path / link)
    with pytest.raises(BadInput, match="not a plain file inside the pack"):
        files_in(folder)


@pytest.mark.parametrize(
    ("members", "limit"),
    [([MAX_BYTES + 1], "2 MB of text"), ([10**7 + 1], "10 MB"), ([0] * MAX_FILES, "500 files")],
    ids=["text", "size", "count"],
)
def test_a_zip_past_the_limits_is_refused(members, limit):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr("pack.toml", "")
        for number, size in enumerate(members):
            archive.writestr(f"words/{number}.toml", " " * size)
    with pytest.raises(BadInput, match=limit):
        unzipped(buffer.getvalue())


def test_the_manuals_examples_are_sound():
    manual = (Path(__file__).parents[2] / "docs" / "host" / "packs.md").read_text("utf-8")
    troll, cards = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[:2]
    assert pack_of(troll=troll, cards=cards).title_of("troll") == "The Troll"
