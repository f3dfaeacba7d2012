"""Vectors of three components and symmetric 3 x 3 matrices, as values that kernels can use."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from numba.extending import overload

from ...runtime.kernel import inlined


class Vec(NamedTuple):
    """A vector of three components."""

    x: float
    y: float
    z: float

    def __add__(self, other: "Vec") -> "Vec":  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, other: float) -> "Vec":  # type: ignore[override]
        return Vec(self.x * other, self.y * other, self.z * other)

    def __neg__(self) -> "Vec":
        return Vec(-self.x, -self.y, -self.z)


class Sym(NamedTuple):
    """A symmetric 3 x 3 matrix."""

    xx: float
    yy: float
    zz: float
    xy: float
    xz: float
    yz: float

    def __add__(self, other: "Sym") -> "Sym":  # type: ignore[override]
        a, b = self, other
        return Sym(a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz)

    def __sub__(self, other: "Sym") -> "Sym":
        a, b = self, other
        return Sym(a.xx - b.xx, a.yy - b.yy, a.zz - b.zz, a.xy - b.xy, a.xz - b.xz, a.yz - b.yz)

    def __mul__(self, other: float) -> "Sym":  # type: ignore[override]
        a, b = self, other
        return Sym(a.xx * b, a.yy * b, a.zz * b, a.xy * b, a.xz * b, a.yz * b)


_OPERATORS = {
    "__add__": (operator.add, operator.iadd),
    "__sub__": (operator.sub, operator.isub),
    "__mul__": (operator.mul, operator.imul),
    "__neg__": (operator.neg,),
}
_OPTIONS = {"forceinline": True, "_nrt": False, "fastmath": {"contract"}, "error_model": "numpy"}


def compile_operator(value_class: type, symbol: Any, method: Callable[..., Any]) -> None:
    """Let kernels use a Python operator on a class of named tuples.

    Args:
        value_class: The class of the left operand.
        symbol: The operator, from the `operator` module.
        method: The function that implements it.
    """

    def binary(self: Any, other: Any) -> Any:
        return method if getattr(self, "instance_class", None) is value_class else None

    def unary(self: Any) -> Any:
        return binary(self, None)

    chooser = unary if symbol is operator.neg else binary
    overload(symbol, jit_options=_OPTIONS, strict=False)(chooser)


for _class in (Vec, Sym):
    for _name in _OPERATORS.keys() & vars(_class).keys():
        for _symbol in _OPERATORS[_name]:
            compile_operator(_class, _symbol, vars(_class)[_name])

ZERO = Vec(0.0, 0.0, 0.0)
DOWN = Vec(0.0, 0.0, 1.0)
ZERO_MATRIX = Sym(0.0, 0.0, 0.0, 0.0, 0.0, 0.0)


@inlined
def dot(a: Vec, b: Vec) -> float:
    """Return the scalar product a . b.

    Args:
        a: The first vector.
        b: The second vector.
    """
    return a.x * b.x + a.y * b.y + a.z * b.z


@inlined
def cross(a: Vec, b: Vec) -> Vec:
    """Return the vector product a x b.

    Args:
        a: The first vector.
        b: The second vector.
    """
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@inlined
def norm(a: Vec) -> float:
    """Return a vector's length.

    Args:
        a: The vector.
    """
    return math.sqrt(dot(a, a))


@inlined
def clamp(value: float, low: float, high: float) -> float:
    """Return the number nearest to a value within a range.

    Args:
        value: The number to limit.
        low: The lower limit.
        high: The upper limit.
    """
    return low if value < low else (high if value > high else value)


@inlined
def choose(condition: bool, chosen: Vec, other: Vec) -> Vec:
    """Return one of two vectors. Both are found first, so a loop over this has no branch.

    Args:
        condition: Whether to return the first.
        chosen: The vector if the condition holds.
        other: The vector if it does not.
    """
    return chosen if condition else other


@inlined
def minmod(a: Vec, b: Vec) -> Vec:
    """The lesser of the estimates `a` and `b`, or zero if they disagree, as noise does."""
    if dot(a, b) <= 0.0:
        return ZERO
    return a if dot(a, a) < dot(b, b) else b


@inlined
def isotropic(value: float) -> Sym:
    """Return a multiple of the identity matrix.

    Args:
        value: The value on the diagonal.
    """
    return Sym(value, value, value, 0.0, 0.0, 0.0)


@inlined
def outer(v: Vec, factor: float) -> Sym:
    """Return a multiple of the product of a vector and its transpose.

    Args:
        v: The vector.
        factor: The multiple.
    """
    a = v * factor
    return Sym(a.x * v.x, a.y * v.y, a.z * v.z, a.x * v.y, a.x * v.z, a.y * v.z)


@inlined
def axisymmetric(axis: Vec, along: float, across: float) -> Sym:
    """Return the matrix that scales by one factor along an axis, and by another across it.

    Args:
        axis: A unit vector.
        along: The factor along the axis.
        across: The factor normal to the axis.
    """
    m = outer(axis, along - across)
    return Sym(m.xx + across, m.yy + across, m.zz + across, m.xy, m.xz, m.yz)


@inlined
def times(m: Sym, v: Vec) -> Vec:
    """Return the product of a symmetric matrix and a vector.

    Args:
        m: The symmetric matrix.
        v: The vector.
    """
    return Vec(
        m.xx * v.x + m.xy * v.y + m.xz * v.z,
        m.xy * v.x + m.yy * v.y + m.yz * v.z,
        m.xz * v.x + m.yz * v.y + m.zz * v.z,
    )


@inlined
def trace(m: Sym) -> float:
    """Return the sum of a matrix's diagonal.

    Args:
        m: The symmetric matrix.
    """
    return m.xx + m.yy + m.zz


@inlined
def adjugate(m: Sym) -> tuple[Sym, float]:
    """Return the cofactors of a matrix, and its determinant.

    Args:
        m: The symmetric matrix.
    """
    cofactors = Sym(
        m.yy * m.zz - m.yz * m.yz,
        m.xx * m.zz - m.xz * m.xz,
        m.xx * m.yy - m.xy * m.xy,
        m.xz * m.yz - m.xy * m.zz,
        m.xy * m.yz - m.xz * m.yy,
        m.xy * m.xz - m.xx * m.yz,
    )
    return cofactors, m.xx * cofactors.xx + m.xy * cofactors.xy + m.xz * cofactors.xz


@inlined
def inverse(m: Sym) -> Sym:
    """Return the inverse of a matrix.

    Args:
        m: The symmetric matrix.
    """
    cofactors, determinant = adjugate(m)
    return cofactors * (1.0 / determinant)
