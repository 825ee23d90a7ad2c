"""A box with no screen starts whatever its settings.toml holds."""

import pytest

from companion.storage.settings import load_settings
from tests.faults.test_backups import PACK, members, zipped


@pytest.mark.parametrize(
    ("content", "cause", "lantern"),
    [
        (b"\0" * 200, "not valid TOML", False),
        (b"\xff\xfe", "not UTF-8", False),
        (b"a." * 30_000 + b"a = 1", "dotted parts", False),
        (b"[pins]\nlantern = 99", "GPIO number", False),
        (b"[pin]\nlantern = 5", "no setting called pin", False),
        (b"lock_camra = true\n[pins]\nlantern = 5", "no setting called lock_camra", 5),
        (b"lock_camra = true", "no setting called lock_camra", 27),
    ],
    ids=lambda value: str(value)[:20],
)
def test_it_starts_says_why_backs_up_and_can_be_mended_from_the_page(start, data, content, cause, lantern):
    data.mkdir()
    (data / "settings.toml").write_bytes(content)
    with start() as host:
        assert (cause in host.seat().page(), host.box.settings.pins.lantern) == (True, lantern)
        assert "games/1.jsonl" in members(host.backup())
        assert (data / "settings.toml").read_bytes() == content
        assert host.tablet.post("/settings/repair", json={}).status_code == 200
        assert cause not in host.page()
    assert (data / "damaged/settings-1/settings.toml").read_bytes() == content
    assert load_settings(data).pins.lantern == (lantern or 27)


def test_a_pack_that_could_not_be_chosen_is_not_added(start, data):
    with start() as host:
        (data / "settings.toml").write_text("[pins")
        reply = host.tablet.post("/packs/upload", data=zipped(PACK), headers={"Origin": "http://localhost"})
        page = host.tablet.post("/packs/pages", json={"title": "Troll", "story": "A.", "challenge": "B."})
        assert (reply.status_code, page.status_code, host.box.packs.names()) == (400, 400, [])
