import errno
import os
import shlex
import socket
import subprocess
import sys
import wsgiref
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import xolo
from generator.errors import XoloError
from tests.loopback import Loopback
from xolo.files.temporary import SHORT_PARENT, temporary_folder
from xolo.sandbox import Mount, Port, Sandbox, bubblewrap, packages, require, seatbelt, toolbox, trial

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "mis libros ñ").mkdir()
    return tmp_path / "mis libros ñ"


@pytest.fixture
def inside(workspace):
    def run(script, writable=True, **options):
        with Sandbox(workspace) as box:
            argv = box.wrap(["bash", "-c", script], writable=writable, **options)
            return subprocess.run(argv, capture_output=True, encoding="utf-8")

    return run


def test_it_offers_the_tools(inside, workspace):
    picture = Image.new("L", (400, 80), "white")
    ImageDraw.Draw(picture).text((10, 10), "Payment terms", font_size=40)
    picture.save(workspace / "scan.pdf")
    program = (
        "import pandas, pdfplumber, pytesseract\n"
        "text = pytesseract.image_to_string(pdfplumber.open('scan.pdf').pages[0].to_image().original)\n"
        "pandas.DataFrame({'text': [text]}).to_excel('out.xlsx')\n"
        "print(pandas.read_excel('out.xlsx').text[0].strip())"
    )
    done = inside(f"python -I -c {shlex.quote(program)} && python3 -c 'import openpyxl'")

    assert (done.stdout, done.stderr) == ("Payment terms\n", "")


def test_it_hides_the_home_the_store_other_workspaces_and_the_source(inside, home, tmp_path):
    hidden = [
        home / "diary",
        home / ".local/share/xolo/keys/1.json",
        tmp_path / "another workspace/report.md",
    ]
    for path in hidden:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("private", encoding="utf-8")
    find = "import importlib.util as u; print(*map(u.find_spec, ['xolo', 'traps', 'generator', 'faker']))"
    done = inside(f"cat {shlex.join(map(str, [*hidden, xolo.__file__]))}; python -c {shlex.quote(find)}")

    assert done.stdout == "None None None None\n"


@on_linux
def test_a_private_folder_inside_a_shown_one_is_masked(inside, monkeypatch):
    installed = Path(wsgiref.__path__[0]).resolve()
    monkeypatch.setattr(toolbox, "private_folders", lambda: [installed])
    monkeypatch.setattr(bubblewrap, "_fixed", bubblewrap._fixed.__wrapped__)

    assert inside("python -c 'import json; print(1); import wsgiref.util; print(2)'").stdout == "1\n"


@on_linux
@pytest.mark.parametrize("other_disk", [False, True])
def test_a_long_sweep_is_offered_the_same_read_only_packages(inside, monkeypatch, other_disk):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    offered = bubblewrap._packages.__wrapped__()
    monkeypatch.setattr(bubblewrap, "_packages", lambda: offered)
    monkeypatch.setattr(packages, "WORTH_GATHERING", 2)
    if other_disk:
        monkeypatch.setattr(os, "link", refuse)
    script = "python -c 'import pdfplumber' && cd /opt/tools && ls lib/*/*/* -d && find . -writable"
    first, later = inside(script), inside(script)

    assert (later.returncode, later.stdout) == (0, first.stdout)
    assert "/pandas\n" in later.stdout and "./" not in later.stdout


def test_it_has_no_network(inside):
    with Loopback() as server:
        done = inside(f'python -c "import socket; socket.create_connection({server.server_address})"')

    assert "ConnectionRefusedError" in done.stderr or "PermissionError" in done.stderr


def test_it_passes_on_only_the_environment_that_it_is_given(inside, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "hunter2")
    done = inside("env; cat /proc/[0-9]*/environ", env={"GIVEN": "yes"})

    assert "GIVEN=yes" in done.stdout and "hunter2" not in done.stdout


def test_a_read_only_workspace_cannot_be_written(inside, workspace):
    done = inside("touch ~/scratch && echo scratch; touch new; mkdir folder", writable=False)

    assert done.stdout == "scratch\n" and not list(workspace.iterdir())


@on_linux
def test_only_the_workspace_and_scratch_can_be_written(inside):
    script = "for d in / /dev /etc /opt/tools /usr/lib /workspace /tmp; do test -w $d && echo $d; done"

    assert inside(script).stdout.split() == ["/workspace", "/tmp"]


@on_linux
def test_a_mounted_socket_can_be_reached(inside, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("s")
        listener.listen()
        program = "import socket; s = socket.socket(socket.AF_UNIX); s.connect('/opt/s'); s.send(b'hello')"
        inside(f"python -c {shlex.quote(program)}", mounts=[Mount(tmp_path / "s", "/opt/s")])
        listener.settimeout(5)
        with listener.accept()[0] as connection:
            assert connection.recv(9) == b"hello"


def test_the_macs_profile_denies_by_default_and_writes_only_where_told(workspace, tmp_path, home):
    mounts = [Mount(workspace, "/workspace"), Mount(tmp_path / 'a "quoted" scratch', "/tmp", writable=True)]
    rules = seatbelt.profile(mounts, tmp_path / "tools").splitlines()

    assert "(deny default)" in rules and not [rule for rule in rules if "(allow network" in rule]
    assert f'(deny file-read* (subpath "{home.resolve()}"))' in rules
    assert [rule for rule in rules if rule.startswith("(allow file-write*")] == [
        f'(allow file-write* (subpath "{tmp_path.resolve()}/a \\"quoted\\" scratch"))'
    ]


@on_linux
@pytest.mark.parametrize(("restricted", "fix"), [("1\n", "apparmor_parser"), ("0\n", "max_user_namespaces")])
def test_a_sandbox_that_cannot_start_is_refused_with_the_fix(monkeypatch, tmp_path, restricted, fix):
    (tmp_path / "restriction").write_text(restricted, encoding="utf-8")
    monkeypatch.setattr(trial, "UBUNTU_RESTRICTION", tmp_path / "restriction")
    monkeypatch.setattr(bubblewrap, "ISOLATION", ["--no-such-option"])
    monkeypatch.setattr(bubblewrap, "_fixed", bubblewrap._fixed.__wrapped__)

    with pytest.raises(XoloError, match=f"(?s)no-such-option.*{fix}"):
        require.__wrapped__()


@pytest.mark.parametrize(("system", "fix"), [("Linux", "apt install bubblewrap"), ("Windows", "WSL")])
def test_a_system_with_no_sandbox_is_refused_with_the_fix(monkeypatch, tmp_path, system, fix):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platform.system", lambda: system)

    with pytest.raises(XoloError, match=fix):
        require.__wrapped__()


def test_the_macs_profile_lets_in_here_documents_poppler_and_only_the_proxy(tmp_path):
    with (
        temporary_folder(SHORT_PARENT) as folder,
        socket.create_server(str(folder / "s"), family=socket.AF_UNIX),
    ):
        command = seatbelt.confine(
            [Mount(folder / "s", "/s")], tmp_path / "tmp", {}, Port(8123, folder / "s")
        )
    rules = command[2].splitlines()

    assert any("/private/var/tmp/sh-thd-" in rule for rule in rules)
    assert (tmp_path / "tools/bin/pdftoppm").resolve() == toolbox.programs()["pdftoppm"]
    assert [rule for rule in rules if "network" in rule or "system-socket" in rule] == [
        "(allow system-socket (socket-domain AF_UNIX))",
        f'(allow network-outbound (remote unix-socket (literal "{folder}/s")))',
        '(allow network-bind network-inbound (local ip "localhost:8123"))',
        '(allow network-outbound (remote ip "localhost:8123"))',
    ]


@on_linux
@pytest.mark.parametrize(("program", "name"), [("tesseract", "Tesseract"), ("pdftoppm", "Poppler")])
def test_a_tool_that_runs_only_outside_the_sandbox_is_refused(monkeypatch, tmp_path, program, name):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / program).write_text(f"#!/bin/sh\nexec cat {tmp_path}/settings\n", encoding="utf-8")
    (tmp_path / "bin" / program).chmod(0o755)
    (tmp_path / "settings").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setattr(bubblewrap, "_fixed", bubblewrap._fixed.__wrapped__)

    with pytest.raises(XoloError, match=f"{name} does not run.*settings"):
        require.__wrapped__("Poppler")
