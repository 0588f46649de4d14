"""The API agent: a loop on the Anthropic SDK, its tools and their permissions. Start at loop.py.

Requests are streamed, with prompt caching and thinking on. A denial, an error or malformed input goes back to
the model as the call's result. The calls of a response that was cut off are not run, and the model is told
why. A paused turn is sent back, and an empty response is prompted once.
"""
