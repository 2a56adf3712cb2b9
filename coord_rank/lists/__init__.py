"""Coordinations, their joiners, and the interface of all that finds them."""

__all__: list[str] = []
