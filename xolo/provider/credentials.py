"""What pays for a run: the credential in the environment."""

import os
from dataclasses import dataclass, field

from generator.errors import InputError

PLACEHOLDER = "held-by-xolo"
_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_SUBSCRIPTION_VARIABLE, _SUBSCRIPTION_PREFIX = "CLAUDE_CODE_OAUTH_TOKEN", "sk-ant-oat"
_NO_SUBSCRIPTION = "Anthropic does not allow another program to pass on a subscription's token."
WAYS_ON = (
    "Make an API key at https://platform.claude.com/settings/keys and set ANTHROPIC_API_KEY to it. Or run "
    "Claude Code yourself in a workspace from `xolo data`, and then `xolo score`, which needs no credential."
)


@dataclass(frozen=True)
class Credential:
    variable: str
    secret: str = field(repr=False)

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
        return {self.variable: PLACEHOLDER}


def require_credential() -> Credential:
    if credential := find_credential():
        return credential
    if os.environ.get(_SUBSCRIPTION_VARIABLE):
        raise InputError(f"Xolo does not use {_SUBSCRIPTION_VARIABLE}. {_NO_SUBSCRIPTION} {WAYS_ON}")
    raise InputError(f"There is no API key. {WAYS_ON} To try Xolo for free, use --agent auditor.")


def find_credential() -> Credential | None:
    """An API key takes precedence over a gateway's bearer token, as in Claude Code."""
    for variable in _VARIABLES:
        if secret := os.environ.get(variable, "").strip():
            if secret.startswith(_SUBSCRIPTION_PREFIX):
                raise InputError(f"{variable} holds a subscription's token. {_NO_SUBSCRIPTION} {WAYS_ON}")
            # An HTTP library would refuse such a header too, but would quote the secret in its error.
            if not all("!" <= character <= "~" for character in secret):
                raise InputError(
                    f"{variable} holds a space, a curly quote or another stray character. Copy it again."
                )
            return Credential(variable, secret)
    return None
