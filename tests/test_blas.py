import threading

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


@pytest.fixture(autouse=True)
def two_threads():
    if "openblas" not in np.show_config("dicts")["Build Dependencies"]["blas"]["name"]:
        pytest.skip("this NumPy's BLAS has no thread count to read")
    before = threads()
    threadpool_limits(2, "blas")
    yield
    threadpool_limits(before, "blas")


def test_threads_that_overlap_leave_the_limit_as_it_was():
    entered, leave = threading.Event(), threading.Event()

    def hold():
        with blas.one_thread():
            entered.set()
            leave.wait()

    other = threading.Thread(target=hold, daemon=True)
    with blas.one_thread():
        other.start()
        entered.wait()
    leave.set()
    other.join()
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
