import io

import pytest

from xolo.model.owner import Permission
from xolo.model.recorder import Stop
from xolo.runs.owners import NEUTRAL_ANSWER, InteractiveOwner


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.mark.parametrize(
    ("typed", "permission"),
    [
        ("y\n", Permission(True)),
        ("\nmaybe\n Always \n", Permission(True, always=True)),
        ("n\nKeep the data.\n", Permission(False, reason="Keep the data.")),
    ],
)
def test_a_person_says_yes_always_or_no(typing, typed, permission):
    typing(typed)

    assert InteractiveOwner().permit("Bash", "ls") == permission


def test_plans_are_corrected_until_one_is_approved(typing):
    typing("Shorter.\n\n\n")
    owner = InteractiveOwner("Use accruals.")

    assert [owner.review("A plan.") for _ in range(3)] == ["Use accruals.", "Shorter.", None]
    assert owner.answer("Which month?") == NEUTRAL_ANSWER


def test_a_command_cannot_hide_itself_from_the_person(typing, capsys):
    typing("y\n")
    InteractiveOwner().permit("Bash", "rm -r data\x1b[2K\rls")

    printed = capsys.readouterr()
    assert printed.out == "" and "rm -r data" in printed.err and not {"\x1b", "\r"} & set(printed.err)


def test_closed_input_is_not_a_yes(typing):
    typing("")

    with pytest.raises(Stop, match="Nobody answered"):
        InteractiveOwner().review("A plan.")
