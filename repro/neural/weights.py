"""A network's parameters, which are created, stored and restored by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from repro.neural.runtime import dy
from repro.storage import allowance

Arrays = dict[str, np.ndarray]
Stored = Mapping[str, np.ndarray] | Sequence[np.ndarray]


@dataclass(frozen=True, eq=False)
class Weights:
    """The parameters of a network or of one part of it. A trainer takes `collection`.

    `Weights().part("lstm").part("forward").add("bias", 4)` is stored as `lstm.forward.bias`. Names
    are part of the file format. So is the order in which a released network creates its
    parameters, because files of version 1 hold a plain list.
    """

    collection: Any = field(default_factory=dy.ParameterCollection)
    _prefix: str = ""
    _all: dict[str, Any] = field(default_factory=dict)

    def part(self, name: str) -> "Weights":
        return replace(self, _prefix=f"{self._prefix}{name}.")

    def add(self, name: str, *shape: int, init: Any = None) -> Any:
        """A vector or a matrix. `init` is a number or a DyNet initializer; Glorot's by default."""
        allowance.spend(*shape)
        return self._register(name, self.collection.add_parameters(shape, init=init))

    def add_table(self, name: str, rows: int, dim: int) -> Any:
        """Embeddings, for `dy.lookup_batch`."""
        allowance.spend(rows, dim)
        return self._register(name, self.collection.add_lookup_parameters((rows, dim)))

    def _register(self, name: str, parameter: Any) -> Any:
        if self._all.setdefault(self._prefix + name, parameter) is not parameter:
            raise ValueError(f"two parameters are named {self._prefix}{name}")
        return parameter

    def _parameters(self) -> dict[str, Any]:
        """This part's, by their names within it."""
        return {
            name.removeprefix(self._prefix): parameter
            for name, parameter in self._all.items()
            if name.startswith(self._prefix)
        }

    def arrays(self) -> Arrays:
        return {
            name: np.asarray(parameter.as_array(), np.float32).reshape(parameter.shape())
            for name, parameter in self._parameters().items()
        }

    def named(self, stored: Stored) -> Arrays:
        """Names the arrays of version 1, which listed the tables after all the rest."""
        if isinstance(stored, Mapping):
            return dict(stored)
        parameters = self._parameters()
        names = sorted(parameters, key=lambda name: _is_table(parameters[name]))
        return dict(zip(names, stored, strict=True))

    def restore(self, stored: Stored) -> None:
        """Undoes `arrays`. Raises ValueError unless every name and shape agrees."""
        parameters, arrays = self._parameters(), self.named(stored)
        if unmatched := parameters.keys() ^ arrays.keys():
            raise ValueError(f"the weights and the network differ in {min(unmatched)}")
        for name, parameter in parameters.items():
            array = arrays[name]
            if parameter.shape() != array.shape:
                raise ValueError(f"{name} has the shape {array.shape}, not {parameter.shape()}")
            if _is_table(parameter):  # `init_from_array` takes three times as long
                for number, row in enumerate(array.astype(np.float32)):
                    parameter.init_row(number, row.tolist())
            else:
                parameter.set_value(array.astype(np.float32))


def _is_table(parameter: Any) -> bool:
    return isinstance(parameter, dy.LookupParameters)
