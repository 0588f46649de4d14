"""The API agent: a loop on the Anthropic SDK, its tools and their permissions. Start at loop.py."""
