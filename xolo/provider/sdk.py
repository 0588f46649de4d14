"""All that touches the `anthropic` SDK, which takes a second or two to import."""

import functools
from contextlib import closing
from typing import Any, cast

import anthropic
import httpx2
import msgspec

from xolo.provider.failures import Failure, outage, refusal
from xolo.provider.stream import Response

PROGRAM = f"anthropic {anthropic.__version__}"
_CUT = "The API's response broke off midway"


@functools.lru_cache(maxsize=1)
def client(key: str | None, token: str | None, url: str) -> anthropic.Anthropic:
    # Retries are not left to the SDK, because they must wait with the other runs and charge for cut streams.
    return anthropic.Anthropic(api_key=key, auth_token=token, base_url=url, max_retries=0)


def failure_of(error: Exception) -> Failure:
    match error:
        case (
            anthropic.APIStatusError(body={"error": {"message": str(said)}})
            | anthropic.APIStatusError(message=said)
        ):
            return refusal(error.status_code, said, error.response.headers.get("retry-after", ""))
        case anthropic.APITimeoutError() | httpx2.TimeoutException():
            return outage("The API stopped answering")
        case anthropic.APIConnectionError():
            return outage(f"The API at {error.request.url.host} cannot be reached", str(error.__cause__))
        case httpx2.TransportError():
            return outage(_CUT)
    return outage("The API's response cannot be read", repr(error))


class StreamReader:
    """Reads one stream, on another thread, so that a silent server cannot keep a run from stopping."""

    def __init__(self, client: anthropic.Anthropic, body: bytes, silence: float) -> None:
        self._client, self._body, self._silence = client, body, silence
        self.response = Response()
        self.failure = outage(_CUT)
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
            for event in anthropic.Stream.raw_events(answer):
                if not self.wanted:
                    return
                if event.event == "error":
                    self.failure = outage(_CUT, event.data)
                elif event.data:
                    self.response.add(msgspec.json.decode(event.data))
