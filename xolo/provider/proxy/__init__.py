"""Lets a sandboxed program use the API without holding the credential, and meters what it spends.

The proxy is a Unix socket, and the sandbox's only way out. It:

- adds the credential, so that the sandbox holds only a placeholder;
- serves only the Messages API and its token count, and refuses server tools, MCP servers and links, through
  which the API would contact other hosts;
- checks the budget and the turns before each request;
- charges every response, whether the agent, a subagent, a hook or a command asked for it. Claude Code's own
  estimate of the cost is not used.
"""
