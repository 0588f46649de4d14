"""The sandbox's only network access: a Unix socket that serves the Messages API and nothing else."""

import socketserver
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler
from typing import Any, Self

import httpx2
import msgspec

from xolo.files.temporary import SHORT_PARENT, temporary_folder
from xolo.model.recorder import Stop
from xolo.provider.proxy.relay import ProxyResponse, Relay
from xolo.provider.proxy.request import Request

_MESSAGES, _COUNT = "/v1/messages", "/v1/messages/count_tokens"
_LARGEST_REQUEST = 32 << 20  # the API's own limit


class Proxy(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, relay: Relay) -> None:
        self.relay = relay
        self.stop: Stop | None = None
        """Why the run cannot go on."""
        self.closed = threading.Event()
        self._folder = ExitStack()
        self.path = self._folder.enter_context(temporary_folder(SHORT_PARENT)) / "model.sock"
        super().__init__(str(self.path), _Connection)

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.relay.close()
        self.closed.set()
        self.shutdown()
        self.server_close()
        self._folder.close()


class _Connection(BaseHTTPRequestHandler):
    """Handles one request. Closing the connection marks the end of the response."""

    server: Proxy

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since that would garble the progress display."""

    def do_POST(self) -> None:
        try:
            self._send(self._answer())
        except Stop as stop:
            self._stop_run(stop)
        except ConnectionError:
            pass  # the program may be ended at any time
        except Exception as error:
            self._stop_run(Stop("failed", f"The proxy broke: {type(error).__name__}: {error}"))

    def _stop_run(self, stop: Stop) -> None:
        """Ends the run without answering, because Claude Code would work round an error and carry on."""
        self.server.stop = self.server.stop or stop
        self.server.closed.wait()

    def _send(self, answer: ProxyResponse) -> None:
        """Reads to the end even if the client has hung up, since the final token counts come last."""
        with suppress(ConnectionError):
            self.send_response_only(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
        for chunk in answer.body:
            if self.server.closed.is_set():
                return
            with suppress(ConnectionError):
                self.wfile.write(chunk)

    def _answer(self) -> ProxyResponse:
        if self.server.stop:
            raise self.server.stop
        route, length = self.path.partition("?")[0], self.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _LARGEST_REQUEST:
            return _refused(413, "request_too_large", "The request's length is missing or too large.")
        body = self.rfile.read(int(length))
        if route not in (_MESSAGES, _COUNT):
            return _refused(404, "not_found_error", "Only the Messages API can be reached from here.")
        try:
            request = msgspec.json.decode(body, type=Request)
        except msgspec.DecodeError as error:
            return _refused(400, "invalid_request_error", str(error))
        if request.contacts_other_hosts:
            return _refused(400, "invalid_request_error", "No other host can be reached from here.")
        headers = {name.lower(): value for name, value in self.headers.items()}
        if route == _MESSAGES:
            return self.server.relay.message(self.path, headers, body, request)
        try:
            return self.server.relay.count_tokens(self.path, headers, body)
        except httpx2.RequestError:
            return _refused(502, "api_error", "The API cannot be reached.")


def _refused(status: int, kind: str, message: str) -> ProxyResponse:
    body = msgspec.json.encode({"type": "error", "error": {"type": kind, "message": message}})
    return ProxyResponse(status, {"content-type": "application/json"}, iter([body]))
