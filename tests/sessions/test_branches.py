import pytest

from tests.loopback import usage
from tests.sessions.writing import Clock, Session, response, write_lines
from xolo.sessions.cost.spending import spending_at
from xolo.sessions.session import read_session


@pytest.fixture
def session(tmp_path):
    return Session(tmp_path, Clock()).user("One", turnPosition={"turnIndex": 1}).reply("1")


def said(written):
    return [s.text for s in read_session(written.path).steps if s.kind in ("prompt", "reply", "remark")]


def notice(session, subtype="turn_duration", **fields):
    return session.add({"type": "system", "subtype": subtype, **fields})


def test_rewound_turns_are_set_apart_and_still_priced(session):
    point = notice(session).last
    session.user("Two").reply("2").user("Three").reply("3").last = point
    session.user("Four").reply("4")
    assert said(session) == ["One", "1", "Four", "4"]
    assert read_session(session.path).rewound.prompts == ["Two", "Three"]
    assert len(spending_at(session.path).responses) == 4


def test_the_new_prompt_may_follow_the_reply_and_the_old_one_a_notice(session):
    point = session.last
    notice(session).user("Two").reply("2").last = point
    assert said(session.attach(type="date").user("Three")) == ["One", "1", "Three"]


@pytest.mark.parametrize("fields", [{"parentUuid": None}, {"turnPosition": {"turnIndex": 1}}])
def test_the_first_prompt_can_be_rewound(session, fields):
    assert said(session.user("Two").reply("2").user("Again", **fields).reply("3")) == ["Again", "3"]


def test_numbers_that_begin_after_an_upgrade_are_no_rewind(tmp_path):
    session = Session(tmp_path, Clock()).user("One").reply("1").user("Two", turnPosition={"turnIndex": 1})
    assert said(session) == ["One", "1", "Two"]


def test_the_branch_that_went_on_last_is_the_live_one(session):
    point = session.last
    end = session.user("Two").reply("2").last
    session.user("Three", parentUuid=point).reply("3").user("Four", parentUuid=end)
    assert said(session) == ["One", "1", "Two", "2", "Four"]


def test_a_rewound_turns_subagents_go_with_it(session):
    point = session.last
    for name in ("Two", "Three"):
        session.user(name, parentUuid=point)
        text, at = [{"type": "text", "text": f"For {name}"}], session.clock.tick().isoformat()
        file = session.path.with_suffix("") / f"subagents/agent-{name}.jsonl"
        write_lines(file, [response(name, usage(), content=text, timestamp=at)])
    assert said(session) == ["One", "1", "Three", "For Three"]


@pytest.mark.parametrize(
    "breaks",
    [
        lambda s, first: s.user([{"type": "tool_result", "tool_use_id": "x"}], parentUuid=first),
        lambda s, first: s.attach(type="date").add({"type": "attachment", "parentUuid": "never written"}),
        lambda s, first: notice(s, "compact_boundary", parentUuid=None),
        lambda s, first: setattr(notice(s, "compact_boundary", parentUuid=None), "last", first),
        lambda s, first: s.user("<task-notification>x</task-notification>", parentUuid=first),
    ],
)
def test_a_chain_that_forks_or_breaks_for_another_reason_loses_nothing(session, breaks):
    first = session.last
    breaks(session.user("Two").reply("2"), first)
    assert said(session.reply("2b").user("Three").reply("3")) == ["One", "1", "Two", "2", "2b", "Three", "3"]
