from playwright.sync_api import expect

from tests.browser.tapping import tap


def test_damaged_settings_are_set_aside_from_the_panel(serve, visit, look, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data" / "settings.toml").write_bytes(b"\0" * 200)
    page = visit(serve(), size="phone")
    expect(page.locator("#settings-faults")).to_contain_text("empty bytes")
    look(page, "warned", audit=True)
    tap(page, "Set the old file aside")
    expect(page.locator("#settings-faults")).to_have_count(0)
