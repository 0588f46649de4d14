"""Only the time that an arm used counts against its limit, whatever the API does."""

import itertools

import pytest

from tests.agents.claude_code.conftest import run
from tests.loopback import Reply, call
from xolo.model import clock
from xolo.model.recorder import Recorder, Stop
from xolo.provider import endpoint

__all__ = ["run"]


@pytest.fixture
def wait(monkeypatch):
    """Time passes only when this is called."""
    waits = []
    monkeypatch.setattr(clock, "awake_seconds", lambda: sum(waits))
    return waits.append


def stalling_once_a_turn(wait):
    """Three turns. The first try at each stalls for 40 seconds."""
    tries = itertools.count()

    def script(request):
        if next(tries) % 2 == 0:
            wait(40)
            return Reply("Half", cut="stall")
        return Reply(call("Glob", pattern="*")) if request.turn < 2 else Reply("Done.")

    return script


def test_stalled_streams_do_not_use_up_the_api_agents_time(play, wait, monkeypatch):
    monkeypatch.setattr(endpoint, "SILENCE", 0.3)
    episode = play(stalling_once_a_turn(wait), timeout=100)
    assert (episode.stop, episode.texts("reply")) == (None, ["Done."])


def test_stalled_streams_do_not_use_up_claude_codes_time(run, wait, monkeypatch):
    monkeypatch.setattr(endpoint, "SILENCE", 0.3)
    assert run(stalling_once_a_turn(wait), recorder=Recorder(timeout=100)).status == "completed"


def status_of(recorder):
    try:
        recorder.check()
    except Stop as stop:
        return stop.status
    return "going on"


@pytest.mark.parametrize(("answered", "status"), [(False, "going on"), (True, "limit")])
def test_time_that_runs_out_in_a_silence_counts_only_if_the_response_comes(wait, answered, status):
    recorder = Recorder(timeout=100)
    wait(90)
    timer = recorder.clock.begin_request()
    wait(20)
    assert status_of(recorder) == "going on"
    recorder.clock.end_request(timer, answered=answered)
    assert status_of(recorder) == status


@pytest.mark.parametrize(("characters", "status"), [(0, "api_error"), (5, "limit")])
def test_a_response_that_never_ends_is_scored_only_if_the_model_is_writing(wait, characters, status):
    recorder = Recorder(timeout=100)
    timer = recorder.clock.begin_request()
    wait(100)
    timer.received(characters)
    assert status_of(recorder) == status


def test_failed_requests_that_overlap_are_given_back_once(wait):
    timed = clock.RunClock()
    wait(10)
    timers = timed.begin_request(), timed.begin_request()
    wait(30)
    for timer in timers:
        timed.end_request(timer, answered=False)
    assert timed.seconds == 10
