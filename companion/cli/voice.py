"""`companion voice`: fetch a voice for the narrator, and try it."""

from contextlib import closing
from pathlib import Path

import click
import numpy as np

from companion.cli.options import data_option
from companion.errors import BadInput
from companion.narrator import voices
from companion.narrator.piper import Piper
from companion.sound.samples import as_wav
from companion.storage.settings import usable_settings
from companion.text.catalogues import language_called
from companion.text.sentences import for_speaking, sentences_of
from companion.text.translation import Language, gettext

MAX_CHARACTERS = 20_000


@click.group()
def voice() -> None:
    """Fetch a voice for the narrator, or try it."""


@voice.command()
@click.argument("name", required=False)
@data_option
def install(name: str | None, data: Path) -> None:
    """Fetch one of Piper's voices, and narrate with it. This needs the internet, once.

    The default is the voice for the box's language.
    """
    name = name or voices.default_voice(_language_of(data))
    click.echo(gettext("Fetching %(name)s…", name=name))
    model = voices.install(name, data)
    click.echo(
        gettext("The narrator now speaks with %(name)s, from %(folder)s.", name=name, folder=model.parent)
    )


@voice.command()
@click.argument("text")
@click.argument("out", metavar="OUT.wav", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def say(text: str, out: Path, data: Path) -> None:
    """Speak a line into a 16-bit WAV file, as the narrator would."""
    sentences = [speech for speech in map(for_speaking, sentences_of(text)) if any(map(str.isalnum, speech))]
    if not sentences or len(text) > MAX_CHARACTERS:
        raise BadInput(gettext("Give some words to say, up to %(limit)s characters.", limit=MAX_CHARACTERS))
    voices.require_piper()
    if (model := voices.voice_in(data, _language_of(data).code)) is None:
        raise BadInput(gettext("No voice is installed: run `companion voice install`."))
    with closing(Piper(model)) as piper:
        out.write_bytes(as_wav(np.concatenate([piper.say(sentence) for sentence in sentences])))


def _language_of(data: Path) -> Language:
    return language_called(usable_settings(data).settings.hosting.language)
