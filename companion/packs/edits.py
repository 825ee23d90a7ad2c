"""The two changes that the box makes to a pack: an imported page, and a card's links. Each is one file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import String

from companion.errors import BadInput
from companion.files import write_whole
from companion.packs.builtin_words import builtin_words
from companion.packs.files import ABOUT, CARDS, Files, check_size, files_in
from companion.packs.links import plain
from companion.packs.loader import read_pack
from companion.packs.page_import import Sections
from companion.packs.schema import FORMAT, Link
from companion.rules.games import GAMES, ROLE_GAMES
from companion.text.translation import gettext
from companion.text.words import BLANK

Table = dict[str, Any]

GAINING = r"gain|win|won|receiv|earn|claim|tak|get|keep|award|grant"
LOSING = r"los[eit]|discard|forfeit|surrender|g[ai]v\w+ (?:up|back)"
VERB = re.compile(rf"\b(?:{GAINING}|(?P<losing>{LOSING}))")


@dataclass(frozen=True)
class Edit:
    file: str
    content: bytes
    replaces: bool = False
    """Whether words that the pack had would be lost."""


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
    files = {**files_or_new(folder), edit.file: edit.content}
    check_size(map(len, files.values()))
    read_pack(files)
    path = folder / edit.file
    if not path.parent.resolve().is_relative_to(folder.resolve()):
        raise BadInput(
            gettext("%(folder)s leads outside the pack: make it a plain folder.", folder=path.parent)
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (folder / ABOUT).exists():
        write_whole(folder / ABOUT, files[ABOUT])
    write_whole(path, edit.content)


def link_edit(files: Files, card: str, link: Link) -> Edit:
    document = _document(files, CARDS)
    document.pop(card, None)
    if fields := link.model_dump(exclude_none=True):
        document[card] = fields
    return Edit(CARDS, tomlkit.dumps(document).encode())


def page_edit(files: Files, sections: Sections) -> Edit:
    """A page for a built-in game replaces only its words. Any other becomes an encounter."""
    title = " ".join(BLANK.sub(r"(\1)", sections.title).split())
    texts = {name: _as_written(text) for name, text in sections if name != "title" and text.strip()}
    if not (re.search(r"[^\W_]", title) and "story" in texts and "challenge" in texts):
        raise BadInput(gettext("A page needs a title, a story and a challenge."))
    name = plain(title)
    if name in ROLE_GAMES:
        return _words_edit(files, name, title, texts)
    known = {plain(page.title): one for one, page in reversed(read_pack(files).encounters.items())}
    file = f"encounters/{known.get(name, name[:50])}.toml"
    outcomes = {result: list(_outcome(result, texts.pop(result, ""))) for result in ("passed", "failed")}
    labels = {"yes": _say("yes"), "no": _say("no")}
    start = [
        {"ask": _say("result"), **labels, "keep": "won"},
        {"if": "won", "then": "passed", "else": "failed"},
    ]
    page = {"title": title, **{key: _long(text) for key, text in texts.items()}}
    content = tomlkit.dumps(page | {"steps": {"start": start, **outcomes}}).encode()
    return Edit(file, content, replaces=files.get(file, content) != content)


def _words_edit(files: Files, game: str, title: str, texts: dict[str, str]) -> Edit:
    file = f"words/{game}.toml"
    rules = "\n\n".join(filter(None, (texts["challenge"], texts.pop("help", ""))))
    texts["challenge"] = texts["rules"] = rules
    if "failed" in texts:
        texts |= dict.fromkeys(GAMES[game].failure_words, texts["failed"])
    bargain = texts.pop("bargain", None)
    wanted = {game: {"title": title, **texts}} | ({"bargains": {game: bargain}} if bargain else {})
    document, replaces = _document(files, file), False
    for heading, words in wanted.items():
        table = document.setdefault(heading, tomlkit.table())
        for key, text in words.items():
            replaces |= table.get(key, text).strip() != text
            table[key] = text if key in ("title", game) else _long(text)
    return Edit(file, tomlkit.dumps(document).encode(), replaces)


def _outcome(result: str, text: str) -> Iterator[Table]:
    """The box cannot follow the page's own rules, so it asks about each reward that the outcome names."""
    named = (text or ("blessing" if result == "passed" else "curse")).lower()
    # Losses first, since it is the newest card that is taken.
    for does, boon in sorted(set(_rewards_in(named)), reverse=True):
        question = _say(boon if does == "give" else f"lost_{boon}")
        yield {"ask": _long(f"{text}\n\n{question}".strip()), "for": "players", "keep": f"{does}_{boon}"}
        yield {"effect": does, "what": boon, "who": f"{does}_{boon}"}
    if result == "failed" and "curse" in named:
        yield {"effect": "curse"}
    yield {"say": _long(text or builtin_words().say(f"tale.{result}")), "result": result}


def _rewards_in(text: str) -> Iterator[tuple[str, str]]:
    """Each is given or taken by the last verb before it in its sentence, or else by the first one after."""
    for sentence in re.split(r"[.!?\n]", text):
        for boon in re.finditer("blessing|bargain", sentence):
            verbs = [*VERB.finditer(sentence, 0, boon.start())][-1:] or [*VERB.finditer(sentence, boon.end())]
            yield "take" if verbs and verbs[0]["losing"] else "give", boon[0]


def _say(key: str) -> str:
    return builtin_words().say(f"tale.imported.{key}")


def _as_written(text: str) -> str:
    """Escape the braces in a published page, which are not blanks."""
    return BLANK.sub(r"\\{\1\\}", "\n".join(text.strip().splitlines()))


def _long(text: str) -> String:
    return tomlkit.string(f"{text}\n", multiline=True)


def _document(files: Files, file: str) -> tomlkit.TOMLDocument:
    return tomlkit.parse(files.get(file, b"").decode("utf-8-sig"))
