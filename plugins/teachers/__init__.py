"""Teachers: judges of candidates, from whose answers patterns are learned."""

import math
from dataclasses import dataclass
from urllib.parse import urlsplit

from relsift.core import Plugin, hookimpl
from relsift.plugins.shared.settings import check_bounds


@dataclass(frozen=True)
class NliSettings:
    """Asks a local model whether a sentence entails a filled phrase. It needs the `teacher` extra.

    Attributes:
        model: An entailment model's name on the Hugging Face Hub, or its folder.
        even_odds: The probability of entailment at which a fact is as likely as not. Such models
            say yes too often.
    """

    model: str = "cross-encoder/nli-deberta-v3-xsmall"
    even_odds: float = 0.955

    def __post_init__(self) -> None:
        check_bounds(self, even_odds=(0.001, 0.999))


@dataclass(frozen=True)
class LlmSettings:
    """Sends sentences to an OpenAI-compatible endpoint. It needs the `teacher` extra.

    Attributes:
        url: The endpoint, such as `http://localhost:8080/v1`. There is no default.
        model: The name of a model there.
        key_variable: The environment variable that holds the key, if the endpoint needs one.
        concurrency: How many requests are under way at once.
        timeout: Seconds to wait for a reply.
        retries: How often a request is repeated after a rate limit, a time-out or a server's error.
        max_tokens: The longest reply, which includes a model's reasoning.
        temperature: By default, the endpoint's own, since some models take no other.
        schema: Whether the reply is constrained by a JSON schema. Turn it off for an endpoint
            that knows only JSON mode.
    """

    url: str | None = None
    model: str | None = None
    key_variable: str = "OPENAI_API_KEY"
    concurrency: int = 1
    timeout: float = 60.0
    retries: int = 5
    max_tokens: int = 2048
    temperature: float | None = None
    schema: bool = True

    def __post_init__(self) -> None:
        check_bounds(self, concurrency=(1, 64), timeout=(0.01, 86_400), retries=(0, 100))
        check_bounds(self, max_tokens=(1, math.inf), temperature=(0, 2))
        url = self.url or "http://unset"
        try:
            parts = urlsplit(url)
            parts.port  # noqa: B018  This checks it.
        except ValueError:
            raise ValueError("url has a malformed host or port") from None
        if not url.isprintable():
            raise ValueError("url holds a control character")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("url must start with http:// or https://")
        if "@" in parts.netloc or parts.query:  # A run stores its settings.
            raise ValueError(f"url may hold no key or query; put the key in {self.key_variable}")


@hookimpl
def relsift_teachers() -> list[Plugin]:
    return [
        Plugin("none", f"{__name__}.nobody:Nobody", None, "Nothing is asked"),
        Plugin("nli", f"{__name__}.nli:NliTeacher", NliSettings, "A local entailment model"),
        Plugin("llm", f"{__name__}.llm:LlmTeacher", LlmSettings, "An OpenAI-compatible endpoint"),
    ]
