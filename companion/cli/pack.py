"""`companion pack`: check a content pack, and add pages to one."""

from pathlib import Path

import click

from companion.cli.options import data_option
from companion.decks.catalogue import DeckCatalogue
from companion.errors import BadInput
from companion.packs.batch_import import import_pages, is_a_page
from companion.packs.bookings import LABELS
from companion.packs.edits import CheckedPage, apply, files_or_new, page_edit
from companion.packs.files import MAX_BYTES, files_in
from companion.packs.links import stray_links
from companion.packs.loader import read_pack, translation_warnings
from companion.packs.page_import import split_page, text_of
from companion.packs.problems import BrokenPack
from companion.text.translation import N_, gettext, listed, ngettext

SECTIONS = {
    "title": N_("Title"),
    "story": N_("Story"),
    "challenge": N_("Challenge"),
    "help": N_("Help"),
    "passed": N_("Passed"),
    "failed": N_("Failed"),
    "closing": N_("Closing"),
}


@click.group()
def pack() -> None:
    """Check a content pack, or add a page to one."""


@pack.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@data_option
def check(folder: Path, data: Path) -> None:
    """Name the file, the place and the fix for each mistake."""
    files = files_in(folder)
    try:
        loaded = read_pack(files)
    except BrokenPack as broken:
        for fault in broken.faults:
            click.echo(str(fault))
        raise BadInput(
            ngettext("%(num)s problem found.", "%(num)s problems found.", len(broken.faults))
        ) from None
    for warning in *stray_links(loaded, DeckCatalogue(data).all()), *translation_warnings(files, loaded):
        click.echo(gettext("Warning: %(warning)s", warning=warning))
    encounters = sum(file.startswith("encounters/") for file in files)
    click.echo(
        gettext(
            "%(title)s has no mistakes. Files: %(files)s. Encounters: %(encounters)s.",
            title=loaded.about.title,
            files=len(files),
            encounters=encounters,
        )
    )


@pack.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--pack", "folder", required=True, metavar="DIR", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Write over other words that the pack has for this page.")
def import_page(file: Path, folder: Path, replace: bool) -> None:
    """Add a page that is saved as plain text, or a folder of them, to a pack. It is created if need be."""
    if file.is_dir():
        _import_folder(file, folder, replace)
        return
    with file.open("rb") as opened:
        sections, notes = split_page(text_of(opened.read(MAX_BYTES)))
    page = CheckedPage(**dict(sections))
    edit = page_edit(files_or_new(folder), page)
    if edit.replaces and not replace:
        raise BadInput(
            gettext(
                "%(path)s has other words for this page: add --replace to lose them.", path=folder / edit.file
            )
        )
    apply(edit, folder)
    for name, text in sections:
        if name in SECTIONS:
            click.echo(f"== {gettext(SECTIONS[name])} ==")
            click.echo((text or gettext("(none found)")) + "\n")
    if edit.hides:
        notes.append(gettext("It will be played in place of the built-in “%(title)s”.", title=edit.hides))
    if edit.file.startswith("encounters/"):
        passed, failed = (
            [gettext(LABELS[one]) for one in page.bookings(result)] for result in ("passed", "failed")
        )
        click.echo(
            gettext("If passed, it books: %(bookings)s.", bookings=listed(passed) or gettext("nothing"))
        )
        click.echo(
            gettext("If failed, it books: %(bookings)s.", bookings=listed(failed) or gettext("nothing"))
        )
    for note in notes:
        click.echo(gettext("Note: %(note)s", note=note))
    click.echo(
        gettext(
            "Check the split above. It is saved in %(path)s, which you can edit.", path=folder / edit.file
        )
    )


def _import_folder(pages: Path, folder: Path, replace: bool) -> None:
    def content_of(path: Path) -> bytes:
        with path.open("rb") as opened:
            return opened.read(MAX_BYTES)

    paths = [path for path in pages.rglob("*") if is_a_page(path.name) and path.is_file()]
    saved = ((str(path.relative_to(pages)), content_of(path)) for path in paths)
    batch = import_pages(files_or_new(folder), saved, replace)
    if batch.kept:
        apply(batch.edit, folder)
    for page in batch.kept:
        click.echo(" ".join([f"{page.title}.", *page.notes]))
    for reason in batch.left_out:
        click.echo(reason, err=True)
    if count := len(batch.left_out):
        raise BadInput(ngettext("%(num)s page was left out.", "%(num)s pages were left out.", count))
