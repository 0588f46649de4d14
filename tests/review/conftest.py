from tests.reporting.conftest import store

__all__ = ["store"]
