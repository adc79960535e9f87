"""What holds for every form: the keyboard alone, a reload, Back and a double click."""

import re

from playwright.sync_api import expect

from tests.browser.console import QUEUE

SCENARIO = "runs/scenario/do/add/"


def test_the_focus_goes_into_a_dialog_and_back_to_its_button(open_case):
    qa = open_case()
    more = qa.page.get_by_label("More", exact=True)
    more.press("Enter")
    qa.press("Tab")
    qa.press("Enter")
    expect(qa.page.get_by_role("dialog").get_by_label("Assignee")).to_be_focused()
    qa.press("Escape")
    expect(more).to_be_focused()
    qa.press("Enter")
    qa.press("Escape")
    expect(qa.page.locator(".more[open]")).to_have_count(0)


def test_the_focus_starts_in_a_form_and_then_goes_to_what_was_wrong(server, sign_in):
    qa = sign_in(server, "qa_owner")
    qa.open(SCENARIO)
    qa.page.keyboard.type("support")
    qa.press("Tab")
    qa.page.keyboard.type("focus")
    qa.press("Enter", leaves=True)
    expect(qa.page.get_by_role("alert")).to_be_focused()
    qa.page.get_by_label("State at the end").fill("no equals sign")
    qa.press("Control+Enter", leaves=True)
    expect(qa.page.get_by_label("State at the end")).to_be_focused()
    qa.errors = [error for error in qa.errors if "400" not in error]


def test_enter_within_a_contract_saves_nothing_and_its_draft_outlives_a_reload_until_it_is_saved(server, sign_in):
    qa = sign_in(server, "qa_owner")
    qa.open(SCENARIO)
    qa.page.keyboard.type("support")
    qa.press("Tab")
    qa.page.keyboard.type("drafted")
    qa.page.get_by_role("button", name="Add a call").dblclick()
    qa.page.keyboard.type("escalate\n")
    qa.page.reload()
    qa.shows("It is not saved yet.")
    expect(qa.page.locator("[data-calls] [name$=-name]")).to_have_value("escalate")
    qa.submit("Add a scenario")
    qa.shows("escalate()")
    qa.page.go_back()
    expect(qa.page.get_by_label("Name", exact=True)).to_have_value("")


def test_a_dialogs_text_outlives_a_reload_and_a_sign_in_elsewhere_and_can_be_discarded(open_case):
    qa = open_case()
    ask, text = qa.main.get_by_role("link", name="Ask for facts"), qa.page.get_by_label("What is missing")
    ask.click()
    text.fill("The order.")
    qa.page.reload()
    ask.click()
    expect(text).to_have_value("The order.")
    qa.page.context.add_cookies([{"name": "csrftoken", "value": "x" * 32, "url": qa.url}])
    qa.submit("Ask for facts")
    qa.shows("This form is out of date")
    assert "403" in qa.errors.pop()
    qa.page.go_back()
    ask.click()
    expect(text).to_have_value("The order.")
    qa.page.get_by_role("dialog").get_by_role("button", name="Discard it").click()
    expect(text).to_have_value("")


def test_a_form_is_sent_once_however_slow_the_answer(open_case):
    qa = open_case()
    qa.main.get_by_role("link", name="Ask for facts").dblclick()
    qa.page.get_by_label("What is missing").fill("The order.")
    sent = []
    qa.page.route(re.compile("/facts/"), lambda route: (sent.append(route), route.fulfill(status=204)))  # no new page
    qa.page.clock.install()
    for _press in range(2):
        qa.page.locator("#action").evaluate("form => form.requestSubmit()")
        qa.page.clock.fast_forward(5000)
    assert len(sent) == 1


def test_an_enter_that_is_held_down_opens_a_form_and_does_not_send_it(server, sign_in):
    qa = sign_in(server, "qa_owner")
    qa.open("kernel/ledgerentry/")
    qa.main.get_by_role("link", name="Verify the ledger").focus()
    qa.page.keyboard.down("Enter")
    expect(qa.page.get_by_role("button", name="Verify the ledger")).to_be_focused()
    qa.page.keyboard.down("Enter")
    assert qa.page.locator("dialog form").get_attribute("aria-busy") is None


def test_a_lists_filters_outlive_an_action_and_are_true_after_back(open_case, request):
    qa = open_case()
    qa.open(filtered := f"{QUEUE}?q={request.node.name}&view=each")
    with qa.page.expect_navigation():
        qa.page.get_by_label("Severity").select_option("low")
    qa.page.go_back()
    expect(qa.page.get_by_label("Severity")).to_have_value("")
    qa.page.get_by_label("Tick all").check()
    qa.submit("Assign")
    qa.submit("Assign")
    assert qa.page.url.endswith(filtered)


def test_on_a_phone_no_cell_or_menu_is_off_the_screen(open_case):
    qa = open_case()
    qa.page.set_viewport_size({"width": 390, "height": 800})
    off_screen = "all => all.map(each => each.getBoundingClientRect()).some(box => box.left < 0 || box.right > 390)"
    qa.page.get_by_label("More", exact=True).click()
    assert not qa.page.locator(".menu a, .more a").evaluate_all(off_screen)
    qa.open(QUEUE)
    assert not qa.page.locator("td").evaluate_all(off_screen)
