"""Runs in the sandbox: serves a Unix socket on a local port for as long as a program runs.

python forward.py PORT SOCKET PROGRAM [ARGUMENT...]
"""

import socket
import subprocess
import sys
import threading
from contextlib import suppress


def serve(listener: socket.socket, path: str) -> None:
    while True:
        client, _ = listener.accept()
        threading.Thread(target=connect, args=(client, path), daemon=True).start()


def connect(client: socket.socket, path: str) -> None:
    with client, socket.socket(socket.AF_UNIX) as server:
        server.connect(path)
        sending = threading.Thread(target=copy, args=(client, server), daemon=True)
        sending.start()
        copy(server, client)
        sending.join()


def copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    port, path, *program = sys.argv[1:]
    listener = socket.create_server(("127.0.0.1", int(port)))
    threading.Thread(target=serve, args=(listener, path), daemon=True).start()
    status = subprocess.call(program)
    sys.exit(status if status >= 0 else 128 - status)  # a signal, as a shell reports it
