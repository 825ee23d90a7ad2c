"""Options that several commands share."""

from pathlib import Path

import click
from platformdirs import user_data_path

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("table-companion"),
    envvar="COMPANION_DATA",
    metavar="DIR",
    help="Where games, decks, packs and settings are kept.",
)
