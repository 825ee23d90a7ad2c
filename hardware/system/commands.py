"""Runs the system's programs for the root helper. No shell is involved."""

import subprocess

from companion.text.translation import gettext

TIMEOUT_SECONDS = 70


class CommandFailed(Exception):
    """The message is one sentence for the GM."""


def run(*command: str) -> str:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CommandFailed(
            gettext("The system's %(program)s did not run: %(cause)s.", program=command[0], cause=error)
        ) from None
    if done.returncode:
        raise CommandFailed(
            gettext(
                "The system's %(program)s failed: %(reason)s.",
                program=command[0],
                reason=_reason_in(done.stderr),
            )
        )
    return done.stdout.removesuffix("\n")


def _reason_in(errors: str) -> str:
    """nmcli puts warnings before its error, and hints after it."""
    lines = errors.strip().split("\n")
    reason = next((line for line in lines if line.startswith("Error: ")), lines[0])
    return reason.removeprefix("Error: ").rstrip(".") or gettext("it gave no reason")
