"""`companion deck`: teaches, prints and keeps decks."""

import sqlite3
from collections.abc import Iterator, Sequence
from itertools import chain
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
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard, check_deck_name, check_deck_size
from companion.decks.zip_file import export_deck, import_deck
from companion.engine import deck_guard
from companion.errors import BadInput
from companion.files import writing_whole
from companion.rules.state import State
from companion.storage.journal_reader import read_journal
from companion.storage.schema import JOURNAL
from companion.text.names import composed
from companion.text.translation import N_, gettext, ngettext
from companion.vision.pictures import load_picture

PICTURES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp"}
UNREADABLE_PICTURES = {".heic", ".heif", ".avif", ".gif", ".dng"}

WARNINGS = {
    "blank": N_("Warning: %(card)s looks blank, so it will not be read."),
    "blurred": N_("Warning: %(card)s is blurred; teach it again from a sharper picture."),
    "uncut": N_(
        "Warning: no outline was found for %(card)s; if table shows around it, "
        "teach it again on a darker one."
    ),
    "alike": N_(
        "Warning: %(card)s looks too like %(other)s, so neither may be named; "
        "delete one if they are the same card."
    ),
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
    known = store.deck(name).cards if name in store else ()
    if known:
        deck_guard.require_no_game_with(_state_in_play(data), store.deck(name))
    by_id = {_id_among(known, same_id[0].stem): same_id for same_id in files}
    check_deck_size(len({*by_id, *(card.id for card in known)}))
    taught, refusals = list[str](), list[str]()

    def cards() -> Iterator[TaughtCard]:
        quiet = not console.is_terminal
        for card_id in track(by_id, gettext("Teaching"), console=console, transient=True, disable=quiet):
            try:
                yield _card_from(card_id, by_id[card_id])
                taught.append(card_id)
            except BadInput as refusal:
                refusals.append(str(refusal))

    if first := next(stream := cards(), None):
        store.put(name, chain([first], stream))
    for reason in refusals:
        click.ClickException(reason).show()
    if not taught:
        raise BadInput(gettext("No card was taught."))
    for warning in teaching.warnings_for(store, name, taught):
        click.echo(gettext(WARNINGS[warning.kind], card=warning.card, other=warning.other), err=True)
    click.echo(_taught_summary(name, len(taught), again=len({*taught} & {card.id for card in known})))
    if refusals:
        raise BadInput(
            ngettext(
                "%(num)s card could not be taught; see above, then teach the folder again.",
                "%(num)s cards could not be taught; see above, then teach the folder again.",
                len(refusals),
            )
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
        count = len(teaching.deck_named(each, data).cards)
        if each in BUILTIN_DECKS:
            click.echo(
                ngettext(
                    "%(name)s: %(num)s card, built in", "%(name)s: %(num)s cards, built in", count, name=each
                )
            )
        else:
            click.echo(ngettext("%(name)s: %(num)s card", "%(name)s: %(num)s cards", count, name=each))


@deck.command()
@click.argument("name")
@click.argument("out", metavar="OUT.zip", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def export(name: str, out: Path, data: Path) -> None:
    """Write a taught deck, with its pictures, to a new zip file."""
    if out.exists():
        raise BadInput(gettext("%(path)s exists already; choose another name.", path=out))
    if not out.parent.is_dir():
        raise BadInput(
            gettext("There is no folder %(folder)s to put %(name)s in.", folder=out.parent, name=out.name)
        )
    with writing_whole(out) as archive:
        export_deck(DeckStore(data), name, archive)
    click.echo(gettext("Wrote %(path)s.", path=out))


@deck.command("import")
@click.argument("file", metavar="FILE.zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", metavar="NAME", help="Give the deck this name instead of its own.")
@data_option
def import_zip(file: Path, name: str | None, data: Path) -> None:
    """Add an exported deck. It never replaces one."""
    with file.open("rb") as archive:
        name = import_deck(DeckStore(data), archive, name)
    count = len(teaching.deck_named(name, data).cards)
    click.echo(
        ngettext("Imported %(name)s: %(num)s card.", "Imported %(name)s: %(num)s cards.", count, name=name)
    )


@deck.command()
@click.argument("name")
@click.argument("new_name")
@data_option
def rename(name: str, new_name: str, data: Path) -> None:
    """Give a taught deck another name."""
    _require_deck_idle(name, data)
    DeckStore(data).rename(name, new_name)
    click.echo(gettext("%(name)s is now %(new_name)s.", name=name, new_name=new_name))


@deck.command()
@click.argument("name")
@click.option("--card", metavar="ID", help="Delete only this card.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@data_option
def delete(name: str, card: str | None, yes: bool, data: Path) -> None:
    """Delete a taught deck, or one of its cards."""
    _require_deck_idle(name, data)
    store = DeckStore(data)
    count = len(store.deck(name).cards)
    if card is None:
        question = ngettext(
            "Delete %(name)s (%(num)s card)?", "Delete %(name)s (%(num)s cards)?", count, name=name
        )
        done = ngettext(
            "Deleted %(name)s (%(num)s card).", "Deleted %(name)s (%(num)s cards).", count, name=name
        )
    else:
        card = store.taught(name, _id_among(store.deck(name).cards, card)).card.id
        deck_guard.require_card_unused(_state_in_play(data), store.deck(name), card)
        question, done = (
            gettext("Delete %(card)s from %(name)s?", card=card, name=name),
            gettext("Deleted %(card)s from %(name)s.", card=card, name=name),
        )
    if not yes:
        click.confirm(question, abort=True)
    if card is None:
        store.delete(name)
    else:
        store.delete_card(name, card)
    click.echo(done)


def _state_in_play(data: Path) -> State:
    """The state of the table in play, from the journal, since a table may be running beside this command."""
    if not (data / JOURNAL).exists():
        return State()
    try:
        with read_journal(data) as journal:
            return journal.state_in_play()
    except sqlite3.Error:
        raise BadInput(gettext("The saved games cannot be read: `companion doctor` says why.")) from None


def _require_deck_idle(name: str, data: Path) -> None:
    state, taught = _state_in_play(data), DeckStore(data).deck(name)
    deck_guard.require_no_game_with(state, taught)
    deck_guard.require_no_journey_with(state, taught)


def _id_among(cards: Sequence[Card], wanted: str) -> str:
    """The id that a card has already, if only the encoding of its accents differs."""
    return next((card.id for card in cards if composed(card.id) == composed(wanted)), wanted)


def _card_from(card_id: str, files: list[Path]) -> TaughtCard:
    """From the one readable picture among the files that share a card's id."""
    readable = [file for file in files if file.suffix.lower() in PICTURES]
    if not readable:
        raise BadInput(
            gettext("%(path)s is in a format that cannot be read; save it as a JPEG or PNG.", path=files[0])
        )
    file, *others = readable
    if others:
        raise BadInput(
            gettext(
                "%(name)s and %(other)s would be the same card; keep one of them.",
                name=file.name,
                other=others[0].name,
            )
        )
    return teaching.from_photo(Card(id=card_id, name=composed(card_id)), load_picture(file))


def _pictures_in(folder: Path) -> list[list[Path]]:
    """Grouped by card id, without the hidden files and notes that computers leave in a folder."""
    by_stem: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        is_picture = file.suffix.lower() in PICTURES | UNREADABLE_PICTURES and not file.is_dir()
        if is_picture and not file.name.startswith("."):
            by_stem.setdefault(composed(file.stem), []).append(file)
        elif file.suffix.lower() == ".pdf" and not file.name.startswith("."):
            warning = gettext(
                "Warning: %(name)s was passed over; save each card as a JPEG or PNG.", name=file.name
            )
            click.echo(warning, err=True)
    if not by_stem:
        raise BadInput(gettext("%(folder)s holds no JPEG, PNG, WebP, TIFF or BMP pictures.", folder=folder))
    if len(by_stem) > MAX_CARDS:
        raise BadInput(
            gettext(
                "%(folder)s holds %(count)s pictures, and a deck at most %(limit)s cards.",
                folder=folder,
                count=len(by_stem),
                limit=MAX_CARDS,
            )
        )
    return list(by_stem.values())


def _taught_summary(name: str, count: int, again: int) -> str:
    if not again:
        return ngettext(
            "Taught %(num)s card to %(name)s.", "Taught %(num)s cards to %(name)s.", count, name=name
        )
    return ngettext(
        "Taught %(num)s card to %(name)s, %(again)s of them again.",
        "Taught %(num)s cards to %(name)s, %(again)s of them again.",
        count,
        name=name,
        again=again,
    )
