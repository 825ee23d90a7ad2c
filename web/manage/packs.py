"""The GM's pages for content packs: choosing, carrying them in and out, importing a page, linking cards."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from typing import TypeVar

from flask import Blueprint, Response, abort, g, jsonify, redirect, request, send_file
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from companion.cli.running_box import Box
from companion.errors import BadInput
from companion.packs.edits import link_edit, page_edit
from companion.packs.files import MAX_BYTES, MAX_FILES, MAX_MEGABYTES, unzipped, zipped
from companion.packs.links import Links, stray_links
from companion.packs.page_import import Sections, split_page, text_of
from companion.packs.problems import BrokenPack
from companion.packs.schema import Link
from companion.packs.store import PackStore
from companion.rules.content import CODED
from web.play.screens import Screens

Form = TypeVar("Form", bound=BaseModel)
FORM_ROOM = 10_000


class Named(BaseModel):
    name: str | None = None


class CardLink(Link):
    card: str


def routes(box: Box, screens: Screens) -> Blueprint:
    packs = Blueprint("packs", __name__, url_prefix="/packs")
    pack_store, one_at_a_time = PackStore(box.data), threading.Lock()

    @contextmanager
    def changing() -> Iterator[None]:
        with one_at_a_time:
            try:
                yield
            except OSError as error:
                raise BadInput(f"The pack could not be saved: {error.strerror}.") from None
            chosen = pack_store.read(pack_store.chosen)
            box.queue.call(lambda table: table.use_pack(chosen.pack))

    def shelf_page(faults: list[str]) -> str:
        store = [pack_store.read(name) for name in (None, *pack_store.names())]
        limits = {"megabytes": MAX_MEGABYTES, "files": MAX_FILES}
        warnings = {one.name: list(stray_links(one.pack, box.decks.all())) for one in store if one.pack}
        return screens.render(
            "manage/packs/list.html",
            store=store,
            warnings=warnings,
            packs=pack_store,
            faults=faults,
            limits=limits,
        )

    def import_page(faults: list[str]) -> str:
        return screens.render("manage/packs/import.html", faults=faults, pasted=g.get("pasted", ""))

    @packs.get("")
    def store() -> str:
        return shelf_page([])

    @packs.post("/choose")
    def choose() -> Response:
        with changing():
            pack_store.choose(_sent(Named).name)
        return jsonify(go="/packs")

    @packs.post("/remove")
    def remove() -> Response:
        with changing():
            pack_store.remove(_sent(Named).name or "")
        return jsonify(go="/packs")

    @packs.get("/export")
    def export() -> Response:
        name = request.args.get("name")
        archive = BytesIO(zipped(pack_store.files(name)))
        return send_file(archive, as_attachment=True, download_name=f"{name or 'built-in'}.zip")

    @packs.post("/upload")
    def upload() -> ResponseReturnValue:
        def add() -> ResponseReturnValue:
            files = unzipped(_uploaded())
            with changing():
                pack_store.choose(pack_store.add(files))
            return redirect("/packs", 303)

        return _or_faults(add, shelf_page)

    @packs.get("/import")
    def paste() -> str:
        return import_page([])

    @packs.post("/import")
    def split() -> ResponseReturnValue:
        def show() -> str:
            file, g.pasted = _uploaded(), request.form.get("text", "")
            sections, notes = split_page(text_of(file) or g.pasted)
            edit = pack_store.draft(partial(page_edit, sections=sections))
            return screens.render("manage/packs/check.html", sections=sections, notes=notes, edit=edit)

        return _or_faults(show, import_page)

    @packs.post("/pages")
    def keep_page() -> Response:
        request.max_content_length = MAX_BYTES
        with changing():
            pack_store.edit(partial(page_edit, sections=_sent(Sections)))
        return jsonify(go="/packs/cards?imported")

    def links() -> Links:
        return Links(box.table.handler.pack_versions.chosen, box.table.deck)

    @packs.get("/cards")
    def cards() -> str:
        return screens.render("manage/packs/cards.html", links=links(), imported="imported" in request.args)

    @packs.get("/card")
    def card() -> str:
        found = box.table.deck.card(request.args["id"]) or abort(404, "The deck has no such card.")
        return screens.render("manage/packs/card.html", links=links(), card=found, coded=CODED)

    @packs.post("/card")
    def link() -> Response:
        sent = _sent(CardLink)
        with changing():
            pack_store.edit(
                partial(link_edit, card=sent.card, link=Link(**sent.model_dump(exclude={"card"})))
            )
        return jsonify(go="/packs/cards")

    return packs


def _sent(form: type[Form]) -> Form:
    try:
        return form.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f'The field "{".".join(map(str, fault["loc"]))}" is wrong: {fault["msg"]}.') from None


def _uploaded() -> bytes:
    request.max_content_length = MAX_BYTES + FORM_ROOM
    try:
        file = request.files.get("file")
    except RequestEntityTooLarge:
        raise BadInput(f"That is too large: the limit is {MAX_MEGABYTES} MB.") from None
    return file.read() if file else b""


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
