from companion.cli.bootstrap import open_box
from companion.engine.command import Command
from tests.clips import film
from tests.taught_decks import eventually


def test_a_clip_waits_until_the_box_asks_and_then_deals_its_cards(tmp_path):
    clip = film(tmp_path / "deal.mp4", "QS", "2H", "9C")
    with open_box(tmp_path / "data", f"video:{clip}", "mock") as box:
        eventually(lambda: box.reader_loader.reader)
        for command in (
            {"do": "seat", "players": ["Ana", "Bo", "Cy"]},
            {"do": "start", "game": "infected", "role": "QS"},
        ):
            box.queue.call(lambda table, command=command: table.execute(Command(**command)))
        assert eventually(lambda: box.broadcast.latest.view["game"].get("identities")) == ["QS", "2H", "9C"]


def test_a_missing_clip_is_a_fault_that_does_not_say_where_it_was_sought(tmp_path):
    with open_box(tmp_path / "data", f"video:{tmp_path / 'gone.mp4'}", "mock") as box:
        assert eventually(lambda: box.camera_loop.fault) == "There is no clip gone.mp4."
