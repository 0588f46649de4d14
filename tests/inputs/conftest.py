from tests.runs.shop import shop

__all__ = ["shop"]
