"""What pays for a run: the credential in the environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from generator.errors import InputError
from xolo.text.redaction import VARIABLES

_SUBSCRIPTION = "CLAUDE_CODE_OAUTH_TOKEN"


@dataclass(frozen=True)
class Credential:
    variable: str
    secret: str = field(repr=False)

    @property
    def subscription(self) -> bool:
        return self.variable == _SUBSCRIPTION

    @property
    def is_api_key(self) -> bool:
        """Otherwise it is a bearer token."""
        return self.variable == "ANTHROPIC_API_KEY"

    @property
    def header(self) -> dict[str, str]:
        return {"x-api-key": self.secret} if self.is_api_key else {"authorization": f"Bearer {self.secret}"}

    @property
    def placeholder(self) -> dict[str, str]:
        """For Claude Code's environment. It must know the kind of credential, but not the secret."""
        return {self.variable: "held-by-xolo"}

    def why_refused(self, status: int, headers: Mapping[str, str]) -> str | None:
        """The message for an error that only a subscription gets, and that retrying cannot fix."""
        if not self.subscription:
            return None
        if status == 401:
            return f"{_SUBSCRIPTION} was rejected. Make a new one with `claude setup-token`."
        if status == 429 and headers.get("anthropic-ratelimit-unified-status") == "rejected":
            return "The subscription's usage limit is reached. Once it resets, the same command carries on."
        return None


def find_credential() -> Credential | None:
    """An API key takes precedence over a bearer token, and both over a subscription, as in Claude Code."""
    for variable in VARIABLES:
        if secret := os.environ.get(variable, "").strip():
            # An HTTP library would refuse such a header too, but would quote the secret in its error.
            if not all("!" <= character <= "~" for character in secret):
                raise InputError(
                    f"{variable} holds a space, a curly quote or another stray character. Copy it again."
                )
            return Credential(variable, secret)
    return None
