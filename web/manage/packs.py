"""The GM's pages for content packs: choosing, uploading, replacing, exporting and removing them."""

from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from companion.decks.catalogue import DeckCatalogue
from companion.engine.broadcast import Broadcast
from companion.engine.command_queue import CommandQueue
from companion.packs.edits import own_pages
from companion.packs.files import MAX_FILES, MEGABYTES_WITH_MEDIA, unzipped, zipped
from companion.packs.links import stray_links
from companion.packs.store import PackStore, StoredPack
from companion.text.translation import gettext
from web.manage.encounters import add_encounters
from web.manage.pack_changes import PackChanges, or_faults
from web.manage.pack_edits import add_importing, add_linking
from web.pages import Pages
from web.server.bodies import sent, uploaded

BYTES_CHECKED_IN_THE_LIST = 300_000
"""Past this many, a pack is checked on its own page, so that the list stays quick."""


class Named(BaseModel):
    name: str | None = None


class PageFile(BaseModel):
    name: str
    file: str


def routes(
    pack_store: PackStore, decks: DeckCatalogue, queue: CommandQueue, broadcast: Broadcast, pages: Pages
) -> Blueprint:
    packs = Blueprint("packs", __name__, url_prefix="/packs")
    changes = PackChanges(pack_store, queue)
    _add_the_list(packs, pack_store, changes, decks, pages)
    _add_a_pack(packs, pack_store, changes, decks, pages)
    add_importing(packs, pack_store, changes, pages)
    add_encounters(packs, pack_store, changes, queue, pages)
    add_linking(packs, pack_store, changes, broadcast, pages)
    return packs


def _add_the_list(
    packs: Blueprint, pack_store: PackStore, changes: PackChanges, decks: DeckCatalogue, pages: Pages
) -> None:
    def list_page(faults: list[str]) -> str:
        names, chosen, room = pack_store.names(), pack_store.chosen, BYTES_CHECKED_IN_THE_LIST
        checked: dict[str | None, StoredPack] = {None: pack_store.read(None)}
        for name in sorted(names, key=lambda name: name != chosen):
            if room > 0 and (room := room - pack_store.size_of(name)) >= 0:
                checked[name] = pack_store.read(name)
        limits = {"megabytes": MEGABYTES_WITH_MEDIA, "files": MAX_FILES}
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

    @packs.get("")
    def index() -> str:
        return list_page([])

    @packs.post("/choose")
    def choose() -> Response:
        with changes.changing():
            pack_store.choose(sent(Named).name)
        return jsonify(go=url_for(".index"))

    @packs.post("/remove")
    def remove() -> Response:
        with changes.changing():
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
            with uploaded(MEGABYTES_WITH_MEDIA) as file:
                files = unzipped(file.read())
            with changes.changing():
                pack_store.require_choosable()
                pack_store.choose(pack_store.add(files))
            return redirect(url_for(".index"), 303)

        return or_faults(add, list_page)


def _add_a_pack(
    packs: Blueprint, pack_store: PackStore, changes: PackChanges, decks: DeckCatalogue, pages: Pages
) -> None:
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

    @packs.get("/pack")
    def one_pack() -> str:
        return pack_page([])

    @packs.post("/pack")
    def replace() -> ResponseReturnValue:
        def swap() -> ResponseReturnValue:
            with uploaded(MEGABYTES_WITH_MEDIA) as file:
                files = unzipped(file.read())
            with changes.changing():
                pack_store.replace(request.args["name"], files)
            return redirect(url_for(".index"), 303)

        return or_faults(swap, pack_page)

    @packs.post("/pages/remove")
    def remove_page() -> Response:
        form = sent(PageFile)
        with changes.changing():
            pack_store.remove_page(form.name, form.file)
        return jsonify(go=url_for(".one_pack", name=form.name))
