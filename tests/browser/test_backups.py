from playwright.sync_api import expect

from tests.serving import served


def test_after_damage_the_gm_is_led_to_the_last_good_backup(serve, visit, look, tmp_path):
    with served(tmp_path / "data") as box:
        box.do("seat", players=["Ana", "Bo", "Cy"])
    (tmp_path / "data" / "journal.sqlite").write_text("ruin")
    page = visit(serve())
    look(page, "notice", audit=True)
    page.get_by_role("link", name="See what can be restored").click()
    look(page, "offer", audit=True)
    page.get_by_role("button", name="Restore the last good backup").click()
    expect(page.locator("#report")).to_contain_text("Restored: 1 saved table.")
    page.get_by_role("link", name="The table").click()
    expect(page.locator("#screen")).to_contain_text("Ana")
    expect(page.locator("#damage")).to_have_count(0)


def test_a_backup_is_downloaded_and_restored_on_another_box(serve, visit, look, tmp_path):
    old = serve()
    old.do("seat", players=["Ana", "Bo", "Cy"])
    page = visit(old, size="phone")
    page.get_by_text("Menu", exact=True).click()
    page.get_by_role("link", name="Backups").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    download.value.save_as(tmp_path / "backup.zip")
    (tmp_path / "other.zip").write_text("not one")
    with served(tmp_path / "new") as new:
        page = visit(new, size="phone")
        page.goto("/backups")
        for file, place, said in ("other", "#notice", "not a backup"), ("backup", "#report", "1 saved table"):
            page.set_input_files("[name=zip]", tmp_path / f"{file}.zip")
            page.get_by_role("button", name="Restore").click()
            expect(page.locator(place)).to_contain_text(said)
        look(page, "restored")
        assert new.view == old.view


def test_the_doctor_tells_a_fault_with_its_mend_and_tries_a_light(serve, visit, look, tmp_path):
    box = serve(f"folder:{tmp_path / 'gone'}")
    box.box.panel.mocked = False
    page = visit(box)
    page.get_by_text("Menu", exact=True).click()
    page.get_by_role("link", name="Doctor").click()
    expect(page.locator(".callout:visible").first).to_contain_text("create it, or name another")
    page.get_by_role("button", name="Try the beacon").click()
    expect(page.locator("#progress")).to_contain_text("towards GPIO 17")
    assert any(lit for _, lit in box.box.panel.pin_factory.pin(17).states)
    look(page, "doctor", audit=True)
