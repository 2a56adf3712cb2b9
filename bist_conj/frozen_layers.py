"""The layers of `repro.neural.layers` and `slot_mlp` on NumPy, for weights that are trained."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from repro.storage import allowance

_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "tanh": np.tanh,
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "relu": lambda x: np.maximum(x, 0),
    "tanh3": lambda x: np.tanh(x * x * x),
}


class Unpacker:
    """Hands out each stored array once, provided that it has the shape the settings call for."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.left = dict(weights)

    def __call__(self, name: str, *shape: int) -> np.ndarray:
        allowance.spend(*shape)
        if name not in self.left or self.left[name].shape != shape:
            raise ValueError(f"its settings call for {name} of shape {shape}, which it lacks")
        return self.left.pop(name).astype(np.float32)


class _LSTM:
    """The gates are input, forget, output and update. The first three's weights are halved, so
    that one tanh serves all four: sigmoid(x) = (1 + tanh(x / 2)) / 2."""

    def __init__(self, take: Unpacker, name: str, input_dim: int, dim: int) -> None:
        self.dim = dim
        self.input = take(f"{name}.input.weight", 4 * dim, input_dim).T.copy()
        self.bias = take(f"{name}.input.bias", 4 * dim)
        self.recurrent = take(f"{name}.recurrent", 4 * dim, dim).T.copy()
        for weights in (self.input, self.bias, self.recurrent):
            weights[..., : 3 * dim] /= 2

    def __call__(self, inputs: np.ndarray, steps: Sequence[np.ndarray]) -> np.ndarray:
        """(words, input_dim) to (words, dim). A step has the next word of each sentence that has
        one, longest sentence first."""
        dim, order = self.dim, np.concatenate(steps)
        projected = inputs[order] @ self.input
        projected += self.bias
        states = np.empty((len(inputs), dim), np.float32)
        hidden = cell = np.zeros((len(steps[0]), dim), np.float32)
        done = 0
        for words in steps:
            size = len(words)
            gates = projected[done : done + size]
            gates += hidden[:size] @ self.recurrent
            np.tanh(gates, out=gates)
            update = gates[:, 3 * dim :].copy()
            gates += 1
            gates *= 0.5
            cell = gates[:, :dim] * update + gates[:, dim : 2 * dim] * cell[:size]
            states[words] = hidden = gates[:, 2 * dim : 3 * dim] * np.tanh(cell)
            done += size
        return states


def _reading_orders(starts: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The steps of the forward LSTM, and of the backward one."""
    lengths = np.diff(starts)
    longest_first = np.argsort(-lengths, kind="stable")
    running = [longest_first[: np.count_nonzero(lengths > n)] for n in range(lengths.max())]
    forward = [starts[sentences] + n for n, sentences in enumerate(running)]
    backward = [starts[sentences + 1] - 1 - n for n, sentences in enumerate(running)]
    return forward, backward


class BiLSTM:
    def __init__(self, take: Unpacker, name: str, input_dim: int, dim: int) -> None:
        self.lstms = [
            _LSTM(take, f"{name}.{way}", input_dim, dim) for way in ("forward", "backward")
        ]

    def __call__(self, inputs: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """(words, input_dim) to (words, 2 * dim). `starts` are the sentences', and then the end."""
        orders = _reading_orders(starts)
        return np.hstack([lstm(inputs, steps) for lstm, steps in zip(self.lstms, orders)])


class SlotMLP:
    def __init__(
        self, take: Unpacker, name: str, slots: int, dims: Sequence[int], activation: str
    ) -> None:
        """`dims` are a slot's size, the hidden sizes and the output's."""
        self.blocks = np.stack([take(f"{name}.slot{n}", dims[1], dims[0]) for n in range(slots)])
        self.bias = take(f"{name}.bias", dims[1])
        self.layers = [
            (
                take(f"{name}.layer{n}.weight", dims[n + 1], dims[n]).T.copy(),
                take(f"{name}.layer{n}.bias", dims[n + 1]),
            )
            for n in range(1, len(dims) - 1)
        ]
        self.activation = _ACTIVATIONS[activation]

    def output(self, products: np.ndarray) -> np.ndarray:
        """From the first layer's Wx."""
        hidden = products + self.bias
        for weight, bias in self.layers:
            hidden = self.activation(hidden) @ weight + bias
        return hidden
