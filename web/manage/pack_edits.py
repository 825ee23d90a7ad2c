"""The GM's pages that edit the chosen pack: importing a page, and linking cards."""

from functools import partial

from flask import Blueprint, Response, abort, g, jsonify, request, url_for
from flask.typing import ResponseReturnValue

from companion.engine.broadcast import Broadcast
from companion.packs.batch_import import import_pages, is_a_page
from companion.packs.bookings import LABELS
from companion.packs.edits import CheckedPage, link_edit, page_edit
from companion.packs.files import MAX_BYTES, MAX_MEGABYTES, MEGABYTES_WITH_MEDIA
from companion.packs.links import Links, link_key
from companion.packs.page_import import split_page, text_of
from companion.packs.schema import Link
from companion.packs.store import PackStore
from companion.text.translation import gettext
from web.manage.pack_changes import PackChanges, or_faults
from web.pages import Pages
from web.server.bodies import sent, uploaded


class PageToKeep(CheckedPage):
    warned_of: str | None = None
    """The file which the form has said would be replaced."""
    replace: bool = False


class CardLink(Link):
    card: str
    deck: str | None = None
    """The id of the deck that the form was drawn for."""


def add_importing(packs: Blueprint, pack_store: PackStore, changes: PackChanges, pages: Pages) -> None:
    def import_page(faults: list[str]) -> str:
        return pages.render("manage/packs/import.html", faults=faults, pasted=g.get("pasted", ""))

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

        return or_faults(show, import_page)

    @packs.post("/import/many")
    def import_many() -> ResponseReturnValue:
        def keep() -> str:
            with uploaded(MEGABYTES_WITH_MEDIA):
                sent_files = request.files.getlist("pages")
                saved = [
                    (one.filename, one.read())
                    for one in sent_files
                    if one.filename and is_a_page(one.filename)
                ]
            with changes.changing():
                batch = import_pages(pack_store.editable_files(), saved)
                if batch.kept:
                    pack_store.keep(batch.edit)
            return pages.render("manage/packs/imported.html", batch=batch)

        return or_faults(keep, import_page)

    @packs.post("/pages")
    def keep_page() -> Response:
        request.max_content_length = MAX_BYTES
        page = sent(PageToKeep)
        with changes.changing():
            edit = pack_store.draft(partial(page_edit, page=page))
            if (edit.replaces or edit.hides) and not (page.replace or page.warned_of == edit.file):
                taken = gettext(
                    "Another page is called “%(title)s”: change the title, or tick the box to replace it.",
                    title=page.title,
                )
                abort(409, taken)
            pack_store.keep(edit)
        return jsonify(go=url_for(".cards", imported=""))


def add_linking(
    packs: Blueprint, pack_store: PackStore, changes: PackChanges, broadcast: Broadcast, pages: Pages
) -> None:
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
        with changes.changing():
            edit = pack_store.draft(
                partial(link_edit, key=key, link=wanted, inherited=now.shared_link(found))
            )
            pack_store.keep(edit)
        return jsonify(go=url_for(".cards"))
