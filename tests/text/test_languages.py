"""The box's language, its catalogues, and a pack's."""

import re

import pytest
from click.testing import CliRunner

from companion.cli.main import main
from companion.content import LOCALE
from companion.errors import BadInput
from companion.narrator.voices import default_voice, voice_in
from companion.packs.drafts import Draft
from companion.packs.loader import builtin_pack, read_pack, translation_warnings
from companion.packs.problems import BrokenPack
from companion.packs.translations import problems_of, unlike_secrets
from companion.text.catalogues import language_called, language_names, parse_catalogue
from companion.text.translation import gettext, use_language
from tests.languages import STRETCHED, box_template, with_the_stretched_language
from tests.packing import files_of

MINE = {"words/mine.toml": b'journey.title = "Our walk"'}


def po(*lines):
    return "\n\n".join(['msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"', *lines]).encode()


@pytest.mark.parametrize("path", sorted(LOCALE.glob("*.po")), ids=lambda path: path.stem)
def test_each_shipped_language_is_complete(path):
    assert [*problems_of(parse_catalogue(path.read_bytes()), box_template())] == []


def test_the_language_changes_words_alone_and_outlasts_a_table_an_undo_and_a_restart(start):
    with start() as host:
        english = host.seat().do("start", game="infected", role="QS").view
        assert host.do("language", name="de").view["game"] == english["game"]
        assert ("Pik-Dame" in host.page(), "Queen of spades" in host.page()) == (True, False)
        assert host.do("undo").seat().view["language"] == "de"
        assert host.send("language", name="fr").status_code == 400
    use_language(language_called("en"))
    with start() as host:
        assert "Rückgängig" in host.do("start", game="infected", role="QS").page()
        assert "Queen of spades" in host.do("language", name="en").page()


def test_the_language_is_the_default_for_the_voice_and_the_letters_on_cards(start):
    assert default_voice(language_called("de")) == "de_DE-thorsten-medium"
    with start() as host:
        host.do("language", name="de")
    with start() as host:
        assert host.box.reader_loader.indices == "de"


@pytest.mark.parametrize(
    ("card", "changes"),
    [("deck=standard&id=QS", True), ("deck=standard&id=KS", False), ("deck=spirits&id=windfall", True)],
)
def test_a_cards_picture_is_lettered_in_the_language(start, card, changes):
    with start() as host:
        english = host.tablet.get(f"/card.jpg?{card}&v=en")
        german = host.do("language", name="de").tablet.get(f"/card.jpg?{card}&v=de")
        assert (english.data != german.data) == changes
        assert german.cache_control.max_age == english.cache_control.max_age > 0
        assert not host.tablet.get(f"/card.jpg?{card}&v=en").cache_control.max_age


def test_the_choices_in_an_error_are_listed_in_the_language(start):
    with start() as host:
        error = host.do("language", name="de").send("sound", output="radio").json["error"]
        assert ("' oder '" in error, " or " in error) == (True, False)


def test_a_voice_speaks_only_its_own_language(data):
    (folder := data / "voices").mkdir(parents=True)
    (english := folder / "en_US-ljspeech-medium.onnx").touch()
    assert voice_in(data, "de") is None
    (german := folder / "de_DE-thorsten-medium.onnx").touch()
    assert (voice_in(data, "en"), voice_in(data, "de")) == (english, german)


def test_a_line_that_is_missing_or_has_the_wrong_blanks_is_shown_in_english(tmp_path):
    with with_the_stretched_language(tmp_path):
        lines = 'msgid "Undo"\nmsgstr "Annuler"', 'msgid "Undone: %(move)s."\nmsgstr "Annulé : %(coup)s"'
        (tmp_path / "fr.po").write_bytes(po(*lines))
        assert {*language_names()} == {"en", "de", "fr", STRETCHED}
        use_language(language_called("fr"))
    shown = gettext("Undo"), gettext("Undone: %(move)s.", move="it"), gettext("Menu")
    assert shown == ("Annuler", "Undone: it.", "Menu")


def test_a_packs_words_stay_as_it_wrote_them_until_it_translates_them():
    use_language(language_called("de"))
    line = 'msgctxt "journey.title"\nmsgid "Our walk"\nmsgstr "Unser Gang"'
    plain, translated = (read_pack(files_of() | MINE | more) for more in ({}, {"locale/de.po": po(line)}))
    assert plain.in_language("journey.title", "Our walk") == "Our walk"
    assert translated.in_language("journey.title", "Our walk") == "Unser Gang"
    with pytest.raises(BrokenPack, match=r"locale/de\.po: .* kein UTF-8"):
        read_pack(files_of() | {"locale/de.po": line.replace("Gang", "Weg ä").encode("latin-1")})


def test_a_translator_extracts_a_pack_and_is_told_what_is_missing_stale_or_wrong(tmp_path):
    for name, content in (files_of() | MINE).items():
        (file := tmp_path / "pack" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    def run(command, name):
        return CliRunner().invoke(
            main, ["translation", command, str(tmp_path / name), "--pack", str(tmp_path / "pack")]
        )

    def checked(text):
        (tmp_path / "de.po").write_text(text, "utf-8-sig", newline="\r\n")
        return run("check", "de.po").output

    assert run("extract", "de.po").exit_code != 0
    assert run("extract", "pack.pot").exit_code == 0
    template = (tmp_path / "pack.pot").read_text("utf-8")
    whole = re.sub(r'(msgctxt .*\nmsgid ((?:".*"\n)+))msgstr ""\n', r"\1msgstr \2", template)
    assert "Missing: journey.title" in checked(template)
    assert "is complete" in checked(whole)
    assert "Wrong blanks: journey.title: {who}" in checked(whole.replace('msgstr "Our', 'msgstr "{who}'))
    assert "Stale" in checked(whole.replace('msgid "Our walk', 'msgid "Our stroll'))


@pytest.mark.parametrize("line", ["msgstr Der Troll", 'msgstr "Wer "singt"?'])
def test_a_line_with_a_missing_quote_is_refused(line):
    with pytest.raises(BadInput, match="line 5 needs quotes"):
        parse_catalogue(po(f'msgid "Troll"\n{line}'))


def test_a_pack_is_warned_of_a_catalogue_that_falls_short_or_would_not_be_used():
    files = files_of() | MINE | {"locale/de.po": po(), "locale/de_DE.po": po()}
    warnings = [*translation_warnings(files, read_pack(files))]
    assert "locale/de.po: Missing: journey.title" in warnings
    assert "locale/de_DE.po: The box has only these languages: en and de." in warnings


def test_saving_in_the_editor_keeps_the_original_of_each_text_that_was_left_alone(start):
    with start() as host:
        host.do("language", name="de")
        original = Draft.of("bog-uncle", {})
        shown = original.in_language("bog-uncle", builtin_pack())
        assert shown.page["title"] in host.page("/packs/editor?name=bog-uncle")
        assert shown.page["title"] != original.page["title"]
        source = shown.filled({"story": "Meine Geschichte."}).source
        form = {"source": source, "name": "bog-uncle", "as_text": "", "then": "save", "replace": ""}
        sent = {"headers": {"Origin": "http://localhost"}, "content_type": "multipart/form-data"}
        assert host.tablet.post("/packs/editor", data=form, **sent).status_code == 200
        page = host.box.broadcast.latest.chosen_pack.encounters["bog-uncle"]
    assert (page.title, page.story) == (original.page["title"], "Meine Geschichte.")


def test_twin_secrets_of_unlike_length_are_named():
    assert [*unlike_secrets({"cells.a.betrayer": "x" * 100, "cells.a.faithful": "x" * 95})] == []
    assert len([*unlike_secrets({"cells.a.betrayer": "x" * 100, "cells.a.faithful": "x" * 80})]) == 1
