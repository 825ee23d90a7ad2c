"""Options that several commands share."""

from pathlib import Path

import click
from platformdirs import user_data_path

from companion.text.translation import use_language

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("table-companion"),
    envvar="COMPANION_DATA",
    metavar="DIR",
    help="Where games, decks, packs and settings are kept.",
)


def _use_the_language(context: click.Context, option: click.Parameter, code: str | None) -> None:
    if code:
        from companion.text.catalogues import language_called, language_names  # Babel is slow to import

        use_language(language_called(click.Choice([*language_names()]).convert(code, option, context)))


language_option = click.option(
    "--language",
    metavar="CODE",
    expose_value=False,
    callback=_use_the_language,
    help="Such as de. The default is en.",
)
