"""A fixed piece of DyNet work, which carries a speed from one machine to another."""

import time

from repro.neural.runtime import dy, graph


def yardstick(sentences: int = 150, length: int = 25) -> int:
    """Words per CPU second through two stacked BiLSTMs of 125, unbatched. The best of three."""
    model = dy.ParameterCollection()
    layers = [[dy.VanillaLSTMBuilder(1, dim, 125, model) for _ in "fb"] for dim in (125, 250)]
    times = []
    for _ in range(3):
        started = time.process_time()
        for _ in range(sentences):
            with graph():
                words = [dy.inputTensor([1.0] * 125) for _ in range(length)]
                for ahead, behind in layers:
                    onward = ahead.initial_state().transduce(words)
                    back = reversed(behind.initial_state().transduce(words[::-1]))
                    words = [dy.concatenate(list(pair)) for pair in zip(onward, back)]
                dy.esum(words).forward()
        times.append(time.process_time() - started)
    return round(sentences * length / min(times))
