import base64
import io
import json
import signal
import socket
import ssl
import subprocess
import time
import zipfile
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPSConnection, IncompleteRead
from urllib.parse import urlsplit

import pytest

from qagplus import documents, formats, limits
from qagplus.client import Client
from tests.servers import ToyServer, addresses, example

PASSAGE = example("archaeology")
QUIZ = {
    "passage": "The ferry leaves at noon.",
    "items": [{"question": "When?", "options": [{"text": "At noon", "correct": True}, {"text": "At dusk"}]}],
}


@pytest.fixture(scope="module")
def page_gateway(toy_models):
    with ToyServer("gateway", http_port=0, **addresses(toy_models)) as gateway:
        yield gateway


@contextmanager
def calling(gateway, path, body=None, headers=None, tls=None):
    address = urlsplit(gateway.page_url).netloc
    connection = HTTPSConnection(address, timeout=60, context=tls) if tls else HTTPConnection(address, timeout=60)
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    try:
        connection.request("GET" if body is None else "POST", path, data, headers or {})
        yield connection.getresponse()
    finally:
        connection.close()


def call(*arguments, **options):
    with calling(*arguments, **options) as response:
        return response.status, json.load(response)


def events_of(response):
    return [json.loads(line) for line in response.read().splitlines()]


def wait_for_log(server, text):
    give_up = time.monotonic() + 60
    while text not in server.log:
        assert time.monotonic() < give_up, server.log
        time.sleep(0.05)


def test_a_streamed_quiz_is_the_one_that_grpc_gives(page_gateway):
    request = {"passage": PASSAGE, "count": 3, "seed": 5, "difficulty": "DIFFICULTY_EASY"}
    with calling(page_gateway, "/api/quiz", request) as response:
        events = events_of(response)
    with Client(page_gateway.address) as client:
        quiz = client.generate(PASSAGE, 3, seed=5, difficulty="easy")
    expected = json.loads(formats.export(quiz, "json").files[0].data)
    assert events[0] == {"passage": expected["passage"]}
    assert [event["item"] for event in events if "item" in event] == expected["items"] != []
    assert any("progress" in event for event in events)


def test_pasted_and_uploaded_text_come_back_clean(page_gateway):
    assert call(page_gateway, "/api/clean", {"passage": "<p>The  ferry leaves at noon.\r\n"}) == (
        200,
        {"passage": "<p>The ferry leaves at noon."},
    )
    assert call(page_gateway, "/api/read?suffix=.md", b"The **ferry** leaves at noon.") == (
        200,
        {"passage": QUIZ["passage"]},
    )


def test_a_saved_quiz_opens_with_its_defaults_filled_in(page_gateway):
    _, quiz = call(page_gateway, "/api/open", QUIZ)
    assert quiz["items"][0]["options"][1] == {"text": "At dusk", "correct": False, "explanation": ""}


def test_several_files_come_as_a_zip(page_gateway):
    _, file = call(page_gateway, "/api/export?format=markdown&versions=2", QUIZ)
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(file["data"])))
    assert (file["name"], file["media_type"]) == ("quiz-markdown.zip", "application/zip")
    assert archive.namelist() == ["quiz.md", "quiz-key.md", "quiz-B.md", "quiz-B-key.md"]
    assert b"At dusk" in archive.read("quiz-B.md")


def test_a_skipped_item_is_named(page_gateway):
    full = {"question": "Which?", "options": [{"text": text, "correct": text == "a"} for text in "abcd"]}
    _, file = call(page_gateway, "/api/export?format=race", QUIZ | {"items": [full, *QUIZ["items"]]})
    assert json.loads(base64.b64decode(file["data"]))["questions"] == ["Which?"]
    assert [note[:18] for note in file["skipped"]] == ["Item 2 is left out"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/quiz", {"passage": " "}, "empty"),
        ("/api/quiz", {"passage": PASSAGE, "count": 0}, "from 1 to 200"),
        ("/api/quiz", {"count": "private"}, "StreamQuizRequest"),
        ("/api/quiz", b"private \xff", "StreamQuizRequest"),
        ("/api/clean", b'{"passage": "private \\ud800"}', "StreamQuizRequest"),
        ("/api/read", b"\x89PNG private", "picture"),
        ("/api/open", b"private", "not valid JSON"),
        ("/api/export?format=rtf", QUIZ, "no format"),
        ("/api/export?format=pdf&versions=two", QUIZ, "whole number"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_never_echoed(page_gateway, path, body, cause):
    status, answer = call(page_gateway, path, body)
    assert (status, answer["error"]["reason"]) == (400, "INVALID_INPUT")
    assert cause in answer["error"]["message"]
    assert "private" not in answer["error"]["message"] + page_gateway.log


def test_a_large_body_is_refused_whether_or_not_its_length_is_stated(page_gateway):
    stated = call(page_gateway, "/api/read", b"", {"Content-Length": str(documents.MAX_FILE_BYTES + 1)})
    chunked = call(page_gateway, "/api/open", iter([bytes(limits.MESSAGE_BYTES), b" "]))
    assert [(status, answer["error"]["message"]) for status, answer in (stated, chunked)] == [
        (400, f"The request is larger than the limit of {size} MB") for size in (50, 16)
    ]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_only_the_page_itself_may_call(page_gateway, headers, status):
    assert call(page_gateway, "/api/open", QUIZ, headers)[0] == status
    assert call(page_gateway, "/api/info", None, headers)[0] == status
    assert call(page_gateway, "/api/quiz", {}, headers)[0] == max(status, 400)


def test_the_page_may_load_only_its_own_files(page_gateway):
    with calling(page_gateway, "/") as response:
        assert response.headers["Content-Type"] == "text/html; charset=utf-8"
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    with calling(page_gateway, "/../api.py") as response:
        assert response.status == 404


def test_tls_and_the_token_cover_the_calls(toy_models, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    settings = {"http_port": 0, "token": "sesame", "tls_key": key, "tls_cert": certificate}
    tls = ssl.create_default_context(cafile=certificate)
    with ToyServer("gateway", **settings, **addresses(toy_models)) as gateway:
        assert gateway.page_url.startswith("https://127.0.0.1:")
        for path in ("clean", "read", "quiz", "open", "export"):
            assert call(gateway, f"/api/{path}", QUIZ, {"Authorization": "Bearer wrong"}, tls)[0] == 401
        assert call(gateway, "/api/info", tls=tls)[0] == 401
        assert call(gateway, "/api/open", QUIZ, {"Authorization": "Bearer sesame", "Host": "a.example"}, tls)[0] == 200


def test_a_port_in_use_names_the_flag():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        ToyServer("gateway", http_port=taken.getsockname()[1]) as gateway,
    ):
        assert gateway.process.wait(60) != 0
        assert "Choose another with --http-port" in gateway.log


@contextmanager
def stalled_quiz(toy_models, **settings):
    """A gateway, its distractor service and a quiz that waits on that service until it gets SIGCONT."""
    with ToyServer("distractor", {"TOY_STEP_SECONDS": "0.1"}) as distractor:
        models = addresses(toy_models | {"distractor": distractor})
        with (
            ToyServer("gateway", http_port=0, **settings, **models) as gateway,
            calling(gateway, "/api/quiz", {"passage": PASSAGE, "count": 2}) as response,
        ):
            distractor.process.send_signal(signal.SIGSTOP)
            yield gateway, distractor, response


def test_a_full_gateway_refuses_until_a_caller_leaves(toy_models):
    with stalled_quiz(toy_models, max_requests=1) as (gateway, _, response):
        with calling(gateway, "/api/open", QUIZ) as refusal:
            assert (refusal.status, int(refusal.headers["Retry-After"]) > 0) == (429, True)
        assert call(gateway, "/api/info")[0] == 200
        with socket.fromfd(response.fileno(), socket.AF_INET, socket.SOCK_STREAM) as connection:
            connection.shutdown(socket.SHUT_RDWR)
        wait_for_log(gateway, '"method": "StreamQuiz", "code": "CANCELLED"')
        assert call(gateway, "/api/open", QUIZ)[0] == 200


def test_a_service_that_dies_ends_the_stream_with_an_error(toy_models):
    with stalled_quiz(toy_models) as (gateway, distractor, response):
        distractor.process.kill()
        assert "distractor" in events_of(response)[-1]["error"]["message"]
        assert call(gateway, "/api/quiz", {"passage": PASSAGE})[0] == 503


def test_a_running_quiz_is_finished_after_sigterm(toy_models):
    with stalled_quiz(toy_models) as (gateway, distractor, response):
        gateway.process.terminate()
        wait_for_log(gateway, "draining")
        # Longer than aiohttp alone would wait.
        with pytest.raises(subprocess.TimeoutExpired):
            gateway.process.wait(2.5)
        distractor.process.send_signal(signal.SIGCONT)
        assert sum("item" in event for event in events_of(response)) == 2
        assert gateway.process.wait(60) == 0


def test_a_quiz_cut_off_by_the_end_of_the_drain_does_not_look_complete(toy_models):
    with stalled_quiz(toy_models, drain_seconds=0) as (gateway, _, response):
        gateway.process.terminate()
        with pytest.raises(IncompleteRead):
            response.read()
        assert gateway.process.wait(60) == 0
