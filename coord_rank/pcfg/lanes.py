"""Sixteen floats in the processor's vector registers, for Numba kernels.

Numba vectorizes long loops by itself. A chart's rows are as short as a sentence, and there such a
loop spends most of its time starting and finishing. LLVM fits these vectors to any processor.

Arrays are flat, contiguous and float64, and no index is checked.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _Lanes) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES, _FLOATS = _Lanes(), types.float64[::1]


def _address(context: Any, builder: Any, array: Any, start: Any) -> Any:
    data = context.make_array(_FLOATS)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start:start + WIDTH]"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, *arguments), align=8)

    return _LANES(_FLOATS, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """array[start:start + WIDTH] = lanes"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, *arguments[:2]), align=8)
        return context.get_dummy_value()

    return types.void(_FLOATS, types.intp, _LANES), generate


@intrinsic
def filled(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        lanes = _VECTOR(None)
        for lane in range(WIDTH):
            lanes = builder.insert_element(lanes, arguments[0], ir.IntType(32)(lane))
        return lanes

    return _LANES(types.float64), generate


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        product = builder.fmul(arguments[0], arguments[1], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), generate
