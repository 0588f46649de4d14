"""Turns passages into claims about records. Nothing here decides whether a claim is right."""
