"""`companion replay`: referee written-down games."""

import json
from contextlib import closing
from pathlib import Path

import click

from companion.decks.builtin import builtin_deck
from companion.engine.command import Command
from companion.engine.table import Table
from companion.engine.views import Json
from companion.errors import BadInput, Refused
from companion.rules.game import Viewer
from companion.rules.refusal import Malformed
from companion.storage.journal import Journal
from companion.text.translation import Language, gettext, use_language

MAX_FILE_BYTES = 10_000_000


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each file.")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
def replay(as_json: bool, files: tuple[str, ...]) -> None:
    """Referee written-down games: one JSON command a line."""
    games = [(file, _lines_of(Path(file))) for file in files]
    for file, lines in games:
        refused, view = referee(lines)
        if as_json:
            click.echo(json.dumps({"file": file, "refused": list(refused), "view": view}))
            continue
        for number, reason in refused.items():
            click.echo(f"{file}:{number}: {reason}")
        click.echo(f"{file}: {_summary(view)}")


def referee(lines: list[str]) -> tuple[dict[int, str], Json]:
    """Play the commands. No time passes and the draws are fixed, so equal files give equal views."""
    refused = {}
    with closing(Journal(None)) as journal:
        table = Table(journal, builtin_deck, now=lambda: 0, new_secret=lambda: "replay")
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    table.execute(Command.from_json(line))
            except (Malformed, Refused) as error:
                refused[number] = str(error)
        use_language(Language())  # each file starts at a new box
        return refused, table.snapshot.view_at(0, Viewer.GM)


def _lines_of(file: Path) -> list[str]:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise BadInput(
            gettext(
                "%(file)s is over %(megabytes)s MB, too long for a written-down game.",
                file=file,
                megabytes=MAX_FILE_BYTES // 1000000,
            )
        )
    try:
        # Not splitlines, which also breaks at characters that a name may hold.
        return file.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise BadInput(
            gettext("%(file)s is not UTF-8 text: save it again with that encoding.", file=file)
        ) from None


def _summary(view: Json) -> str:
    game = view["game"]
    if game:
        outcome = f"{game['name']}: " + (game["result"] or gettext("still being played"))
    else:
        outcome = gettext("no game")
    if view["fled"]:
        return gettext(
            "%(outcome)s; Curses: %(curses)s; the party has fled", outcome=outcome, curses=view["curses"]
        )
    return gettext("%(outcome)s; Curses: %(curses)s", outcome=outcome, curses=view["curses"])
