"""Xolo's own folders, and reading and writing files safely."""
