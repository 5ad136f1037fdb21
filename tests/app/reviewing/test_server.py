import http.client
import json
import random
import socket
import time
from urllib.parse import urlencode, urlsplit

import pytest

import relsift
from relsift.plugins.shared.answers import read_answers
from relsift.reviewing.server import MAX_REQUEST, serving


@pytest.fixture
def address(run):
    with serving(relsift.review(run, serve=False)) as url:
        assert urlsplit(url).hostname == "127.0.0.1"
        yield urlsplit(url)


@pytest.fixture
def call(address):
    def request(path, body=None, prefix=address.path, **headers):
        connection = http.client.HTTPConnection(address.netloc, timeout=30)
        data = body if isinstance(body, bytes | None) else json.dumps(body)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", prefix + path, data, headers)
        with connection.getresponse() as reply:
            return reply.status, reply.read().decode()

    settled(request)
    return request


def settled(call):
    while (state := json.loads(call("api/state")[1]))["busy"]:
        time.sleep(0.05)
    return state


def test_strangers_are_refused(call, run):
    answer = {"answers": [{"kind": "threshold", "relation": "born_in", "value": "0.5"}]}
    for path, body in [("", None), ("main.js", None), ("api/facts", None), ("api/answers", answer)]:
        assert call(path, body, prefix="/")[0] == call(path, body, prefix="/guess/")[0] == 403
        assert call(path, body, Host="rebound.example:80")[0] == 403
        assert (
            call(path, body, Origin="http://other.example")[0]
            == call(path, body, Origin="null")[0]
            == 403
        )
    assert not (run / "answers.tsv").exists()
    assert call("api/answers", answer)[0] == 200 and (run / "answers.tsv").exists()
    assert call("", Host="localhost")[0] == 200  # A tunnel from port 80 names none.
    assert call("..%2Fserver.py")[0] == 404


def test_bad_requests_get_a_message_and_change_nothing(call, run):
    def answers(**fields):
        return {"answers": [{"relation": "born_in", "verdict": "yes", **fields}]}

    place = {"sentence": "A met B", "head": "A", "tail": "B"}
    bad = [
        *(("answers", body) for body in (b"{", b"\xff", b"[" * 100_000, [], {"answers": []})),
        ("answers", answers(**place, kind="other")),
        ("answers", answers(**place, relation="unheard of")),
        ("answers", answers(**place | {"tail": "C"})),
        ("answers", answers(**place, verdict="perhaps")),
        ("answers", answers(kind="pattern", value="$1 {nuber} $2", verdict="always")),
        ("answers", answers(kind="pattern", value="$1 in $2", verdict="nan")),
        ("answers", answers(kind="threshold", value="7")),
        ("answers", answers(**place, remarks={"verdict": "a second column"})),
        ("trial", answers(**place)),
        ("tokens", {"sentence": " "}),
        ("evidence", {"head": "A", "relation": "none", "tail": "B"}),
        ("facts?offset=-1", None),
        ("facts?column=secret", None),
    ]
    for path, body in bad:
        status, reply = call(f"api/{path}", body)
        assert status == 400 and json.loads(reply)["error"], (path, body)
    assert call("api/answers", b"", Content_Length=str(1 << 30))[0] == 413
    assert not (run / "answers.tsv").exists()


def test_odd_requests_are_answered(call):
    same = {"sentence": "A met B", "head": "A", "tail": "A", "relation": "born_in"}
    assert call("api/suggestions", same) == (200, '{"patterns":[]}\n')
    assert (
        json.loads(call("api/document", {"sentence": "x", "document": "none"})[1])["sentences"]
        == []
    )
    assert (
        json.loads(call("api/evidence", {"head": "A", "relation": "born_in", "tail": "B"})[1])[
            "count"
        ]
        == 0
    )
    assert json.loads(call("api/facts?offset=99999")[1])["rows"] == []
    assert json.loads(call("api/patterns?relation=born_in&words=%F0%9F%98%80")[1])["count"] == 0


def test_a_download_keeps_text_from_being_a_formula(call):
    fact = {"kind": "fact", "head": "=1+1", "relation": "born_in", "tail": "Oslo", "verdict": "yes"}
    call("api/answers", {"answers": [fact]})
    assert "\n'=1+1,born_in,Oslo," in call("api/facts.csv")[1]


def test_any_request_is_answered_and_what_is_saved_can_be_learned(call, run):
    sound = {"sentence": "Ada met Bo", "head": "Ada", "tail": "Bo", "relation": "born_in"}
    sound |= {"verdict": "yes", "value": "0.5", "kind": "sentence"}
    fields = [*sound, "document", "head_type", "head_start", "head_name", "words", "offset"]
    odd = [
        None,
        True,
        -1,
        10**40,
        1e308,
        [],
        {},
        "",
        " ",
        "\0",
        "\ud800",
        "😀",
        "a\tb\n",
        '"',
        "=1",
    ]
    odd += ["Ada", "x " * 3000, "$1 ** $2", "fact", "sample", "pattern", "threshold", "no", "never"]
    posts = ["withdraw", "document", "tokens", "evidence", "suggestions", "trial", *["answers"] * 4]
    gets = ["question", "sentences", "facts", "facts.csv", "patterns", "trust", "%00", "../.."]
    rng, statuses = random.Random(0), set()
    for _ in range(150):
        given = sound | {rng.choice(fields): rng.choice(odd) for _ in range(rng.randint(1, 2))}
        if (path := rng.choice(posts + gets)) in gets:
            status, reply = call(f"api/{path}?{urlencode(given, errors='replace')}")
        else:
            body = {"answers": [given]} if path in ("answers", "trial") else given
            status, reply = call(f"api/{path}", body)
        assert status == 200 or (status < 500 and json.loads(reply)["error"]), (path, given)
        statuses.add(status)
    assert statuses == {200, 400, 404}
    assert not settled(call)["error"] and read_answers(run / "answers.tsv")


def test_clients_that_stall_or_break_off_trouble_no_other(call, address, capsysbinary):
    def connect(data):
        client = socket.create_connection((address.hostname, address.port), 30)
        client.sendall(data.encode())
        return client

    def reply_to(data):
        with connect(data) as client, client.makefile("rb") as reply:
            client.shutdown(socket.SHUT_WR)
            return reply.read()

    start = f"POST {address.path}api/tokens HTTP/1.1\r\nHost: {address.netloc}\r\n"
    unfinished, body = f"{start}Content-Length: 99\r\n\r\n{{", '{"sentence":"Ada"}'
    with connect(""), connect(start), connect(unfinished):
        assert b" 400 " in reply_to(unfinished)
        assert b" 413 " in reply_to(f"{start}Content-Length: {MAX_REQUEST + 1}\r\n\r\n")
        chunks = f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"
        assert b" 411 " in reply_to(start + chunks)
        assert reply_to("GET http://[ HTTP/1.1\r\n\r\n") == b""
        assert call("api/tokens", body.encode().ljust(MAX_REQUEST))[0] == 200
    assert b"Traceback" not in capsysbinary.readouterr().err
