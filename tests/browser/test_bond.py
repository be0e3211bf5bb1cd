"""The Bond view, and the route for the owner's skins."""

import httpx
from playwright.sync_api import expect

from tests.actors.services.bond.steps import EN, do_task, start
from tests.browser.homes.bond import PICTURE, add_skin, furnish
from tests.support.browser import MARKUP


def test_the_bond_follows_a_task_and_its_moments_can_be_browsed(daemon, dashboard, model):
    kin = daemon(EN)
    furnish(kin, model, "en")
    page = dashboard(kin, "bond")
    level, moments = page.locator(".bond-level"), page.locator(".bond-moments")
    expect(level).to_contain_text("557 XP · 193 XP to level 6")
    expect(level).to_contain_text("184,200")
    expect(page.locator(".bond-titles li", has_text="Helper")).to_contain_text("Earned")
    expect(page.locator(".bond-titles li", has_text="Veteran")).to_contain_text("45 / 100")

    for _ in range(2):
        start(kin, "resume")
    do_task(kin, title=MARKUP)
    expect(level).to_contain_text("571 XP")
    expect(moments.locator("li")).to_have_count(8)
    moments.get_by_role("button", name=MARKUP).click()
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    moments.get_by_role("button", name="Older").click()
    expect(moments.locator("li .said")).to_have_text(["[12:00] New session (#20)"])
    moments.get_by_role("button", name="Newer").click()
    expect(moments.locator("li")).to_have_count(8)


def test_the_figure_is_dressed_from_the_view(daemon, dashboard):
    kin = daemon(EN)
    kin.call("bond.import", xp=500)
    add_skin(kin, "小猫")
    (add_skin(kin, "dog") / "sleep.svg").unlink()
    add_skin(kin, "<b>bold")
    page = dashboard(kin, "bond")
    figure = page.locator(".figure")
    expect(page.locator(".bond-wardrobe .notice")).to_contain_text(["<b>bold", "dog: lacks sleep"])
    expect(page.get_by_role("button", name="Crown")).to_be_disabled()
    expect(figure.locator(".drawing")).to_have_attribute("data-look", "scarf")
    page.get_by_role("button", name="None").click()
    expect(figure.locator("[data-look]")).to_have_count(0)
    page.get_by_role("button", name="小猫").click()
    expect(figure.locator("img")).to_have_js_property("naturalWidth", 9)
    page.get_by_label("Size").press("End")
    expect(figure).to_have_css("width", "160px")
    page.get_by_label("Shown").uncheck()
    expect(figure).to_have_count(0)

    kin.home.settings.write_text("language = ")
    page.get_by_label("Wanders").click()
    expect(page.locator(".bond-wardrobe .fault")).to_contain_text("kin.toml")
    expect(page.get_by_label("Wanders")).to_be_checked()


def test_a_skin_s_pictures_are_served_behind_the_token_and_nothing_else_is(daemon):
    kin = daemon()
    folder = add_skin(kin, "cat")
    (folder / "notes.svg").write_text(PICTURE)
    (kin.home.path / "idle.svg").write_text(PICTURE)
    (folder.parent / "out").symlink_to(kin.home.path)
    (folder / "eat.svg").unlink()
    (folder / "eat.svg").symlink_to(kin.home.path / "idle.svg")
    with httpx.Client(base_url=kin.call("status")["web"], trust_env=False) as web:
        assert web.get("/skins/cat/idle").status_code == 401
        web.get(kin.call("dashboard.open")["url"])
        picture, policy = web.get("/skins/cat/idle"), "Content-Security-Policy"
        assert (picture.text, picture.headers["Content-Type"]) == (PICTURE, "image/svg+xml")
        assert picture.headers[policy] == web.get("/").headers[policy]
        assert picture.headers["Content-Disposition"].startswith("attachment")
        for path in ("cat/eat", "cat/notes", "out/idle", "%2E%2E/idle", "%00/idle", "dog/idle"):
            assert web.get(f"/skins/{path}").status_code == 404, path
