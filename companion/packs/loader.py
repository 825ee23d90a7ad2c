"""Turns a pack's files into a Pack, or into the list of all its mistakes."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, TypeVar, get_args

from babel.messages import Catalog
from pydantic import BaseModel, ValidationError

from companion.errors import BadInput
from companion.packs.builtin_words import builtin_prison, builtin_role_games, builtin_words
from companion.packs.checker import faults_in_script
from companion.packs.files import ABOUT, CARDS, PRISON, PROGRAMMES, Files, builtin_files, is_read
from companion.packs.media import EFFECTS, key_of, medium_of, problem_with
from companion.packs.problems import BrokenPack, Fault, faults_from
from companion.packs.role_checker import BLANKS, mistakes_in
from companion.packs.schema import FORMAT, About, Link, Pack, Page, Programme
from companion.packs.translations import add_words, problems_of, usable_words
from companion.rules.games import GAMES, ROLE_GAMES
from companion.rules.moment import Place
from companion.rules.prison_book import PrisonBook
from companion.rules.role_book import RoleBook
from companion.rules.state import KINDS
from companion.text.catalogues import language_names, parse_catalogue
from companion.text.suggestions import instead_of
from companion.text.toml_errors import parse_toml, place_and_cause
from companion.text.translation import gettext, listed
from companion.text.words import BLANK, flatten

MAX_FAULTS = 100
"""The check stops after this many, since suggesting a fix for each is slow."""

Parsed = TypeVar("Parsed", bound=BaseModel)


@cache
def builtin_pack() -> Pack:
    """The built-in pack, without the programmes of any game that has been removed."""
    pack = _PackLoader(builtin_files(), others=_games_with_words()).pack()
    playable = {*GAMES, *pack.encounters, *pack.role_books}
    programmes = {
        name: programme
        for name, programme in pack.programmes.items()
        if all(act.game in playable for act in programme.play)
    }
    return pack.model_copy(update={"programmes": programmes})


def _games_with_words() -> tuple[str, ...]:
    return tuple(key.removesuffix(".blurb") for key in builtin_words().texts if key.endswith(".blurb"))


def read_pack(files: Files) -> Pack:
    """The pack laid over the built-in one. Raises BrokenPack."""
    pack = _PackLoader(files, others=(*builtin_pack().encounters, *ROLE_GAMES)).pack().over(builtin_pack())
    if not (catalogues := _catalogues_in(files)):
        return pack
    translations = {code: _translation(file, files[file], pack) for code, file in catalogues.items()}
    return pack.model_copy(update={"translations": translations})


def own_texts(pack: Pack) -> dict[str, str]:
    """Those that it adds or changes."""
    ours = builtin_pack().texts
    return {key: text for key, text in pack.texts.items() if ours.get(key) != text}


def translation_warnings(files: Files, pack: Pack) -> Iterator[str]:
    """What would be shown untranslated."""
    for code, file in _catalogues_in(files).items():
        problems = [*problems_of(parse_catalogue(files[file]), add_words(Catalog(), own_texts(pack).items()))]
        if code not in language_names():
            problems = [
                gettext("The box has only these languages: %(codes)s.", codes=listed(language_names()))
            ]
        yield from (f"{file}: {problem}" for problem in problems)


def _catalogues_in(files: Files) -> dict[str, str]:
    return {PurePosixPath(file).stem: file for file in files if file.startswith("locale/")}


def _translation(file: str, content: bytes, pack: Pack) -> dict[str, str]:
    try:
        return usable_words(parse_catalogue(content), pack.texts)
    except BadInput as error:
        raise BrokenPack([Fault(file, gettext("the file"), str(error))]) from None


class _PackLoader:
    def __init__(self, files: Files, others: tuple[str, ...]) -> None:
        """`others` are the encounters that the pack may refer to without having them."""
        self._files = files
        self._others = others
        self._faults: list[Fault] = []

    def pack(self) -> Pack:
        about = self._about()
        for file in self._files:
            if not is_read(file):
                fix = gettext(
                    "it would never be read: put it in words/, encounters/ or games/, under a short, "
                    "plain name that ends in .toml"
                )
                self._note(Fault(file, gettext("its name"), fix))
        words, encounters = dict(self._words()), dict(self._encounters())
        cards, programmes = dict(self._cards()), dict(self._programmes())
        prison, role_books = self._prison(), dict(self._role_books())
        media = dict(
            self._media(
                [*encounters, *self._role_games(), *prison.obstacles, *builtin_prison().obstacles, "chase"]
            )
        )
        if self._faults or about is None:
            raise BrokenPack(self._faults)
        return Pack(
            about=about,
            words=words,
            encounters=encounters,
            cards=cards,
            programmes=programmes,
            role_books=role_books,
            prison=prison,
            media=media,
        )

    def _about(self) -> About | None:
        if ABOUT not in self._files:
            fix = gettext(
                'it is missing: create it, with the lines format = %(format)s and title = "My pack"',
                format=FORMAT,
            )
            self._note(Fault(ABOUT, gettext("the file"), fix))
            return None
        table = self._table(ABOUT)
        if table and isinstance(table.get("format"), int) and table["format"] > FORMAT:
            raise BrokenPack(
                [Fault(ABOUT, "format", gettext("this pack is for a newer Table Companion: upgrade"))]
            )
        return self._parsed(About, table, ABOUT)

    def _words(self) -> Iterator[tuple[str, str]]:
        ours, seen = builtin_words().texts, dict[str, str]()
        for file in self._files_in("words"):
            for key, text in flatten(self._table(file) or {}):
                if fix := _problem_with(key, text, ours, seen):
                    self._note(Fault(file, key, fix))
                seen[key] = file
                yield key, text

    def _encounters(self) -> Iterator[tuple[str, Page]]:
        for file in self._files_in("encounters"):
            name = PurePosixPath(file).stem
            if name in ROLE_GAMES:
                fix = gettext(
                    "that game's rules are built in: put its words in words/%(name)s.toml", name=name
                )
                self._note(Fault(file, gettext("its name"), fix))
            elif page := self._parsed(Page, self._table(file), file):
                self._note(*islice(faults_in_script(page, file), MAX_FAULTS))
                yield name, page

    def _cards(self) -> Iterator[tuple[str, Link]]:
        known = [*self._others, *(PurePosixPath(file).stem for file in self._files_in("encounters"))]
        for card, table in (self._table(CARDS) or {}).items() if CARDS in self._files else ():
            if link := self._parsed(Link, table, CARDS, at=f'["{card}"]'):
                if link.encounter and link.encounter not in known:
                    fix = gettext(
                        'no encounter is called "%(name)s": %(fix)s',
                        name=link.encounter,
                        fix=instead_of(link.encounter, known),
                    )
                    self._note(Fault(CARDS, f'["{card}"], encounter', fix))
                yield card, link

    def _programmes(self) -> Iterator[tuple[str, Programme]]:
        known = {
            *GAMES,
            *self._role_games(),
            *self._others,
            *(PurePosixPath(file).stem for file in self._files_in("encounters")),
        }
        for name, table in (self._table(PROGRAMMES) or {}).items() if PROGRAMMES in self._files else ():
            if programme := self._parsed(Programme, table, PROGRAMMES, at=f"[{name}]"):
                for game in (act.game for act in programme.play if act.game not in known):
                    fix = gettext(
                        'no game or encounter is called "%(name)s": %(fix)s',
                        name=game,
                        fix=instead_of(game, known),
                    )
                    self._note(Fault(PROGRAMMES, f"[{name}], play", fix))
                yield name, programme

    def _role_games(self) -> list[str]:
        return [*builtin_role_games(), *(PurePosixPath(file).stem for file in self._files_in("games"))]

    def _role_books(self) -> Iterator[tuple[str, RoleBook]]:
        taken = {*KINDS, *self._others, "encounter", "programme", "pack"}
        taken |= {key.partition(".")[0] for key in builtin_words().texts}
        for file in self._files_in("games"):
            if (name := PurePosixPath(file).stem) in taken or not re.fullmatch(r"\w{1,40}", name):
                fix = gettext("choose another, of up to 40 letters, digits and _, that the box does not use")
                self._note(Fault(file, gettext("its name"), fix))
            elif book := self._parsed(RoleBook, self._table(file), file):
                self._note(
                    *(Fault(file, place, fix) for place, fix in (*mistakes_in(book), *_blanks_in(book)))
                )
                yield name, book

    def _prison(self) -> PrisonBook:
        book = self._parsed(PrisonBook, self._table(PRISON), PRISON) if PRISON in self._files else None
        for table, entries in book or ():
            for name, entry in entries.items():
                allowed = ["other"] * (table == "vampires")
                for blank in {*BLANK.findall(str(entry))} - {*allowed}:
                    self._note(Fault(PRISON, f"{table}.{name}", _cannot_fill(blank, allowed)))
        return book or PrisonBook()

    def _media(self, encounters: Iterable[str]) -> Iterator[tuple[str, str]]:
        scenes = [*get_args(Place), *GAMES, *self._others, *encounters]
        for file, content in sorted(self._files.items()):
            if medium := medium_of(file):
                name, known = PurePosixPath(file).stem, scenes + (list(EFFECTS) if medium == "sound" else [])
                if name not in known:
                    fix = gettext(
                        "no place, game or encounter is called that: %(fix)s", fix=instead_of(name, known)
                    )
                    self._note(Fault(file, gettext("its name"), fix))
                elif problem := problem_with(medium, content):
                    self._note(Fault(file, gettext("the file"), problem))
                yield key_of(medium, name), hashlib.sha256(content).hexdigest()[:12]

    def _note(self, *faults: Fault) -> None:
        self._faults += faults
        if len(self._faults) >= MAX_FAULTS:
            raise BrokenPack(self._faults)

    def _files_in(self, folder: str) -> list[str]:
        return sorted(file for file in self._files if is_read(file) and file.startswith(f"{folder}/"))

    def _parsed(self, model: type[Parsed], table: object, file: str, at: str = "") -> Parsed | None:
        try:
            return None if table is None else model.model_validate(table)
        except ValidationError as error:
            self._note(*islice(faults_from(error, file, model, at), MAX_FAULTS))
            return None

    def _table(self, file: str) -> dict[str, Any] | None:
        try:
            text = self._files[file].decode("utf-8-sig")
            table = parse_toml(text)
            list(flatten(table))  # tables nested too deep to walk are refused here
            return table
        except UnicodeDecodeError:
            fault = Fault(
                file, gettext("the file"), gettext("it is not UTF-8 text: save it again with that encoding")
            )
        except (ValueError, RecursionError) as error:
            place, cause = place_and_cause(error, text)
            fix = gettext(
                'this is not TOML (%(cause)s): write key = "value" with straight quotes, '
                'long text between """ and """, and each key once',
                cause=cause,
            )
            fault = Fault(file, place, fix)
        self._note(fault)
        return None


def _problem_with(key: str, text: object, ours: Mapping[str, str], seen: Mapping[str, str]) -> str | None:
    if key not in ours:
        return gettext("unknown key: %(fix)s", fix=instead_of(key, ours))
    if key in seen:
        return gettext("%(file)s says it too: remove one of the two", file=seen[key])
    if not isinstance(text, str):
        return gettext("it must be text: put it in double quotes")
    if not text.strip():
        return gettext("it is empty: write something, or remove it to keep the built-in words")
    blanks = BLANK.findall(ours[key])
    for blank in BLANK.findall(text):
        if blank not in blanks:
            return _cannot_fill(blank, blanks)
    return None


def _blanks_in(book: RoleBook) -> Iterator[tuple[str, str]]:
    for key, text in book.texts(""):
        if (place := key.lstrip(".")).startswith("words."):
            fixes = [_problem_with(place.replace("words", "moderator", 1), text, builtin_words().texts, {})]
        else:
            allowed = BLANKS.get(key.rpartition(".")[2], []) * (".powers." in key)
            fixes = [_cannot_fill(blank, allowed) for blank in BLANK.findall(text) if blank not in allowed]
        yield from ((place, fix) for fix in fixes if fix)


def _cannot_fill(blank: str, blanks: list[str]) -> str:
    written, fix = f"{{{blank}}}", instead_of(blank, blanks)
    return gettext("the box cannot fill in %(blank)s here: %(fix)s", blank=written, fix=fix)
