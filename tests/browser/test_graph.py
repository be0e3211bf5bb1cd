"""The graph, as a picture and as a list."""

from playwright.sync_api import expect

from tests.browser.homes import doings, graph
from tests.support.browser import MARKUP, PHONE, ready, show
from tests.support.fakes.claims import citing_all, learn


def drawn(page, script):
    """A canvas has no elements to find, so this asks the library that paints it."""
    ready(page, "graph")
    return page.locator(".graph-picture").evaluate(f"box => (cy => {script})(box._cyreg.cy)")


def test_associations_are_dashed_and_findings_say_whether_they_were_told(daemon, dashboard, model):
    kin = daemon(model.settings + doings.settings(model))
    doings.furnish(kin, model, "zh")
    graph.furnish(kin, model, "zh")
    page = dashboard(kin, "graph")
    expect(page.locator(".graph-panel h2")).to_have_text("面试")
    lines = dict(drawn(page, "cy.edges().map(e => [e.data('label'), e.style('line-style')])"))
    assert (lines["参与了"], lines["关联到"]) == ("solid", "dashed")
    told, untold = doings.WORDS["zh"]["found"]
    labels = drawn(page, "cy.nodes('.finding').map(node => node.data('label'))")
    assert set(labels) == {f"讲过了 · {told}", f"还没讲 · {untold}"}

    page.get_by_role("button", name="下周入职 关联到").press("Enter")
    expect(page.locator(".graph-panel")).to_contain_text("不能当作事实")
    expect(page.locator(".graph-panel .quote")).to_contain_text("得给年糕买个喂食器")
    spot = drawn(page, "cy.nodes('[label = \"老王\"]').renderedPosition()")
    page.locator(".graph-picture").click(position=spot)
    expect(page.locator(".graph-panel")).to_contain_text("以前的同事")
    page.get_by_role("link", name="以它为中心").click()
    expect(page.locator(".graph-entry").first).to_contain_text("老王")
    expect(page.locator(".graph-entry", has_text="喂食器")).to_have_count(0)


def test_labels_keep_apart_on_a_phone_and_stay_put_through_an_update(daemon, dashboard, model):
    kin = daemon('language = "en"\n' + model.settings + doings.settings(model))
    doings.furnish(kin, model, "en")
    graph.furnish(kin, model, "en")
    page = dashboard(kin, "graph", viewport=PHONE)
    boxes = drawn(page, "cy.nodes().map(node => node.boundingBox({includeUnderlays: false}))")
    assert len(boxes) == 9
    for n, a in enumerate(boxes):
        for b in boxes[:n]:
            assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]

    drawn(page, "void cy.nodes()[1].position({x: 30, y: 30})")
    before = drawn(page, "cy.nodes().map(node => node.position())")
    centre = kin.call("graph.near")["nodes"][0]["id"]
    learn(kin, model, "It took two hours", citing_all(events=[{"id": centre}]))
    expect(page.locator(".graph-panel")).to_contain_text("It took two hours")
    assert drawn(page, "cy.nodes().map(node => node.position())") == before


def test_markup_stays_text_and_a_forgotten_node_leaves_the_page(daemon, dashboard, model):
    kin = daemon(model.settings)
    model.defaults["summarise"] = {"summary": MARKUP}
    answer = citing_all(
        people=[{"id": "who", "name": MARKUP, "note": MARKUP}],
        events=[{"id": "what", "name": "面试"}],
        edges=[graph.edge("who", "took_part", "what", label=MARKUP)],
    )
    said = learn(kin, model, MARKUP, answer)
    page = dashboard(kin, "graph")
    expect(page.locator(".graph-panel .said")).to_have_text(["面试", MARKUP, MARKUP])
    page.get_by_role("button", name="参与了").click()
    expect(page.locator(".graph-panel .said")).to_have_text([MARKUP, "面试", MARKUP, MARKUP])
    page.get_by_role("searchbox").fill("粗")
    expect(page.locator(".graph-starts a")).to_have_text([MARKUP])
    page.locator(".graph-starts a").click()
    expect(page.locator(".graph-panel .said")).to_have_text([MARKUP] * 3)

    kin.call("source.forget", source_id=said)
    expect(page.locator("main .empty")).to_contain_text("忘掉")
    expect(page.locator("main")).not_to_contain_text("粗")


def test_a_tap_that_is_confirmed_after_the_view_was_left_does_nothing(daemon, dashboard, model):
    kin = daemon(model.settings + doings.settings(model))
    graph.furnish(kin, model, "zh")
    page = dashboard(kin, "graph")
    expect(page.locator(".graph-panel h2")).to_be_visible()
    drawn(page, "void (window.tapped = cy.nodes()[0])")
    show(page, "bond")
    page.evaluate("void window.tapped.emit('onetap')")
    assert page.faults == []
