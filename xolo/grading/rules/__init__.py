"""Holds claims against the key."""
