"""Averages, intervals and tests of significance."""
