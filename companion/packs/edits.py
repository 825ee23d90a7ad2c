"""The changes that the box makes to a pack: a page imported or removed, and a card's links."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit
from tomlkit.items import String

from companion.errors import BadInput
from companion.files import write_whole
from companion.packs.bookings import BOOKINGS, Booking, bookings_in
from companion.packs.files import ABOUT, CARDS, Files, check_size, files_in, paths_in
from companion.packs.links import plain
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.page_import import Sections
from companion.packs.schema import FORMAT, Link, Page
from companion.rules.games import GAMES, ROLE_GAMES
from companion.text.names import numbered, slug
from companion.text.toml_errors import parse_toml
from companion.text.translation import gettext
from companion.text.words import BLANK, flatten

Table = dict[str, Any]


@dataclass(frozen=True)
class Edit:
    changes: Mapping[str, bytes | None]
    """The new content of each file, or None to delete it."""
    replaces: bool = False
    """Whether words that the pack had would be lost."""
    hides: str | None = None
    """The title of the built-in encounter in whose place the page would be played."""

    @property
    def file(self) -> str:
        return next(iter(self.changes))


class CheckedPage(Sections):
    """With what each outcome books. Where that is None, it is guessed from the words."""

    passed_books: list[Booking] | None = None
    failed_books: list[Booking] | None = None

    def bookings(self, result: str) -> list[Booking]:
        chosen = self.passed_books if result == "passed" else self.failed_books
        return (
            bookings_in(getattr(self, result), result)
            if chosen is None
            else sorted({*chosen}, key=BOOKINGS.index)
        )


def files_or_new(folder: Path) -> Files:
    """The files of a valid pack, or of an empty one where there is none yet."""
    about = tomlkit.dumps(
        {"format": FORMAT, "title": folder.resolve().name.capitalize() or gettext("My pack")}
    )
    files = {ABOUT: about.encode(), **(files_in(folder) if folder.exists() else {})}
    read_pack(files)
    return files


def apply(edit: Edit, folder: Path) -> None:
    """Write the edit, but only if the whole pack would still be valid."""
    edited = {**files_or_new(folder), **edit.changes}
    files = {name: content for name, content in edited.items() if content is not None}
    check_size({name: len(content) for name, content in files.items()})
    read_pack(files)
    known = paths_in(folder)
    paths = {name: known.get(name, folder / name) for name in edit.changes}
    for path in paths.values():
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise BadInput(
                gettext("%(folder)s leads outside the pack: make it a plain folder.", folder=path.parent)
            )
        path.parent.mkdir(parents=True, exist_ok=True)
    if ABOUT not in known:
        write_whole(folder / ABOUT, files[ABOUT])
    for name, path in paths.items():
        if name in files:
            write_whole(path, files[name])
        else:
            path.unlink()


def link_edit(files: Files, key: str, link: Link, inherited: Link) -> Edit:
    """An empty link is written too, if without it the card would have one that it has `inherited`."""
    document = _document(files, CARDS)
    document.pop(key, None)
    if link != Link() or inherited != Link():
        document[key] = link.model_dump(exclude_none=True)
    return Edit({CARDS: tomlkit.dumps(document).encode()})


def own_pages(files: Files) -> list[str]:
    """The files that an import may have written."""
    words = [f"words/{game}.toml" for game in ROLE_GAMES]
    return sorted(file for file in files if file.startswith("encounters/") or file in words)


def removal_edit(files: Files, file: str) -> Edit:
    """Links to the page go with it, unless a built-in page of its name takes its place."""
    if file not in own_pages(files):
        raise BadInput(gettext("The pack has no such page."))
    name, links = PurePosixPath(file).stem, _document(files, CARDS)
    stale = [link for link in links.values() if link.get("encounter") == name]
    if not stale or name in (*builtin_pack().encounters, *ROLE_GAMES):
        return Edit({file: None})
    for link in stale:
        del link["encounter"]
    return Edit({CARDS: tomlkit.dumps(links).encode(), file: None})


def page_edit(files: Files, page: CheckedPage, encounters: Mapping[str, Page] | None = None) -> Edit:
    """A page for a built-in game replaces only its words. Any other becomes an encounter.

    `encounters` are the pack's, if they have been read already.
    """
    title = " ".join(BLANK.sub(r"(\1)", page.title).split())
    written = {name: getattr(page, name) for name in Sections.model_fields if name != "title"}
    texts = {name: _as_written(text) for name, text in written.items() if text.strip()}
    if not (slug(title) and "story" in texts and "challenge" in texts):
        raise BadInput(gettext("A page needs a title, a story and a challenge."))
    if plain(title) in ROLE_GAMES:
        return _words_edit(files, plain(title), title, texts)
    encounters = encounters or read_pack(files).encounters
    name = name_for(title, encounters)
    outcomes = {
        result: list(_outcome(result, texts.pop(result, ""), page.bookings(result)))
        for result in ("passed", "failed")
    }
    labels = {"yes": _say("yes"), "no": _say("no")}
    start = [
        {"ask": _say("result"), **labels, "keep": "won"},
        {"if": "won", "then": "passed", "else": "failed"},
    ]
    words = {"title": title, **{key: multiline(text) for key, text in texts.items()}}
    file, content = (
        f"encounters/{name}.toml",
        tomlkit.dumps(words | {"steps": {"start": start, **outcomes}}).encode(),
    )
    hides = encounters[name].title if name in encounters and file not in files else None
    return Edit({file: content}, files.get(file, content) != content, hides)


def name_for(title: str, encounters: Mapping[str, Page]) -> str:
    """The name of the encounter that has this title, or else one that no other has."""
    stem = slug(plain(title))[:50] or "encounter"
    same_title = (name for name, page in encounters.items() if plain(page.title) == plain(title))
    return next(
        chain(same_title, (name for name in numbered(stem, "-") if name not in (*encounters, *GAMES)))
    )


def _words_edit(files: Files, game: str, title: str, texts: dict[str, str]) -> Edit:
    """Each text goes into the file that has its key already, since a key may stand only once."""
    rules = "\n\n".join(filter(None, (texts["challenge"], texts.pop("help", ""))))
    texts["challenge"] = texts["rules"] = rules
    if "failed" in texts:
        texts |= dict.fromkeys(GAMES[game].failure_words, texts["failed"])
    bargain = texts.pop("bargain", None)
    wanted = {game: {"title": title, **texts}} | ({"bargains": {game: bargain}} if bargain else {})
    usual, replaces = f"words/{game}.toml", False
    homes = {
        key: file
        for file in files
        if file.startswith("words/")
        for key, _ in flatten(parse_toml(files[file].decode("utf-8-sig")))
    }
    documents = {usual: _document(files, usual)}
    for heading, words in wanted.items():
        for key, text in words.items():
            file = homes.get(f"{heading}.{key}", usual)
            if file not in documents:
                documents[file] = _document(files, file)
            table = documents[file].setdefault(heading, tomlkit.table())
            replaces |= table.get(key, text).strip() != text
            table[key] = text if key in ("title", game) else multiline(text)
    return Edit({file: tomlkit.dumps(document).encode() for file, document in documents.items()}, replaces)


def _outcome(result: str, text: str, bookings: list[Booking]) -> Iterator[Table]:
    """The box cannot follow the page's own rules, so it asks who has each reward."""
    for booking in bookings:
        if booking == "curse":
            yield {"effect": "curse"}
            continue
        does, boon = booking.split("_")
        question = _say(boon if does == "give" else f"lost_{boon}")
        yield {"ask": multiline(f"{text}\n\n{question}".strip()), "for": "players", "keep": booking}
        yield {"effect": does, "what": boon, "who": booking}
    yield {"say": multiline(text or builtin_pack().in_language(f"tale.{result}").strip()), "result": result}


def _say(key: str) -> str:
    return builtin_pack().in_language(f"tale.imported.{key}")


def _as_written(text: str) -> str:
    """Escape the braces in a published page, which are not blanks."""
    return BLANK.sub(r"\\{\1\\}", "\n".join(text.strip().splitlines()))


def multiline(text: str) -> String:
    return tomlkit.string(f"{text}\n", multiline=True)


def _document(files: Files, file: str) -> tomlkit.TOMLDocument:
    return tomlkit.parse(files.get(file, b"").decode("utf-8-sig"))
