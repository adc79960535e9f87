"""What only a browser can show of the case page."""

import re

import httpx
from playwright.sync_api import expect

from tests.support import bad_run

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"


def test_the_contract_is_tried_as_it_is_edited(open_case):
    qa = open_case()
    qa.page.get_by_role("group", name="create_ticket").get_by_label("Allowed").check()
    qa.page.get_by_label("Outcome code").fill("")
    qa.page.get_by_label("State at the end").fill("")
    qa.shows("The contract lets this run pass", "#preview")
    qa.page.get_by_role("button", name="Add a call").click()
    qa.page.keyboard.type("escalate")
    qa.press("Enter")
    qa.shows("escalate is required, and was never called", "#preview")
    qa.shows("Open", ".heading")
    qa.submit("Confirm")
    qa.shows("escalate()", ".questions")


def test_markup_is_shown_as_text_and_a_planted_script_does_not_run(open_case):
    qa = open_case({"input": {"message": MARKUP}, "error": MARKUP})
    qa.shows(MARKUP, ".said.customer")
    assert qa.errors == []
    with qa.page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        qa.page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = true'}))")
    assert qa.page.evaluate("window.ran") is None
    qa.errors.clear()


def test_a_long_conversation_is_scrolled_to_its_divergence(open_case):
    look, write = bad_run()["steps"]
    looks = [look | {"input": {"order": f"A-{n}"}} for n in range(1999)]
    qa = open_case({"steps": [*looks[:1000], write, *looks[1000:]]})
    qa.page.locator(".conversation").scroll_into_view_if_needed()
    expect(qa.page.locator("#step-1000")).to_be_in_viewport()


def test_the_second_of_two_windows_is_refused_and_keeps_its_reason(open_case):
    first, second = open_case(), open_case()
    second.page.get_by_label("Reason", exact=True).fill("It was needed.")
    first.submit("Confirm")
    second.submit("Dismiss")
    second.shows("changed after you opened the form")
    expect(second.page.get_by_label("Reason", exact=True)).to_have_value("It was needed.")
    assert "409" in second.errors.pop()


def test_language_theme_and_time_zone_are_the_readers_own(open_case):
    qa = open_case({"started_at": "2027-01-01T09:00:00Z"}, timezone_id="Asia/Shanghai")
    qa.shows("2027-01-01 17:00", ".heading")
    qa.page.get_by_role("button", name="Light or dark").click()
    qa.submit("中文")
    qa.shows("错在哪里")
    expect(qa.page.locator("html")).to_have_class("dark")
    qa.is_accessible()


def test_enter_on_a_tick_box_decides_nothing_and_a_group_is_what_was_shown(open_case, server):
    def post(id):
        run = bad_run(id, scenario=None, error="Boom")
        httpx.post(f"{server.url}/api/v1/runs/", json=run, headers=server.headers).raise_for_status()

    post("shown")
    qa = open_case({"scenario": None, "error": "Boom"})
    qa.page.goto(qa.page.url.partition("?")[0])
    post("later")
    qa.page.get_by_label("Reason", exact=True).fill("Not a fault.")
    for box in (qa.page.get_by_label("Any other write is a failure"), qa.page.get_by_label("Include 1 similar")):
        box.check()
        box.press("Enter")
    qa.shows("Open", ".heading")
    qa.submit("Dismiss")
    qa.shows("as one group: 1.", "body")


def test_what_was_typed_outlives_a_choice_of_turn_and_an_ended_sign_in(open_case):
    said = {"layer": "context", "name": "user_message", "output": "Hello"}
    qa = open_case({"steps": [said, bad_run()["steps"][0], said, *bad_run()["steps"]]})
    qa.page.get_by_label("Reason", exact=True).fill("A duplicate.")
    qa.follow("All")
    qa.page.get_by_role("button", name="Add a call").click()
    qa.page.keyboard.type("escalate")
    cookies = qa.page.context.cookies()
    qa.page.context.clear_cookies(name=re.compile("session"))
    qa.submit("Confirm")
    qa.page.context.add_cookies(cookies)
    qa.page.go_back()
    qa.page.reload()
    expect(qa.page.get_by_label("Reason", exact=True)).to_have_value("A duplicate.")
    expect(qa.page.locator("[data-calls] [name$=-name]").last).to_have_value("escalate")
