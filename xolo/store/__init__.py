"""Keeps runs on disk, so that each can be graded and priced again."""
