import json

import pytest

from tests.loopback import Reply, usage
from xolo.provider import endpoint


@pytest.mark.parametrize(("model", "made"), [("smollm2", 3), ("claude-not-yet-priced", 1)])
def test_only_a_model_that_this_machine_runs_is_left_out_of_the_budget(serve, xolo, model, made):
    serve(lambda request: Reply("Done.", usage=usage(2_000_000, 1000)))
    runs = json.loads(xolo("run", "--model", model, "--repeats", 3, "--json").stdout)["runs"]

    assert [(run["status"], run["cost_usd"]) for run in runs] == [("completed", None)] * made


def test_a_local_model_may_be_silent_for_longer(serve):
    serve()

    assert [endpoint.silence_within(1800, model) for model in ("smollm2", "claude-opus-5-6")] == [900, 180]
