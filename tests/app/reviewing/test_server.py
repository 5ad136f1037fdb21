import http.client
import json
import time
from urllib.parse import urlsplit

import pytest

import relsift
from relsift.reviewing.server import serving


@pytest.fixture
def call(run):
    with serving(relsift.review(run, serve=False)) as url:
        address = urlsplit(url)

        def request(path, body=None, prefix=address.path, **headers):
            connection = http.client.HTTPConnection(address.netloc, timeout=30)
            data = body if isinstance(body, bytes | None) else json.dumps(body)
            connection.request(
                "GET" if body is None else "POST",
                prefix + path,
                data,
                {k.replace("_", "-"): x for k, x in headers.items()},
            )
            with connection.getresponse() as reply:
                return reply.status, reply.read().decode()

        while json.loads(request("api/state")[1])["busy"]:
            time.sleep(0.05)
        assert address.hostname == "127.0.0.1"
        yield request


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
