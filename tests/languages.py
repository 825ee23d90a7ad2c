"""A stretched language, in which any plain letter on a screen is a word that missed the catalogue."""

import re
import shutil
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from string import ascii_letters
from unittest.mock import patch

from babel.messages import Catalog
from babel.messages.pofile import write_po

from companion.cli.translation import template_of
from companion.content import LOCALE
from companion.text import catalogues

STRETCHED = "el"
"""Greek's code, since the words that Babel adds, such as "and", must have no plain letters either."""
LOOKALIKES = str.maketrans(ascii_letters, "áþçðéƒğĥíĵķļɱñöρʠŕšţüʋŵχýžÁßÇÐÉƑĞĤÍĴĶĻṀÑÖÞǪŔŠŢÜṼŴẊÝŽ")
KEPT = re.compile(r"(%\(\w+\)[-+.\d]*[sdrf]|</?\w[^>]*>|\{\w+\}|&\w+;)")


@cache
def box_template():
    return template_of(None)


def stretched(text):
    """About a third longer."""
    parts = KEPT.split(text)
    parts[::2] = (re.sub("[aeiu]", r"\g<0>\g<0>", part).translate(LOOKALIKES) for part in parts[::2])
    return "".join(parts)


def po_of(template, translate, code):
    catalogue = Catalog(locale=code, charset="utf-8", fuzzy=False)
    for line in (line for line in template if line.id):
        forms = tuple(map(translate, catalogues.forms_of(line.id)))
        catalogue.add(line.id, forms if line.pluralizable else forms[0], context=line.context)
    write_po(written := BytesIO(), catalogue, width=0)
    return written.getvalue()


@contextmanager
def with_the_stretched_language(folder):
    """Added as any language is: by one file."""
    shutil.copytree(LOCALE, folder, dirs_exist_ok=True)
    (folder / f"{STRETCHED}.po").write_bytes(po_of(box_template(), stretched, STRETCHED))
    with patch.object(catalogues, "LOCALE", folder):
        catalogues.language_names.cache_clear()
        yield
    catalogues.language_names.cache_clear()
