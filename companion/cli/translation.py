"""`companion translation`: make a translator's template, and check a catalogue against it."""

from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from pathlib import Path

import click
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.standard import RANK_NAMES
from companion.errors import BadInput
from companion.files import write_whole
from companion.packs.builtin_words import builtin_words
from companion.packs.drafts import starter_texts
from companion.packs.files import files_in
from companion.packs.links import ARTICLES
from companion.packs.loader import builtin_pack, own_texts, read_pack
from companion.packs.translations import add_words, problems_of
from companion.text.catalogues import parse_catalogue
from companion.text.translation import gettext, ngettext

PACKAGES = "web", "companion", "hardware"
METHODS = [("**.py", "python"), ("templates/**.html", "jinja2")]
JINJA = dict.fromkeys(("trimmed", "newstyle_gettext", "trim_blocks", "lstrip_blocks"), "true")
OPTIONS = {"templates/**.html": JINJA | {"extensions": "jinja2.ext.i18n", "silent": "false"}}

pack_option = click.option(
    "--pack", metavar="DIR", type=click.Path(path_type=Path), help="This pack's own words, and not the box's."
)


@click.group()
def translation() -> None:
    """Make a template to translate the box or a pack from, or check a translation."""


@translation.command()
@click.argument("out", metavar="OUT.pot", type=click.Path(dir_okay=False, path_type=Path))
@pack_option
def extract(out: Path, pack: Path | None) -> None:
    """Write every line that there is to translate."""
    if out.suffix != ".pot":
        raise BadInput(gettext("Give a name that ends in .pot, so that no translation is written over."))
    write_po(written := BytesIO(), template := template_of(pack), width=0, include_lineno=False)
    write_whole(out, written.getvalue())
    click.echo(gettext("Wrote %(path)s. Lines: %(lines)s.", path=out, lines=len(template)))


@translation.command()
@click.argument("file", metavar="FILE.po", type=click.Path(dir_okay=False, path_type=Path))
@pack_option
def check(file: Path, pack: Path | None) -> None:
    """Name each line that is missing, stale, or has the wrong blanks."""
    try:
        catalogue = parse_catalogue(file.read_bytes())
    except BadInput as error:
        raise BadInput(f"{file}: {error}.") from None
    if problems := [*problems_of(catalogue, template_of(pack))]:
        click.echo("\n".join(problems))
        raise BadInput(ngettext("%(num)s problem found.", "%(num)s problems found.", len(problems)))
    click.echo(gettext("%(path)s is complete.", path=file))


def template_of(pack: Path | None) -> Catalog:
    template = Catalog(project="Table Companion", charset="utf-8", header_comment="", fuzzy=False)
    if pack:
        return add_words(template, own_texts(read_pack(files_in(pack))).items())
    for package in PACKAGES:
        found = extract_from_dir(str(files(package)), METHODS, OPTIONS, comment_tags=["Translators:"])
        for file, line, message, comments, _ in found:
            template.add(message, locations=[(f"{package}/{file}", line)], auto_comments=comments)
    return add_words(template, _box_words())


def _box_words() -> Iterator[tuple[str, str]]:
    yield "articles", ARTICLES
    yield from (("index", letter) for letter in RANK_NAMES)
    yield from (("card", card.name) for deck in BUILTIN_DECKS.values() for card in deck.cards)
    yield from {**builtin_words().texts, **builtin_pack().texts, **starter_texts()}.items()
