"""What pays for a run. The program is told only its kind, and the proxy adds the secret."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from generator.errors import InputError
from xolo.provider import endpoint
from xolo.text.redaction import VARIABLES

_KEY, _SUBSCRIPTION = "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"


@dataclass(frozen=True)
class Credential:
    variable: str
    secret: str = field(repr=False)

    @property
    def subscription(self) -> bool:
        return self.variable == _SUBSCRIPTION

    @property
    def header(self) -> dict[str, str]:
        return (
            {"x-api-key": self.secret}
            if self.variable == _KEY
            else {"authorization": f"Bearer {self.secret}"}
        )

    @property
    def placeholder(self) -> dict[str, str]:
        """The program shapes its requests by the kind: a subscription's carry a header of their own."""
        return {self.variable: "held-by-xolo"}

    def why_refused(self, status: int, headers: Mapping[str, str]) -> str | None:
        """What only a subscriber is told, and no retry will mend."""
        if not self.subscription:
            return None
        if status == 401:
            return f"{_SUBSCRIPTION} was rejected. Make a new one with `claude setup-token`."
        if status == 429 and headers.get("anthropic-ratelimit-unified-status") == "rejected":
            return "The subscription's usage limit is reached. Once it resets, the same command carries on."
        return None


def find_credential() -> Credential:
    """A key comes before a subscription, as it does in Claude Code."""
    for variable in VARIABLES:
        if secret := endpoint.credential(variable):
            return Credential(variable, secret)
    raise InputError(
        f"Claude Code has no credential: a run never uses your own login. Set {_KEY} to an API key or, "
        f"with a Claude subscription, run `claude setup-token` and set {_SUBSCRIPTION} to what it prints."
    )
