"""`companion deck print`: the print-and-play deck."""

from pathlib import Path

import click

from companion.cli.options import language_option
from companion.errors import BadInput
from companion.files import write_whole
from companion.text.translation import gettext


@click.command("print")
@click.argument("out", metavar="OUT.pdf", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="Make pages of exactly this size. Without it, they print at true size on either.",
)
@language_option
def print_deck(out: Path, paper: str | None) -> None:
    """Make a PDF of the 52 spirits, to print and cut out."""
    from companion.decks.printing import deck_pdf  # the other `deck` commands need not wait for fpdf

    if out.suffix.lower() != ".pdf":
        raise BadInput(
            gettext("The deck is a PDF, so give a name that ends in .pdf, not %(name)s.", name=out.name)
        )
    if not out.parent.is_dir():
        raise BadInput(
            gettext("There is no folder %(folder)s to put %(name)s in.", folder=out.parent, name=out.name)
        )
    try:
        write_whole(out, deck_pdf(paper))
    except OSError as error:
        raise BadInput(
            gettext("%(path)s cannot be written: %(cause)s.", path=out, cause=error.strerror)
        ) from error
    click.echo(gettext("Wrote %(path)s. Print it at actual size; the last page tells how.", path=out))
