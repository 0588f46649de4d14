from tests.loopback import Loopback, Reply, call


def test_a_report_left_in_tmp_is_named_as_not_graded_and_scratch_is_not(xolo, monkeypatch):
    files = ("/tmp/report.md", "/tmp/join.csv", "/tmp/audit.py", "/tmp/copied.md", "copied.md")
    script = [
        Reply(*(call("Write", file_path=name, content="Notes.") for name in files)),
        Reply(call("Bash", command="echo a,b > /tmp/findings.csv")),
        Reply("I ran /tmp/audit.py. See /tmp/findings.csv, and not /tmp/never.md."),
    ]
    with Loopback(script) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        lines = xolo("run").stdout.splitlines()
    named = [line.partition(",")[0] for line in lines if line.startswith("Not graded")]
    assert named == ["Not graded: /tmp/findings.csv", "Not graded: /tmp/report.md"]
