import errno

import pypdfium2 as pdfium
import pytest
from click.testing import CliRunner

from companion.cli.print_deck import print_deck
from companion.errors import BadInput


def run(*words):
    return CliRunner().invoke(print_deck, [str(word) for word in words], catch_exceptions=False)


def test_it_writes_the_deck_for_the_paper_asked_for(tmp_path):
    out = tmp_path / "Spirits.PDF"
    assert "actual size" in run(out, "--paper", "Letter").output
    assert list(tmp_path.iterdir()) == [out]
    with pdfium.PdfDocument(out) as pdf:
        assert (len(pdf), pdf.get_page_size(0)) == (13, (612, 792))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"no folder .*nowhere"):
        run(tmp_path / "nowhere" / "deck.pdf")


def test_a_folder_is_refused(tmp_path):
    assert "is a directory" in run(tmp_path).output


def test_a_file_of_another_kind_is_not_overwritten(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(BadInput, match=r"ends in \.pdf"):
        run(notes)
    assert notes.read_text() == "mine"


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    monkeypatch.setattr("companion.decks.printing.deck_pdf", lambda paper: b"new")
    out = tmp_path / "deck.pdf"
    out.write_text("old")
    with pytest.raises(BadInput, match=r"deck\.pdf cannot be written: No space"):
        run(out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
