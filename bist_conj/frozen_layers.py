"""The layers of `repro.neural.layers` and `slot_mlp` on NumPy, for weights that are trained."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from repro.storage import allowance


def _one_plus_exp(x: np.ndarray) -> np.ndarray:
    """In place. It serves as a divisor, so infinity is a right answer."""
    with np.errstate(over="ignore", under="ignore"):
        np.exp(x, out=x)
    x += 1
    return x


def _tanh(x: np.ndarray) -> np.ndarray:
    """`np.tanh`, which takes twice as long as `np.exp` on a processor without AVX-512."""
    return 2 / _one_plus_exp(-2 * x) - 1


_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "tanh": _tanh,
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
    """The gates are input, forget, output and update. Their weights are negated, and the update's
    doubled, so that one exp serves all four, in half the time of tanh:

        sigmoid(x) = 1 / (1 + exp(-x))        tanh(x) = 2 / (1 + exp(-2x)) - 1
    """

    def __init__(self, take: Unpacker, name: str, input_dim: int, dim: int) -> None:
        self.dim = dim
        scale = np.repeat(np.array([-1, -1, -1, -2], np.float32), dim)
        self.input = scale * take(f"{name}.input.weight", 4 * dim, input_dim).T.copy()
        self.bias = scale * take(f"{name}.input.bias", 4 * dim)
        self.recurrent = scale * take(f"{name}.recurrent", 4 * dim, dim).T.copy()

    def __call__(
        self, inputs: np.ndarray, rows: np.ndarray, steps: Sequence[np.ndarray], states: np.ndarray
    ) -> None:
        """Fills `states`, (words, dim). A step has the next word of each sentence that has one,
        longest sentence first."""
        dim, projected = self.dim, inputs @ self.input
        projected += self.bias
        hidden = cell = np.zeros((len(steps[0]), dim), np.float32)
        for number, words in enumerate(steps):
            size, gates = len(words), projected.take(rows[words], axis=0)
            if number:
                gates += hidden[:size] @ self.recurrent
            divisors = _one_plus_exp(gates).reshape(size, 4, dim)
            input_, forget, output, update = divisors.swapaxes(0, 1)
            with np.errstate(under="ignore"):
                cell = (2 / update - 1) / input_ + cell[:size] / forget
                states[words] = hidden = _tanh(cell) / output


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
        self.dim = dim
        self.lstms = [
            _LSTM(take, f"{name}.{way}", input_dim, dim) for way in ("forward", "backward")
        ]

    def __call__(self, inputs: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """(words, 2 * dim). `rows` has each word's row of `inputs`, so words that are alike are
        projected once. `starts` are the sentences', and then the end."""
        states = np.empty((len(rows), 2 * self.dim), np.float32)
        for lstm, steps, half in zip(self.lstms, _reading_orders(starts), np.hsplit(states, 2)):
            lstm(inputs, rows, steps, half)
        return states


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

    def output(self, hidden: np.ndarray) -> np.ndarray:
        """From the first layer's Wx + b."""
        for weight, bias in self.layers:
            hidden = self.activation(hidden) @ weight + bias
        return hidden
