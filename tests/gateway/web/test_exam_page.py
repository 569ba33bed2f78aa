"""Exam items on the page, in Chromium. The gateway is real but for its quiz stream, which is scripted."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from qagplus.exams import EXAMS, NO_EXAM
from qagplus_gateway.web.bodies import as_dict
from tests.gateway.web.browser import button, cards, chromium_page, needs_chromium, saved_quiz
from tests.qagplus.formats.exam_quiz import GAPPED, PASSAGE, REMOVED, STUDENT_PASSAGE, exam_quiz, only
from tests.servers import ToyServer

pytestmark = needs_chromium
SAVED = Path(__file__).parents[2] / "qagplus" / "formats" / "saved-0.1.0.json"


@pytest.fixture(scope="module")
def browser_and_address():
    with ToyServer("gateway", http_port=0) as gateway, chromium_page() as page:
        yield page.context.browser, gateway.page_url


@pytest.fixture
def page(browser_and_address):
    browser, address = browser_and_address
    page, faults = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def ask(page, control, quiz):
    """Clicks a control that asks for items, streams `quiz` in answer, and returns the request."""
    fields = as_dict(quiz)
    events = [{"passage": quiz.passage}, *({"item": item} for item in fields["items"])]
    events += [{"substitution": quiz.substitution}] if quiz.substitution else []
    body = "".join(f"{json.dumps(event)}\n" for event in events)
    page.route("**/api/quiz", lambda route: route.fulfill(body=body), times=1)
    with page.expect_response("**/api/quiz") as answer:
        control.click()
    expect(page.locator("#review")).to_be_visible()
    expect(button(page, "Stop")).to_be_hidden()
    return answer.value.request.post_data_json


def write(page, quiz):
    page.locator("#text").fill(quiz.passage)
    page.get_by_label("Questions", exact=True).fill(str(len(quiz.items)))
    return ask(page, button(page, "Write the quiz"), quiz)


def choose(page, option):
    page.get_by_role("radio").nth(option).check()
    button(page, "Check").click()


def test_an_exam_is_chosen_reviewed_and_kept_whole(page, tmp_path):
    quiz = exam_quiz()
    expect(page.locator("#exam option")).to_have_text([exam.title for exam in (NO_EXAM, *EXAMS.values())])
    page.get_by_label("Exam").select_option("toeic")
    assert write(page, quiz)["exam"] == "toeic"
    page.reload()
    expect(page.locator("#substitution")).to_have_text(quiz.substitution)
    expect(page.locator("#passage p")).to_have_text(PASSAGE.split("\n\n"))
    expect(page.locator(".type")).to_have_text([item.type.replace("_", " ") for item in quiz.items])
    assert [card.locator(".unchecked").count() for card in cards(page).all()] == [0, 0, 0, 1, 0]
    assert cards(page).first.locator(".excerpt").inner_text() == quiz.items[0].excerpt
    expect(cards(page).last.locator(".word")).to_have_text(["might", "people"])
    for card, item in zip(cards(page).all(), quiz.items, strict=True):
        item.question += " Think."
        button(card, "Edit").click()
        card.get_by_label("Question").fill(item.question)
        button(card, "Done").click()
    assert saved_quiz(page, tmp_path) == quiz

    stand_in = only(1)
    stand_in.substitution = "Another type took its place."
    request = ask(page, button(cards(page).nth(2), "Replace"), stand_in)
    assert (request["types"], request["exam"], request["avoid"]) == (["insertion"], "toeic", as_dict(quiz)["items"])
    expect(page.locator("#substitution")).to_have_text(f"{quiz.substitution} {stand_in.substitution}")


def test_practice_uncovers_hidden_text_only_once_its_item_is_answered(page):
    write(page, only(1, 0, 2, 3, 4))
    button(page, "Practice").click()
    expect(page.locator("#passage p")).to_have_text(STUDENT_PASSAGE.split("\n\n"))
    choose(page, 0)
    expect(page.locator("mark")).to_have_text(GAPPED.replace("Nevertheless", "______"))
    expect(page.locator("#practice .reason")).to_have_text(["It says the opposite."])
    assert "Nevertheless" not in page.locator("body").inner_text()
    for option, evidence in ((1, GAPPED), (1, REMOVED), (0, "There he bought oil.")):
        button(page, "Next").click()
        choose(page, option)
        expect(page.locator("mark")).to_have_text(evidence)
    expect(page.locator("#practice .unchecked")).to_be_visible()
    button(page, "Next").click()
    assert "might" not in page.locator("body").inner_text()
    page.get_by_label("Gap 1").press_sequentially("GHT\nns\n")
    page.reload()
    expect(page.locator(".verdict")).to_have_text("Not quite: 1 of 2 words right.")
    expect(page.locator("#practice .word")).to_have_text(["might", "people (ns)"])
    button(page, "See your score").click()
    expect(page.get_by_role("row")).to_have_text(
        ["true false0 of 1", "transition1 of 1", "insertion1 of 1", "factual1 of 1", "complete words0 of 1"]
    )


def test_a_quiz_of_excerpts_is_practised_without_the_passage(page):
    page.set_viewport_size({"width": 360, "height": 720})
    write(page, only(4))
    button(page, "Practice").click()
    expect(page.locator("#reading")).to_be_hidden()
    page.get_by_label("Gap 1").press_sequentially("ght\nple\n")
    expect(page.locator(".verdict")).to_have_text("Right.")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    button(page, "Review").click()
    expect(page.locator("#reading")).to_be_visible()


def test_what_the_first_release_stored_opens_where_it_was_left(page):
    saved = json.loads(SAVED.read_bytes())
    items = [saved["items"][0] | {"type": "my own"}]
    state = {
        "view": "practice",
        "quiz": {"passage": saved["passage"], "entries": [{"item": items[0]}], "missing": 0},
        "practice": {"items": items, "answers": [1], "at": 0},
    }
    page.evaluate(
        """state => {
            state.practice.basis = JSON.stringify(state.practice.items);
            sessionStorage.setItem("qagplus.1", JSON.stringify(state));
        }""",
        state,
    )
    page.reload()
    expect(page.locator(".verdict")).to_have_text("Right.")
    button(page, "See your score").click()
    button(page, "Start again").click()
    expect(page.locator("#passage")).to_have_text(saved["passage"])
    button(page, "Review").click()
    nothing = only()
    nothing.passage = saved["passage"]
    assert ask(page, button(page, "Replace"), nothing)["types"] == []
