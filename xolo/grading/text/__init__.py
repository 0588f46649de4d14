"""Reads one sentence: its words, the records and figures that it mentions, and what its phrases signal."""
