"""`companion deck print`: the print-and-play deck."""

from pathlib import Path

import click

from companion.errors import BadInput
from companion.files import write_whole


@click.command("print")
@click.argument("out", metavar="OUT.pdf", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="Make pages of exactly this size. Without it, they print at true size on either.",
)
def print_deck(out: Path, paper: str | None) -> None:
    """Make a PDF of the 52 spirits, to print and cut out."""
    from companion.decks.printing import deck_pdf  # the other `deck` commands need not wait for fpdf

    if out.suffix.lower() != ".pdf":
        raise BadInput(f"The deck is a PDF, so give a name that ends in .pdf, not {out.name}.")
    if not out.parent.is_dir():
        raise BadInput(f"There is no folder {out.parent} to put {out.name} in.")
    try:
        write_whole(out, deck_pdf(paper))
    except OSError as error:
        raise BadInput(f"{out} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {out}. Print it at actual size; the last page tells how.")
