"""The runs that train each system, and the examples that the span models learn from."""

__all__: list[str] = []
