"""The agents: scripted baselines, the API loop and Claude Code. Each fits `xolo.model.agent.Agent`."""
