import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import bist_conj
import coord_rank
from bist_conj.frozen_layers import BiLSTM
from coord_rank.readings.head import ReadingHead
from repro.runtime import blas


def threads():
    """Those of NumPy's own library."""
    (ours,) = (one for one in threadpool_info() if "numpy" in one["filepath"])
    return ours["num_threads"]


def set_threads(count):
    """From a thread that then ends, since a limit belongs to its setter while that one lives."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, count, "blas").result()


@pytest.fixture(autouse=True)
def two_threads():
    if "openblas" not in np.show_config("dicts")["Build Dependencies"]["blas"]["name"]:
        pytest.skip("this NumPy's BLAS has no thread count to read")
    before = threads()
    set_threads(2)
    yield
    set_threads(before)


def test_threads_that_overlap_each_have_the_limit_and_leave_none():
    def inside(_):
        with blas.one_thread():
            time.sleep(0.005)
            return threads()

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(inside, range(12))) == {1}
    assert threads() == 2


@pytest.mark.parametrize(
    "package, layer, method",
    [(bist_conj, BiLSTM, "__call__"), (coord_rank, ReadingHead, "_linear")],
)
def test_a_model_multiplies_on_one_thread(package, layer, method, monkeypatch):
    seen, multiply = set(), getattr(layer, method)
    monkeypatch.setattr(layer, method, lambda *given: seen.add(threads()) or multiply(*given))
    package.load().predict("We sell tea and rice.")
    assert (seen, threads()) == ({1}, 2)
