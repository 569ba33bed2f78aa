"""A teacher's whole path through the page, in Chromium."""

import json
import signal
import zipfile

import docx
import pytest
from playwright.sync_api import expect

from tests.gateway.web.browser import button, cards, chromium_page, download, needs_chromium, saved_quiz
from tests.servers import ToyServer, addresses, example

pytestmark = needs_chromium

MARKUP = "<img src=x onerror=alert(1)>"
# Each of these pictures is one code point and two UTF-16 units.
OPENING = f"🏺🏺🏺 The old sign read {MARKUP} in faded paint."
PARAGRAPHS = [f"{OPENING} {paragraph}" for paragraph in example("archaeology").strip().split("\n\n")]


@pytest.fixture
def page():
    with chromium_page() as page:
        yield page


def test_from_upload_through_review_and_practice_to_a_download(page, toy_models, tmp_path):
    faults, requested = [], []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: requested.append(request.url))
    page.on("dialog", lambda dialog: dialog.accept())
    with ToyServer("gateway", http_port=0, token="sesame", **addresses(toy_models)) as gateway:
        page.goto(gateway.page_url)
        give_token(page)
        paste_and_upload(page, tmp_path)
        write(page, tmp_path)
        edit_across_a_reload(page, tmp_path)
        stop_a_replacement(page, toy_models["generator"].process)
        drop_and_replace(page, tmp_path)
        page.set_viewport_size({"width": 360, "height": 720})
        practise_by_keyboard(page, tmp_path)
        download_and_reopen(page, tmp_path)
        see_a_shortfall(page)
        assert all(url.startswith(gateway.page_url) for url in requested)
        assert "faded paint" not in gateway.log
    # The console also lists each call that was refused on purpose.
    assert [fault for fault in faults if "status of 400" not in fault and "status of 401" not in fault] == []


def give_token(page):
    for token, hint in (("wrong", "Ask the person"), ("sesame", "not accepted")):
        expect(page.locator("#token-hint")).to_contain_text(hint)
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")


def paste_and_upload(page, folder):
    text = page.locator("#text")
    text.click()
    page.evaluate("navigator.clipboard.writeText('The   ferry leaves at noon.')")
    page.keyboard.press("ControlOrMeta+V")
    expect(text).to_have_value("The ferry leaves at noon.")
    page.locator("#file").set_input_files({"name": "scan.png", "mimeType": "image/png", "buffer": b"\x89PNG"})
    expect(page.get_by_role("alert")).to_contain_text("The file is a picture")
    document = docx.Document()
    for paragraph in PARAGRAPHS:
        document.add_paragraph(paragraph)
    document.save(folder / "reading.docx")
    with page.expect_file_chooser() as chooser:
        button(page, "Upload a file").click()
    chooser.value.set_files(folder / "reading.docx")
    expect(text).to_have_value("\n\n".join(PARAGRAPHS))


def write(page, folder):
    page.get_by_label("Questions", exact=True).fill("4")
    page.get_by_label("Difficulty").select_option(label="Easy")
    button(page, "Write the quiz").click()
    expect(cards(page)).to_have_count(4)
    expect(button(page, "Stop")).to_be_hidden()
    expect(page.locator("#passage p")).to_have_text(PARAGRAPHS)
    quiz = saved_quiz(page, folder)
    for card, item in zip(cards(page).all(), quiz.items, strict=True):
        card.get_by_text(item.question).click()
        assert page.locator("mark").text_content() == quiz.passage[item.evidence.start : item.evidence.end]


def edit_across_a_reload(page, folder):
    before = saved_quiz(page, folder).items[0].options
    old_key = [option.correct for option in before].index(True)
    new_key, reworded, untouched = (index for index in range(4) if index != old_key)
    card = cards(page).first
    button(card, "Edit").click()
    card.get_by_label("Question").fill(MARKUP)
    card.get_by_label(f"Option {'ABCD'[reworded]}", exact=True).fill("北京")
    page.reload()
    card.get_by_label(f"Option {'ABCD'[new_key]} is the answer").check()
    button(card, "Done").click()
    button(card, "Edit").click()
    card.get_by_label("Question").fill("A change of mind")
    button(card, "Cancel").click()
    page.reload()
    expect(card.locator(".stem")).to_have_text(MARKUP)
    after = saved_quiz(page, folder).items[0].options
    assert [option.correct for option in after] == [index == new_key for index in range(4)]
    assert after[reworded].text == "北京"
    assert [option for option in after if option.explanation] == [before[untouched]]


def stop_a_replacement(page, generator):
    generator.send_signal(signal.SIGSTOP)
    try:
        button(cards(page).last, "Replace").click()
        button(page, "Stop").click()
        expect(button(cards(page).last, "Replace")).to_be_enabled()
    finally:
        generator.send_signal(signal.SIGCONT)
    expect(page.locator(".item")).to_have_count(4)


def drop_and_replace(page, folder):
    before = saved_quiz(page, folder).items
    button(cards(page).nth(3), "Drop").click()
    with page.expect_request("**/api/quiz") as asking:
        button(cards(page).nth(1), "Replace").click()
    expect(page.get_by_text(f"Replaced: {before[1].question}")).to_be_visible()
    request = asking.value.post_data_json
    assert (request["count"], request["difficulty"], request["seed"] > 0) == (1, "DIFFICULTY_EASY", True)
    assert {item["id"] for item in request["avoid"]} == {item.id for item in before}
    expect(cards(page)).to_have_count(3)
    button(page, "Undo").click()
    after = saved_quiz(page, folder).items
    assert [item in after for item in before] == [True, False, True, True]
    assert len(after) == 4
    assert list(after) == sorted(after, key=lambda item: item.evidence.start)


def practise_by_keyboard(page, folder):
    def answer(item, rightly):
        expect(page.locator("#practice .stem")).to_have_text(item.question)
        expect(page.locator("mark")).to_have_count(0)
        index = [option.correct for option in item.options].index(rightly)
        for key in ["Tab", "Space", *["ArrowDown"] * index, "Enter"]:
            page.keyboard.press(key)
        expect(page.locator(".verdict")).to_contain_text("Right" if rightly else "Not quite")
        expect(page.locator("#practice")).to_contain_text(item.options[index].explanation)
        expect(page.locator("mark")).to_be_in_viewport()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")

    items = saved_quiz(page, folder).items
    button(page, "Practice").press("Enter")
    for number, item in enumerate(items):
        answer(item, rightly=number != 2)
    page.reload()
    expect(page.get_by_text("3 of 4 right")).to_be_visible()
    button(page, "Retry 1 mistake").press("Enter")
    answer(items[2], rightly=True)
    expect(page.get_by_text("1 of 1 right")).to_be_visible()


def download_and_reopen(page, folder):
    button(page, "Review").click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    path, message = download(page, "pdf", folder)
    with zipfile.ZipFile(path) as archive:
        assert {name: archive.read(name)[:4] for name in archive.namelist()} == {
            "quiz.pdf": b"%PDF",
            "quiz-key.pdf": b"%PDF",
        }
    # The font has no Chinese for the edited item's option.
    number = cards(page).locator(".stem").all_text_contents().index(MARKUP) + 1
    assert f"Item {number} is left out" in message
    path, _ = download(page, "json", folder)
    button(page, "Passage").click()
    with page.expect_navigation():
        button(page, "Clear this browser’s copy").click()
    expect(button(page, "Review")).to_be_disabled()
    page.locator("#saved").set_input_files(path)
    expect(cards(page).locator(".stem")).to_have_text(
        [item["question"] for item in json.loads(path.read_bytes())["items"]]
    )


def see_a_shortfall(page):
    button(page, "Passage").click()
    page.locator("#text").fill("The island ferry leaves the northern harbour before sunrise every morning.")
    button(page, "Write the quiz").click()
    expect(page.locator("#incomplete")).to_contain_text("of 10 items could be made")
