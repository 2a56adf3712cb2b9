"""The processor that PyTorch runs on."""

import warnings

import torch

from repro.errors import InputError


def usable_device() -> torch.device:
    """A CUDA GPU if PyTorch lists one. It lists those that its build has no kernels for, too."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of such a GPU it warns at length
        if not torch.cuda.is_available():
            return torch.device("cpu")
        gpu = torch.device("cuda")
        try:
            square = torch.ones(2, 2, device=gpu)
            (square @ square).sum().item()
        except Exception as error:  # the driver, the kernels and cuBLAS each raise their own kind
            cause = str(error).strip().partition("\n")[0][:120]
            raise InputError(
                f"PyTorch cannot use the GPU ({cause}); set CUDA_VISIBLE_DEVICES=-1 to use the CPU"
            ) from None
    return gpu
