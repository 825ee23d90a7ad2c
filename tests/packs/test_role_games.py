"""The manual's own hidden-role game, the checker's messages for one, and the printed role cards."""

import re
from pathlib import Path

import numpy as np
import pytest

from companion.decks.art.faces import face_plate
from companion.decks.printing import role_cards_pdf
from companion.decks.teaching import reader_for
from companion.packs.loader import builtin_pack, read_pack
from companion.packs.problems import BrokenPack
from companion.text.words import Words
from tests.made_up_decks import in_two_rows, photo
from tests.packing import files_of
from tests.playing import listen, sitting

MANUAL = Path(__file__).parents[2] / "docs/host/role-games.md"
MUTINY = re.search(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]


def pack_with(text, name="mutiny"):
    return read_pack(files_of() | {f"games/{name}.toml": text.encode()})


def test_the_manuals_game_is_played_and_keeps_its_copy_of_the_pack():
    with sitting("ABCDEFGH") as table:
        table.table.use_pack(pack_with(MUTINY))
        table.do("narrator", on=True).do("start", game="mutiny").do("draw_roles").do("lantern_away").do(
            "nightfall"
        )
        assert "Eight bells." in listen(table)
        table.restart()
        secrets = table.table.position.state.game.seat_secrets()
        who = {secret.role: "ABCDEFGH"[seat] for seat, secret in secrets.items()}
        mutineers = ["ABCDEFGH"[seat] for seat in secrets["ABCDEFGH".index(who["cook"])].knows]
        table.do("choose", player=mutineers[0], target=who["cook"]).do(
            "choose", player=who["captain"], target=who["cook"]
        )
        assert table.do("dawn").do("call_vote").game["out"] == []
        for voter, target in zip("ABCDEFGH", [mutineers[0]] * 4 + [None] * 3 + [mutineers[1]], strict=True):
            table.do("vote_out", player=voter, target=target)
        assert table.game["out"] == []
        table.do("dawn").do("banish", player=mutineers[0]).do("dawn").do("banish", player=mutineers[1])
        assert (table.game["name"], table.game["result"]) == ("mutiny", "crew")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '["captain", "mutineer"]',
            '["captain", "mutiner"]',
            'night: nothing is called "mutiner": write "mutineer"',
        ),
        ('["captain", "mutineer"]', '["captain"]', '"mutineer" should be called once'),
        ('sleep = "Captain, shut your eyes."', "", "roles.captain: it is called at night"),
        ('does = "guard"', 'does = "inspect"', "`finds` and"),
        ('does = "guard"', 'does = "heal"', "roles.captain.powers.brig.does"),
        ("5 = { mutineer = 1,", "5 = { mutineer = 4,", "casts.5: it has more roles than 5 players"),
        ("5 = { mutineer = 1,", "5 = { mutineer = 0,", '"crew" has won before the first night'),
        ('wins = "half"', 'wins = "banished"', 'cannot end if only "mutiny" is left'),
        ('does = "guard"', 'does = "guard", togehter = true', 'write "together"'),
        ("10 = {", "17 = {", "casts.17"),
        ("{target} is safe", "{who} is safe", "cannot fill in {who}"),
        ("dusk =", "dusc =", "words.dusc: unknown key"),
    ],
)
def test_each_mistake_is_named(old, new, message):
    with pytest.raises(BrokenPack) as broken:
        pack_with(MUTINY.replace(old, new))
    assert any(message in str(fault) for fault in broken.value.faults), broken.value.faults


@pytest.mark.parametrize("name", ["cells", "journey", "windfall", "a b"])
def test_a_name_that_the_box_uses_is_refused(name):
    with pytest.raises(BrokenPack, match="its name"):
        pack_with(MUTINY, name)


def test_the_printed_role_cards_are_read_as_the_spirits_that_stand_for_them(tmp_path):
    book = builtin_pack().role_books["werewolf"]
    roles = {spirit: (role.title, role.about) for role in book.roles.values() for spirit in role.cards}
    reader, spirits = reader_for("spirits", tmp_path), [*roles]
    for first in range(0, len(spirits), 7):
        some = spirits[first : first + 7]
        faces = [
            np.array(face_plate(one, 1400, roles[one]).convert("RGB").reduce(2))[..., ::-1].copy()
            for one in some
        ]
        assert {seen.card for seen in reader.read(photo(in_two_rows(faces)))} == {*some}
    assert role_cards_pdf("werewolf", book, Words(builtin_pack().texts)).count(b"/Type /Page\n") == 6
