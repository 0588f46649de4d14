"""All that touches the `anthropic` SDK, which takes a second or two to import."""

import functools
from contextlib import closing
from typing import Any, cast

import anthropic
import httpx2
import msgspec

from xolo.provider.credentials import Credential
from xolo.provider.events import is_streamed, with_events
from xolo.provider.failures import Failure, broken_off, failure_in, outage, unfinished, unreachable
from xolo.provider.stream import Response

PROGRAM = f"anthropic {anthropic.__version__}"


@functools.lru_cache(maxsize=1)
def client(credential: Credential, url: str) -> anthropic.Anthropic:
    key, token = (credential.secret, None) if credential.is_api_key else (None, credential.secret)
    # Retries are not left to the SDK, because they must wait with the other runs and charge for cut streams.
    return anthropic.Anthropic(api_key=key, auth_token=token, base_url=url, max_retries=0)


def failure_of(error: Exception) -> Failure:
    match error:
        case anthropic.APIStatusError():
            return failure_in(error.response)
        case anthropic.APITimeoutError() | httpx2.TimeoutException():
            return outage("The API stopped answering")
        case anthropic.APIConnectionError():
            return unreachable(error.request.url.host, error.__cause__)
        case httpx2.TransportError():
            return broken_off()
    return outage("The API's response cannot be read", repr(error))


class StreamReader:
    """Reads one stream, on another thread, so that a silent server cannot keep a run from stopping."""

    def __init__(self, client: anthropic.Anthropic, request: dict[str, Any], silence: float) -> None:
        self._client, self._silence = client, silence
        self._body = msgspec.json.encode({**request, "stream": True})
        self.response = Response(request.get("model", ""))
        self.failure = broken_off()
        self.wanted = True

    def run(self) -> None:
        try:
            self._read()
        except Exception as error:
            self.failure = failure_of(error)

    def _read(self) -> None:
        # `messages.create` would walk and copy the whole conversation in Python at every turn.
        stream = self._client.post(
            "/v1/messages",
            content=self._body,
            cast_to=httpx2.Response,
            options={"timeout": self._silence},
            stream=True,
            stream_cls=anthropic.Stream[Any],
        )
        answer = cast(httpx2.Response, stream)
        with closing(answer):
            for _, events in with_events(answer.iter_bytes(), streamed=is_streamed(answer.headers)):
                if not self.wanted:
                    return
                for event in events:
                    self.response.add(event)
        self.failure = unfinished(self.response.error)
