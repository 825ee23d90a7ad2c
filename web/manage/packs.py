"""The GM's pages for content packs: choosing, uploading, exporting, importing a page, linking cards."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO

from flask import Blueprint, Response, abort, g, jsonify, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel
from werkzeug.exceptions import RequestEntityTooLarge

from companion.decks.catalogue import DeckCatalogue
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.errors import BadInput
from companion.packs.edits import link_edit, page_edit
from companion.packs.files import MAX_BYTES, MAX_FILES, MAX_MEGABYTES, unzipped, zipped
from companion.packs.links import Links, stray_links
from companion.packs.page_import import Sections, split_page, text_of
from companion.packs.problems import BrokenPack
from companion.packs.schema import Link
from companion.packs.store import PackStore
from companion.text.translation import gettext
from web.pages import Pages
from web.server.bodies import sent, uploaded


class Named(BaseModel):
    name: str | None = None


class CardLink(Link):
    card: str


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
        stored = [pack_store.read(name) for name in (None, *pack_store.names())]
        limits = {"megabytes": MAX_MEGABYTES, "files": MAX_FILES}
        warnings = {one.name: list(stray_links(one.pack, decks.all())) for one in stored if one.pack}
        return pages.render(
            "manage/packs/list.html",
            stored=stored,
            warnings=warnings,
            packs=pack_store,
            faults=faults,
            limits=limits,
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

    @packs.get("/import")
    def paste() -> str:
        return import_page([])

    @packs.post("/import")
    def split() -> ResponseReturnValue:
        def show() -> str:
            with uploaded(MAX_MEGABYTES) as upload:
                file, g.pasted = upload.read(), request.form.get("text", "")
            sections, notes = split_page(text_of(file) or g.pasted)
            edit = pack_store.draft(partial(page_edit, sections=sections))
            return pages.render("manage/packs/check.html", sections=sections, notes=notes, edit=edit)

        return _or_faults(show, import_page)

    @packs.post("/pages")
    def keep_page() -> Response:
        request.max_content_length = MAX_BYTES
        with changing():
            pack_store.edit(partial(page_edit, sections=sent(Sections)))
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
        form = sent(CardLink)
        with changing():
            pack_store.edit(
                partial(link_edit, card=form.card, link=Link(**form.model_dump(exclude={"card"})))
            )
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
