"""The GM's pages for written encounters: the list to play one from, and the editor."""

from io import BytesIO
from pathlib import PurePosixPath

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from companion.engine.command import Command
from companion.engine.command_queue import CommandQueue
from companion.errors import BadInput, Refused
from companion.packs.drafts import Draft, starters
from companion.packs.files import MAX_MEGABYTES
from companion.packs.store import PackStore
from companion.text.names import slug
from companion.text.translation import gettext
from web.manage.pack_changes import PackChanges, or_faults
from web.pages import Pages
from web.server.bodies import sent, uploaded


class Named(BaseModel):
    name: str


def add_encounters(
    packs: Blueprint, pack_store: PackStore, changes: PackChanges, queue: CommandQueue, pages: Pages
) -> None:
    def list_page(faults: list[str]) -> str:
        met = queue.call(lambda table: table.position.state.party.encountered)
        return pages.render("manage/packs/encounters.html", starters=starters(), met=met, faults=faults)

    def editor(
        draft: Draft, as_text: bool = False, said: str = "", is_taken: bool = False, is_saved: bool = False
    ) -> str:
        as_text = as_text or not draft.fits_a_form()
        return pages.render(
            "manage/packs/editor.html",
            draft=draft,
            faults=draft.faults(),
            as_text=as_text,
            said=said,
            is_taken=is_taken,
            is_saved=is_saved,
        )

    def begin(name: str) -> None:
        queue.call(lambda table: table.execute(Command.model_validate({"do": "encounter", "name": name})))

    def save(draft: Draft, as_text: bool, then_try: bool) -> ResponseReturnValue:
        try:
            with changes.changing():
                original = Draft.of(draft.name, pack_store.editable_files()) if draft.name else None
                to_keep = draft.as_written(original, pages.latest.chosen_pack) if original else draft
                edit = pack_store.draft(to_keep.edit)
                if edit.replaces and "replace" not in request.form:
                    return editor(draft, as_text, is_taken=True), 409
                pack_store.keep(edit)
        except BadInput as error:
            return editor(draft, as_text, str(error)), 400
        name = PurePosixPath(edit.file).stem
        if not then_try:
            return editor(Draft(draft.source, name), as_text, gettext("Saved."), is_saved=True)
        try:
            begin(name)
        except Refused as why:
            said = gettext("Saved, but it cannot be tried just now. %(why)s", why=why)
            return editor(Draft(draft.source, name), as_text, said, is_saved=True)
        return redirect(url_for("gm.panel"), 303)

    @packs.get("/encounters")
    def encounters() -> str:
        return list_page([])

    @packs.post("/encounters/play")
    def play() -> Response:
        begin(sent(Named).name)
        return jsonify(go=url_for("gm.panel"))

    @packs.post("/encounters")
    def open_shared() -> ResponseReturnValue:
        def show() -> str:
            with uploaded(MAX_MEGABYTES) as file:
                try:
                    return editor(Draft(file.read().decode("utf-8-sig")))
                except UnicodeDecodeError:
                    raise BadInput(gettext("That is not an encounter’s file, which is UTF-8 text.")) from None

        return or_faults(show, list_page)

    @packs.get("/editor")
    def edit() -> str:
        name = request.args.get("name")
        draft = (
            Draft.of(name, pack_store.editable_files()) if name else starters().get(request.args["starter"])
        )
        if draft is None:
            abort(404, gettext("There is no such encounter."))
        return editor(
            draft.in_language(name or f"starter-{request.args['starter']}", pages.latest.chosen_pack)
        )

    @packs.post("/editor")
    def change() -> ResponseReturnValue:
        """Every button sends the whole form, so that nothing typed is lost."""
        with uploaded(MAX_MEGABYTES):
            form = request.form
        draft = Draft(form["source"].replace("\r\n", "\n"), form.get("name") or None)
        as_text, then = "as_text" in form, form.get("then")
        if not as_text and draft.fits_a_form():
            draft = draft.filled(form)
        if then == "switch":
            return editor(draft, not as_text)
        if draft.faults():
            return editor(draft, as_text), 400
        if then == "share":
            file_name = f"{slug(draft.page['title'])[:50] or 'encounter'}.toml"
            return send_file(BytesIO(draft.source.encode()), "application/toml", True, file_name)
        if then in ("save", "try"):
            return save(draft, as_text, then == "try")
        return editor(draft, as_text, gettext("It has no mistakes."))
