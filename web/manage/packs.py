"""The GM's pages for content packs: choosing, uploading, exporting, importing a page, linking cards."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, g, jsonify, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel
from werkzeug.exceptions import RequestEntityTooLarge

from companion.decks.catalogue import DeckCatalogue
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.errors import BadInput
from companion.packs.bookings import LABELS
from companion.packs.edits import CheckedPage, link_edit, own_pages, page_edit
from companion.packs.files import MAX_BYTES, MAX_FILES, MAX_MEGABYTES, unzipped, zipped
from companion.packs.links import Links, link_key, stray_links
from companion.packs.page_import import split_page, text_of
from companion.packs.problems import BrokenPack
from companion.packs.schema import Link
from companion.packs.store import PackStore, StoredPack
from companion.text.translation import gettext
from web.pages import Pages
from web.server.bodies import sent, uploaded

BYTES_CHECKED_IN_THE_LIST = 300_000
"""Past this many, a pack is checked on its own page, so that the list stays quick."""


class Named(BaseModel):
    name: str | None = None


class PageFile(BaseModel):
    name: str
    file: str


class PageToKeep(CheckedPage):
    warned_of: str | None = None
    """The file which the form has said would be replaced."""
    replace: bool = False


class CardLink(Link):
    card: str
    deck: str | None = None
    """The id of the deck that the form was drawn for."""


def routes(
    pack_store: PackStore, decks: DeckCatalogue, queue: CommandQueue, broadcast: Broadcast, pages: Pages
) -> Blueprint:
    packs = Blueprint("packs", __name__, url_prefix="/packs")
    one_at_a_time = threading.Lock()

    @contextmanager
    def changing() -> Iterator[None]:
        with one_at_a_time:
            try:
                yield
            except OSError as error:
                raise BadInput(
                    gettext("The pack could not be saved: %(cause)s.", cause=error.strerror)
                ) from None
            chosen = pack_store.read(pack_store.chosen)
            queue.call(lambda table: table.use_pack(chosen.pack))

    def list_page(faults: list[str]) -> str:
        names, chosen, room = pack_store.names(), pack_store.chosen, BYTES_CHECKED_IN_THE_LIST
        checked: dict[str | None, StoredPack] = {None: pack_store.read(None)}
        for name in sorted(names, key=lambda name: name != chosen):
            if room > 0 and (room := room - pack_store.size_of(name)) >= 0:
                checked[name] = pack_store.read(name)
        limits = {"megabytes": MAX_MEGABYTES, "files": MAX_FILES}
        warnings = {
            one.name: list(stray_links(one.pack, decks.all())) for one in checked.values() if one.pack
        }
        return pages.render(
            "manage/packs/list.html",
            names=names,
            checked=checked,
            warnings=warnings,
            packs=pack_store,
            faults=faults,
            limits=limits,
        )

    def pack_page(faults: list[str]) -> str:
        if (name := request.args["name"]) not in pack_store.names():
            abort(404, gettext("There is no pack called %(name)r on this box.", name=name[:80]))
        pack = (one := pack_store.read(name)).pack
        return pages.render(
            "manage/packs/pack.html",
            one=one,
            faults=faults,
            warnings=list(stray_links(pack, decks.all())) if pack else [],
            own_pages={file: pack.title_of(Path(file).stem) for file in own_pages(pack_store.files(name))}
            if pack
            else {},
        )

    def import_page(faults: list[str]) -> str:
        return pages.render("manage/packs/import.html", faults=faults, pasted=g.get("pasted", ""))

    @packs.get("")
    def index() -> str:
        return list_page([])

    @packs.post("/choose")
    def choose() -> Response:
        with changing():
            pack_store.choose(sent(Named).name)
        return jsonify(go=url_for(".index"))

    @packs.post("/remove")
    def remove() -> Response:
        with changing():
            pack_store.remove(sent(Named).name or "")
        return jsonify(go=url_for(".index"))

    @packs.get("/export")
    def export() -> Response:
        name = request.args.get("name")
        archive = BytesIO(zipped(pack_store.files(name)))
        return send_file(archive, as_attachment=True, download_name=f"{name or 'built-in'}.zip")

    @packs.post("/upload")
    def upload() -> ResponseReturnValue:
        def add() -> ResponseReturnValue:
            with uploaded(MAX_MEGABYTES) as file:
                files = unzipped(file.read())
            with changing():
                pack_store.choose(pack_store.add(files))
            return redirect(url_for(".index"), 303)

        return _or_faults(add, list_page)

    @packs.get("/pack")
    def one_pack() -> str:
        return pack_page([])

    @packs.post("/pack")
    def replace() -> ResponseReturnValue:
        def swap() -> ResponseReturnValue:
            with uploaded(MAX_MEGABYTES) as file:
                files = unzipped(file.read())
            with changing():
                pack_store.replace(request.args["name"], files)
            return redirect(url_for(".index"), 303)

        return _or_faults(swap, pack_page)

    @packs.post("/pages/remove")
    def remove_page() -> Response:
        form = sent(PageFile)
        with changing():
            pack_store.remove_page(form.name, form.file)
        return jsonify(go=url_for(".one_pack", name=form.name))

    @packs.get("/import")
    def paste() -> str:
        return import_page([])

    @packs.post("/import")
    def split() -> ResponseReturnValue:
        def show() -> str:
            with uploaded(MAX_MEGABYTES) as upload:
                file, g.pasted = upload.read(), request.form.get("text", "")
            sections, notes = split_page(text_of(file) or g.pasted)
            page = CheckedPage(**dict(sections))
            edit = pack_store.draft(partial(page_edit, page=page))
            return pages.render(
                "manage/packs/check.html", sections=page, notes=notes, edit=edit, LABELS=LABELS
            )

        return _or_faults(show, import_page)

    @packs.post("/pages")
    def keep_page() -> Response:
        request.max_content_length = MAX_BYTES
        page = sent(PageToKeep)
        with changing():
            edit = pack_store.draft(partial(page_edit, page=page))
            if (edit.replaces or edit.hides) and not (page.replace or page.warned_of == edit.file):
                taken = gettext(
                    "Another page is called “%(title)s”: change the title, or tick the box to replace it.",
                    title=page.title,
                )
                abort(409, taken)
            pack_store.edit(lambda files: edit)
        return jsonify(go=url_for(".cards", imported=""))

    def links() -> Links:
        return Links(broadcast.latest.chosen_pack, broadcast.latest.deck)

    @packs.get("/cards")
    def cards() -> str:
        return pages.render("manage/packs/cards.html", links=links(), imported="imported" in request.args)

    @packs.get("/card")
    def card() -> str:
        if (found := broadcast.latest.deck.card(request.args["id"])) is None:
            abort(404, gettext("The deck has no such card."))
        return pages.render("manage/packs/card.html", links=links(), card=found)

    @packs.post("/card")
    def link() -> Response:
        form, now = sent(CardLink), links()
        if form.deck not in (None, now.deck.id) or (found := now.deck.card(form.card)) is None:
            abort(404, gettext("The deck in use has no such card."))
        wanted, key = Link(encounter=form.encounter, bargain=form.bargain), link_key(now.deck, found)
        with changing():
            pack_store.edit(partial(link_edit, key=key, link=wanted, inherited=now.shared_link(found)))
        return jsonify(go=url_for(".cards"))

    return packs


def _or_faults(
    attempt: Callable[[], ResponseReturnValue], page: Callable[[list[str]], str]
) -> ResponseReturnValue:
    """A form that a browser posts by itself is answered with its page, not with JSON."""
    try:
        return attempt()
    except BrokenPack as broken:
        return page(list(map(str, broken.faults))), 400
    except BadInput as error:
        return page([str(error)]), 400
    except RequestEntityTooLarge:
        return page(
            [gettext("That is too large: the limit is %(megabytes)s MB.", megabytes=MAX_MEGABYTES)]
        ), 400
