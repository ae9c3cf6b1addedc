"""Eight float32 numbers, or sixteen with AVX-512, as one value inside a kernel, which LLVM maps to a SIMD register.

Our loops are short (13 or 7 such values for 100 dimensions), and the automatic vectoriser spends longer on
alias checks and remainders than on the arithmetic. Lanes support + − * / and comparisons, which give
1.0 or 0.0 a lane, for & and `where`; a plain number on either side is spread over all lanes. Nothing checks
bounds: every array read this way is C-contiguous, with its last axis padded to a multiple of WIDTH.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # numba's own hints lose an argument

# The features that numba compiles for, and keys its cache by. Sixteen lanes in narrower registers would spill.
_FEATURES = getattr(config, "CPU_FEATURES")  # noqa: B009, as its attributes are made at run time
WIDTH = 16 if "+avx512f" in (codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES).split(",") else 8
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
_BITS = ir.VectorType(_INT, WIDTH)
_FLAGS = ("contract",)  # allows fused multiply-add, and still carries NaN through to the divergence check


def padded(size: int, multiple: int = WIDTH) -> int:
    return -(-size // multiple) * multiple


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _shuffle(builder: Any, value: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(_INT, WIDTH), order))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _shuffle(builder, builder.insert_element(_VECTOR(None), number, _INT(0)), [0] * WIDTH)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where array[index] lies, the first two arguments being the array and a number or tuple."""
    array_kind, index_kind = signature.args[:2]
    many = isinstance(index_kind, types.BaseTuple)
    parts = zip(cgutils.unpack_tuple(builder, args[1]), index_kind, strict=True) if many else [(args[1], index_kind)]
    index = [context.cast(builder, part, kind, types.intp) for part, kind in parts]
    array = context.make_array(array_kind)(context, builder, args[0])
    return cgutils.get_item_pointer(context, builder, array_kind, array, index)


@intrinsic
def spread(_: Any, number: Any) -> Any:
    return _LANES(number), lambda context, builder, _, args: _as_lanes(context, builder, args[0], number)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        return builder.load(place, align=4)

    return (_LANES(array, index), emit) if array.dtype == types.float32 else None


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
        builder.store(args[2], place, align=4)

    return (types.void(array, index, _LANES), emit) if array.dtype == types.float32 else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for array[index]'s cache line ahead of its use."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [place, _INT(0), _INT(3), _INT(1)])  # read, keep close, data

    return types.void(array, index), emit


@intrinsic
def where(_: Any, flag: Any, if_set: Any, otherwise: Any) -> Any:
    """Chooses lane by lane. Unlike a product with the flag, it drops a NaN or an infinity that is not chosen."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered("!=", args[0], _VECTOR(None)), args[1], args[2])

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        folded = args[0]
        for gap in (gap for gap in (8, 4, 2, 1) if gap < WIDTH):
            folded = builder.fadd(folded, _shuffle(builder, folded, [lane ^ gap for lane in range(WIDTH)]))
        return builder.extract_element(folded, _INT(0))

    return types.float32(_LANES), emit


@intrinsic
def store_totals(_: Any, array: Any, index: Any, eight: Any) -> Any:
    """The sums of eight values' lanes, in eight places, for a third of the work of taking each alone."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def fold(left: Any, right: Any, low: list[int], gap: int) -> Any:
            orders = (ir.VectorType(_INT, len(low))([lane + shift for lane in low]) for shift in (0, gap))
            return builder.fadd(*(builder.shuffle_vector(left, right, order) for order in orders))

        # Neighbours are added within each run of four lanes, where a shuffle is cheapest, and then the runs.
        values = cgutils.unpack_tuple(builder, args[2])
        neighbours = [run + side + lane for run in range(0, WIDTH, 4) for side in (0, WIDTH) for lane in (0, 2)]
        for _ in range(2):
            values = [fold(values[at], values[at + 1], neighbours, 1) for at in range(0, len(values), 2)]
        runs = [run + side + lane for run in range(0, WIDTH, 8) for side in (0, WIDTH) for lane in range(4)]
        sums = fold(values[0], values[1], runs, 4)
        if WIDTH == 16:
            sums = fold(sums, sums, list(range(8)), 8)
        place = builder.bitcast(_address(context, builder, signature, args), sums.type.as_pointer())
        builder.store(sums, place, align=4)

    fits = array.dtype == types.float32 and eight == types.UniTuple(_LANES, 8)
    return (types.void(array, index, eight), emit) if fits else None


def _series(builder: Any, x: Any, coefficients: list[float]) -> Any:
    """The polynomial in x, its constant first."""
    value = _VECTOR([coefficients[-1]] * WIDTH)
    for each in reversed(coefficients[:-1]):
        value = builder.fadd(builder.fmul(value, x, flags=_FLAGS), _VECTOR([each] * WIDTH), flags=_FLAGS)
    return value


@intrinsic
def exp2(_: Any, power: Any) -> Any:
    """2^x to within 3 parts in 10⁷, for x from −126 to 126. The C library's takes one number at a time."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        # Adding 1.5 · 2²³ rounds x to a whole number and leaves that in the low bits, with the exponent's bias.
        rounder = _VECTOR([1.5 * 2**23 + 127] * WIDTH)
        rounded = builder.fadd(args[0], rounder, flags=_FLAGS)
        rest = builder.fsub(args[0], builder.fsub(rounded, rounder, flags=_FLAGS), flags=_FLAGS)
        whole = builder.bitcast(builder.shl(builder.bitcast(rounded, _BITS), _BITS([23] * WIDTH)), _VECTOR)
        taylor = [math.log(2) ** n / math.factorial(n) for n in range(7)]
        return builder.fmul(whole, _series(builder, rest, taylor), flags=_FLAGS)

    return _LANES(_LANES), emit


@intrinsic
def log2(_: Any, number: Any) -> Any:
    """log₂ x, for a positive x that is not subnormal."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        # x = 2^e · m with m from √½ to √2, and ln m = 2 artanh((m − 1) / (m + 1)).
        bits = builder.bitcast(args[0], _BITS)
        places = _BITS([23] * WIDTH)
        one = _VECTOR([1.0] * WIDTH)
        e = builder.ashr(builder.sub(bits, builder.bitcast(_VECTOR([math.sqrt(0.5)] * WIDTH), _BITS)), places)
        m = builder.bitcast(builder.sub(bits, builder.shl(e, places)), _VECTOR)
        y = builder.fdiv(builder.fsub(m, one, flags=_FLAGS), builder.fadd(m, one, flags=_FLAGS))
        artanh = _series(builder, builder.fmul(y, y, flags=_FLAGS), [2 / math.log(2) / n for n in (1, 3, 5, 7)])
        return builder.fadd(builder.sitofp(e, _VECTOR), builder.fmul(y, artanh, flags=_FLAGS), flags=_FLAGS)

    return _LANES(_LANES), emit


def _define(symbols: list[Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            sides = (_as_lanes(context, builder, *side) for side in zip(args, signature.args, strict=True))
            return emit(builder, *sides)

        return _LANES(left, right), lower

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba wants the same signature as the lambda's
        return (lambda left, right: operation(left, right)) if _LANES in (left, right) else None

    for symbol in symbols:
        overload(symbol)(choose)


def _flag(builder: Any, test: str, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(test, left, right), _VECTOR([1.0] * WIDTH), _VECTOR(None))


_define([operator.add, operator.iadd], lambda b, x, y: b.fadd(x, y, flags=_FLAGS))
_define([operator.sub], lambda b, x, y: b.fsub(x, y, flags=_FLAGS))
_define([operator.mul], lambda b, x, y: b.fmul(x, y, flags=_FLAGS))
_define([operator.truediv], lambda b, x, y: b.fdiv(x, y))
_define([operator.gt], lambda b, x, y: _flag(b, ">", x, y))
_define([operator.lt], lambda b, x, y: _flag(b, "<", x, y))
_define([operator.le], lambda b, x, y: _flag(b, "<=", x, y))
_define([operator.eq], lambda b, x, y: _flag(b, "==", x, y))
_define([operator.ne], lambda b, x, y: _flag(b, "!=", x, y))
_define([operator.and_], lambda b, x, y: b.bitcast(b.and_(b.bitcast(x, _BITS), b.bitcast(y, _BITS)), _VECTOR))
_define([max], lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
_define([min], lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
