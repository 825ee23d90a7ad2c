"""Imports many saved pages as one edit. A page that cannot be taken is left out, with the reason."""

from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from companion.errors import BadInput
from companion.packs.edits import CheckedPage, Edit, page_edit
from companion.packs.files import Files
from companion.packs.loader import read_pack
from companion.packs.page_import import split_page, text_of
from companion.text.translation import gettext

MAX_PAGES = 200
ENDINGS = ".txt", ".md", ".text"


class KeptPage(NamedTuple):
    title: str
    encounter: str | None
    """None for the words of a built-in game."""
    notes: list[str]


class Batch(NamedTuple):
    edit: Edit
    kept: list[KeptPage]
    left_out: list[str]


def is_a_page(name: str) -> bool:
    path = PurePosixPath(name)
    return path.suffix.lower() in ENDINGS and not path.name.startswith(".")


def import_pages(files: Files, saved: Iterable[tuple[str, bytes]], replace: bool = False) -> Batch:
    """`saved` has each file's name and content."""
    saved, changes, kept, left_out = sorted(saved), dict[str, bytes](), [], []
    if not 0 < len(saved) <= MAX_PAGES:
        raise BadInput(gettext("Give from 1 to %(most)s pages, each a .txt or .md file.", most=MAX_PAGES))
    encounters = dict(read_pack(files).encounters)
    for name, content in saved:
        try:
            sections, notes = split_page(text_of(content))
            edit = page_edit({**files, **changes}, CheckedPage(**dict(sections)), encounters)
            if edit.replaces and (edit.file in changes or not replace):
                raise BadInput(gettext("The pack has other words for “%(title)s”.", title=sections.title))
        except BadInput as error:
            left_out.append(f"{name}: {error}")
            continue
        written = {file: content for file, content in edit.changes.items() if content is not None}
        changes |= written
        encounter = PurePosixPath(edit.file).stem if edit.file.startswith("encounters/") else None
        if encounter:
            encounters[encounter] = read_pack({"pack.toml": files["pack.toml"], **written}).encounters[
                encounter
            ]
        if edit.hides:
            notes.append(gettext("It will be played in place of the built-in “%(title)s”.", title=edit.hides))
        kept.append(KeptPage(sections.title, encounter, notes))
    return Batch(Edit(changes), kept, left_out)
