"""`companion deck teach`: from a folder of pictures, or from one PDF or sheet."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import click
import cv2
from rich.console import Console
from rich.progress import track

from companion.cli.deck_lookup import id_among, state_in_play
from companion.cli.options import data_option
from companion.decks import teaching
from companion.decks.model import Card
from companion.decks.sheets import NO_CARD_FOUND, faces_in_pdf, faces_in_picture, is_a_pdf
from companion.decks.store import MAX_CARDS, DeckStore, TaughtCard, check_deck_name, check_deck_size
from companion.engine import deck_guard
from companion.errors import BadInput
from companion.text.names import composed
from companion.text.translation import N_, gettext, ngettext
from companion.vision.pictures import ENDINGS, decode_picture, encode_jpeg, load_picture, read_file

UNREADABLE_PICTURES = {".avif", ".gif", ".dng"}
ENOUGH_PIXELS = 1800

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


@click.command()
@click.argument("name")
@click.argument("source", metavar="DIR|FILE", type=click.Path(exists=True, path_type=Path))
@data_option
def teach(name: str, source: Path, data: Path) -> None:
    """Teach a deck from one picture of each card, or from a print-and-play PDF or a scanned sheet.

    In a folder, a file's name, without its ending, is the card's id; call the back "face down". If the deck
    exists, these cards are added to it or taught again, and its others stay. A picture that cannot be used is
    named, the rest are taught, and the exit status is 1.

    The cards of a PDF or sheet are added as "Card 1", "Card 2" and so on: name them on the Decks page.
    """
    cv2.setNumThreads(1)
    check_deck_name(name)
    store, console = DeckStore(data), Console(stderr=True)
    known = store.deck(name).cards if name in store else ()
    if known:
        deck_guard.require_no_game_with(state_in_play(data), store.deck(name))
    by_id = _in_folder(source, known) if source.is_dir() else _in_sheets(source, known)
    check_deck_size(len({*by_id, *(card.id for card in known)}))
    taught, refusals = list[str](), list[str]()

    def cards() -> Iterator[TaughtCard]:
        quiet = not console.is_terminal
        for card_id in track(by_id, gettext("Teaching"), console=console, transient=True, disable=quiet):
            try:
                yield by_id[card_id]()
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


def _in_folder(folder: Path, known: Sequence[Card]) -> dict[str, Callable[[], TaughtCard]]:
    by_id = {id_among(known, same_id[0].stem): same_id for same_id in _pictures_in(folder)}
    return {card_id: partial(_card_from, card_id, files) for card_id, files in by_id.items()}


def _in_sheets(file: Path, known: Sequence[Card]) -> dict[str, Callable[[], TaughtCard]]:
    data, name = read_file(file), str(file)
    faces = (
        faces_in_pdf(data, name)
        if is_a_pdf(data)
        else faces_in_picture(decode_picture(data, name, enough=ENOUGH_PIXELS))
    )
    taken = {text for card in known for text in (card.id, card.name)}
    titles = (
        title for number in count(1) if (title := gettext("Card %(number)s", number=number)) not in taken
    )
    cards = {
        title: partial(teaching.from_jpeg, Card(id=title, name=title), encode_jpeg(face))
        for face, title in zip(islice(faces, MAX_CARDS + 1), titles, strict=False)
    }
    if not cards:
        raise BadInput(gettext(NO_CARD_FOUND))
    return dict(cards)


def _card_from(card_id: str, files: list[Path]) -> TaughtCard:
    """From the one readable picture among the files that share a card's id."""
    readable = [file for file in files if file.suffix.lower() in ENDINGS]
    if not readable:
        raise BadInput(
            gettext("%(path)s is in a format that cannot be read; save it as a JPEG or PNG.", path=files[0])
        )
    # A phone's export often holds each photo twice, as HEIC and as JPEG.
    file, *others = [file for file in readable if file.suffix.lower() not in (".heic", ".heif")] or readable
    if others:
        raise BadInput(
            gettext(
                "%(name)s and %(other)s would be the same card; keep one of them.",
                name=file.name,
                other=others[0].name,
            )
        )
    return teaching.from_photo(Card(id=card_id, name=composed(card_id)), load_picture(file, ENOUGH_PIXELS))


def _pictures_in(folder: Path) -> list[list[Path]]:
    """Grouped by card id, without the hidden files and notes that computers leave in a folder."""
    by_stem: dict[str, list[Path]] = {}
    for file in sorted(folder.iterdir()):
        is_picture = file.suffix.lower() in ENDINGS | UNREADABLE_PICTURES and not file.is_dir()
        if is_picture and not file.name.startswith("."):
            by_stem.setdefault(composed(file.stem), []).append(file)
        elif file.suffix.lower() == ".pdf" and not file.name.startswith("."):
            warning = gettext(
                "Warning: %(name)s was passed over; to teach from it, give it in place of the folder.",
                name=file.name,
            )
            click.echo(warning, err=True)
    if not by_stem:
        raise BadInput(
            gettext("%(folder)s holds no JPEG, PNG, HEIC, WebP, TIFF or BMP pictures.", folder=folder)
        )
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
