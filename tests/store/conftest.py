from tests.runs.sweeps import sweeps

__all__ = ["sweeps"]
