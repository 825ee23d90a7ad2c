"""`companion deck`: teaches, prints and keeps decks."""

from pathlib import Path

import click

from companion.cli.deck_lookup import id_among, state_in_play
from companion.cli.options import data_option
from companion.cli.print_deck import print_deck
from companion.cli.teach_deck import teach
from companion.decks import teaching
from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.store import DeckStore
from companion.decks.zip_file import export_deck, import_deck
from companion.engine import deck_guard
from companion.errors import BadInput
from companion.files import writing_whole
from companion.text.translation import gettext, ngettext


@click.group()
def deck() -> None:
    """Teach, print and keep decks."""


deck.add_command(teach)
deck.add_command(print_deck)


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
        card = store.taught(name, id_among(store.deck(name).cards, card)).card.id
        deck_guard.require_card_unused(state_in_play(data), store.deck(name), card)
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


def _require_deck_idle(name: str, data: Path) -> None:
    state, taught = state_in_play(data), DeckStore(data).deck(name)
    deck_guard.require_no_game_with(state, taught)
    deck_guard.require_no_journey_with(state, taught)
