"""`companion deck`: teaches, prints and keeps decks."""

import io
import sqlite3
from pathlib import Path

import click
import cv2
from rich.console import Console
from rich.progress import track

from companion.cli.options import data_option
from companion.cli.print_deck import print_deck
from companion.decks import teaching
from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.model import Card
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard, check_deck_name
from companion.decks.zip_file import export_deck, import_deck
from companion.engine import deck_guard
from companion.errors import BadInput
from companion.files import write_whole
from companion.rules.state import State
from companion.storage.journal_reader import read_journal
from companion.storage.schema import JOURNAL
from companion.text.translation import gettext
from companion.vision.pictures import load_picture

PICTURES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp"}
UNREADABLE_PICTURES = {".heic", ".heif", ".avif", ".gif", ".dng"}

WARNINGS = {
    "blank": "{card} looks blank, so it will not be read.",
    "blurred": "{card} is blurred; teach it again from a sharper picture.",
    "uncut": "no outline was found for {card}; if table shows around it, teach it again on a darker one.",
    "alike": "{card} looks too like {other}, so neither may be named; delete one if they are the same card.",
}


@click.group()
def deck() -> None:
    """Teach, print and keep decks."""


deck.add_command(print_deck)


@deck.command()
@click.argument("name")
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@data_option
def teach(name: str, folder: Path, data: Path) -> None:
    """Teach a deck from one picture of each card.

    A file's name, without its ending, is the card's id; call the back "face down". If the deck exists, these
    cards are added to it or taught again, and its others stay. A picture that cannot be used is named, the
    rest are taught, and the exit status is 1.
    """
    cv2.setNumThreads(1)
    check_deck_name(name)
    files, store, console = _pictures_in(folder), DeckStore(data), Console(stderr=True)
    known = {card.id for card in store.deck(name).cards} if name in store.names() else set()
    cards, refusals = [], []
    for same_id in track(files, "Teaching", console=console, transient=True, disable=not console.is_terminal):
        try:
            cards.append(_card_from(same_id))
        except BadInput as refusal:
            refusals.append(str(refusal))
    for reason in refusals:
        click.ClickException(reason).show()
    if not cards:
        raise BadInput("No card was taught.")
    for warning in teaching.teach(store, name, cards):
        click.echo(
            "Warning: " + WARNINGS[warning.kind].format(card=warning.card, other=warning.other), err=True
        )
    again = len(known & {taught.card.id for taught in cards})
    click.echo(f"Taught {_cards(len(cards))} to {name}" + (f", {again} of them again." if again else "."))
    if refusals:
        raise BadInput(
            f"{_cards(len(refusals))} could not be taught; see above, then teach the folder again."
        )


@deck.command("list")
@click.argument("name", required=False)
@data_option
def list_decks(name: str | None, data: Path) -> None:
    """List the decks, or the card ids of one."""
    if name is not None:
        for card in (BUILTIN_DECKS.get(name) or DeckStore(data).deck(name)).cards:
            click.echo(card.id)
        return
    for each in teaching.deck_names(data):
        count = _cards(len(teaching.deck_named(each, data).cards))
        click.echo(f"{each}: {count}" + (", built in" if each in BUILTIN_DECKS else ""))


@deck.command()
@click.argument("name")
@click.argument("out", metavar="OUT.zip", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def export(name: str, out: Path, data: Path) -> None:
    """Write a taught deck, with its pictures, to a new zip file."""
    if out.exists():
        raise BadInput(f"{out} exists already; choose another name.")
    if not out.parent.is_dir():
        raise BadInput(f"There is no folder {out.parent} to put {out.name} in.")
    archive = io.BytesIO()
    export_deck(DeckStore(data), name, archive)
    write_whole(out, archive.getvalue())
    click.echo(f"Wrote {out}.")


@deck.command("import")
@click.argument("file", metavar="FILE.zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", metavar="NAME", help="Give the deck this name instead of its own.")
@data_option
def import_zip(file: Path, name: str | None, data: Path) -> None:
    """Add an exported deck. It never replaces one."""
    with file.open("rb") as archive:
        name = import_deck(DeckStore(data), archive, name)
    click.echo(f"Imported {name}: {_cards(len(teaching.deck_named(name, data).cards))}.")


@deck.command()
@click.argument("name")
@click.argument("new_name")
@data_option
def rename(name: str, new_name: str, data: Path) -> None:
    """Give a taught deck another name."""
    _require_deck_idle(name, data)
    DeckStore(data).rename(name, new_name)
    click.echo(f"{name} is now {new_name}.")


@deck.command()
@click.argument("name")
@click.option("--card", metavar="ID", help="Delete only this card.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def delete(name: str, card: str | None, yes: bool, data: Path) -> None:
    """Delete a taught deck, or one of its cards."""
    _require_deck_idle(name, data)
    store = DeckStore(data)
    count = _cards(len(store.deck(name).cards))
    what = f"{name} ({count})" if card is None else f"{store.taught(name, card).card.id} from {name}"
    if not yes:
        click.confirm(f"Delete {what}?", abort=True)
    if card is None:
        store.delete(name)
    else:
        store.delete_card(name, card)
    click.echo(f"Deleted {what}.")


def _state_in_play(data: Path) -> State:
    """Read from the journal, since a table may be running beside this command."""
    if not (data / JOURNAL).exists():
        return State()
    try:
        with read_journal(data) as journal:
            return journal.state_in_play()
    except sqlite3.Error:
        raise BadInput(gettext("The saved games cannot be read: `companion doctor` says why.")) from None


def _require_deck_idle(name: str, data: Path) -> None:
    state = _state_in_play(data)
    deck_guard.require_no_game_with(state, name)
    deck_guard.require_no_journey_with(state, name)


def _card_from(files: list[Path]) -> TaughtCard:
    """From the one readable picture among the files that share a card's id."""
    readable = [file for file in files if file.suffix.lower() in PICTURES]
    if not readable:
        raise BadInput(f"{files[0]} is in a format that cannot be read; save it as a JPEG or PNG.")
    file, *others = readable
    if others:
        raise BadInput(f"{file.name} and {others[0].name} would be the same card; keep one of them.")
    return teaching.from_photo(Card(id=file.stem, name=file.stem), load_picture(file))


def _pictures_in(folder: Path) -> list[list[Path]]:
    """Grouped by card id, without the hidden files and notes that computers leave in a folder."""
    by_stem: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        is_picture = file.suffix.lower() in PICTURES | UNREADABLE_PICTURES and not file.is_dir()
        if is_picture and not file.name.startswith("."):
            by_stem.setdefault(file.stem, []).append(file)
    if not by_stem:
        raise BadInput(f"{folder} holds no JPEG, PNG, WebP, TIFF or BMP pictures.")
    if len(by_stem) > MAX_CARDS:
        raise BadInput(f"{folder} holds {len(by_stem)} pictures, and a deck at most {MAX_CARDS} cards.")
    return list(by_stem.values())


def _cards(count: int) -> str:
    return "1 card" if count == 1 else f"{count} cards"
