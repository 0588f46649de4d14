import pytest


@pytest.fixture
def cached_books():
    """The tests of planting build their books afresh."""
