"""All that touches the `anthropic` SDK, which takes a second to import.

The SDK supplies the address, the headers and the HTTP client, and requests go straight through that client.
A request takes 0.5 ms of CPU time this way, 0.7 with the SDK's `post`, and 1.4 with `messages.stream`.
"""

import functools
from contextlib import closing
from typing import Any, NamedTuple

import anthropic
import httpx2
import msgspec

from xolo.provider.credentials import Credential
from xolo.provider.events import is_streamed, with_events
from xolo.provider.failures import Failure, broken_off, failure_in, outage, unfinished, unreachable
from xolo.provider.stream import Response

PROGRAM = f"anthropic {anthropic.__version__}"


class Connection(NamedTuple):
    http: httpx2.Client
    headers: httpx2.Headers
    messages: httpx2.URL
    models: httpx2.URL

    def send(self, method: str, url: httpx2.URL, body: bytes, silence: float) -> httpx2.Response | Failure:
        """The response, whatever its status. Its body is left to be read only if it succeeded."""
        timeout = {"timeout": httpx2.Timeout(silence).as_dict()}
        request = httpx2.Request(
            method, url, headers=self.headers, cookies=self.http.cookies, content=body, extensions=timeout
        )
        try:
            answer = self.http.send(request, stream=True)
            if not answer.is_success:
                answer.read()
        except httpx2.TimeoutException:
            return _silent()
        except httpx2.RequestError as error:
            return unreachable(url.host, error)
        return answer


@functools.lru_cache(maxsize=1)
def connection(credential: Credential, url: str) -> Connection:
    key, token = (credential.secret, None) if credential.is_api_key else (None, credential.secret)
    http = anthropic.DefaultHttpxClient()
    sdk = anthropic.Anthropic(api_key=key, auth_token=token, base_url=url, http_client=http)
    headers = httpx2.Headers(http.headers)
    headers.update({name: value for name, value in sdk.default_headers.items() if isinstance(value, str)})
    return Connection(http, headers, sdk.base_url.join("v1/messages"), sdk.base_url.join("v1/models?limit=1"))


def _silent() -> Failure:
    return outage("The API stopped answering")


class StreamReader:
    """Reads one stream, on another thread, so that a silent server cannot keep a run from stopping."""

    def __init__(self, api: Connection, request: dict[str, Any], silence: float) -> None:
        self._api, self._silence = api, silence
        self.body = msgspec.json.encode({**request, "stream": True})
        self.response = Response(request.get("model", ""))
        self.failure = broken_off()
        self.wanted = True

    def run(self) -> None:
        try:
            self.failure = self._read()
        except httpx2.TimeoutException:
            self.failure = _silent()
        except httpx2.TransportError:
            self.failure = broken_off()
        except Exception as error:
            self.failure = outage("The API's response cannot be read", repr(error))

    def _read(self) -> Failure:
        """Returns what to report if the response turns out not to have ended."""
        answer = self._api.send("POST", self._api.messages, self.body, self._silence)
        if isinstance(answer, Failure):
            return answer
        with closing(answer):
            if not answer.is_success:
                return failure_in(answer)
            for _, events in with_events(answer.iter_bytes(), streamed=is_streamed(answer.headers)):
                if not self.wanted:
                    break
                for event in events:
                    self.response.add(event)
        return unfinished(self.response.error)
