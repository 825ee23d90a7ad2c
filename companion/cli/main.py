"""The `companion` command."""

import importlib
import os
from typing import Any

import click

from companion.errors import BadInput, Refused
from companion.text.translation import gettext

# Our matrices are small, and a second thread would only spin. This must come before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# OpenCV and its FFmpeg would print their own complaints about a damaged clip.
os.environ.setdefault("OPENCV_LOG_LEVEL", "ERROR")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

COMMANDS = ("serve", "read", "replay", "deck", "pack", "translation", "voice", "doctor", "hall", "box")


class Companion(click.Group):
    """Imports a command only when it is run, so that `replay` never waits for OpenCV or `read` for Flask."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"companion.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BadInput, Refused) as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly when the output goes to `head`
        except OSError as error:
            source = error.filename or gettext("The system")
            raise click.ClickException(f"{source}: {error.strerror}.") from error


@click.group(cls=Companion)
@click.version_option(package_name="table-companion")
def main() -> None:
    """Read real cards, keep time and tell the story at a game table."""
