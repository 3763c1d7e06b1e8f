"""The one codec between our typed values and JSON. It follows the type annotations.

A NamedTuple is an object without the fields that have their defaults, a tuple is a list, and a union of
NamedTuples says which it is: Undo("3fa2") in a union is {"type": "Undo", "target": "3fa2"}.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from grader.problems.bank import Bank

T = TypeVar("T")
_Convert = Callable[[Any], Any]


class _Codec(NamedTuple):
    """None leaves a value as it is, which JSON already holds."""

    encode: _Convert | None = None
    decode: _Convert | None = None


def encode(kind: Any, value: object) -> Any:
    convert = _codec(kind).encode
    return convert(value) if convert else value


def decode(kind: type[T], stored: object) -> T:
    """Leaves `stored` as it was. Raises TypeError, KeyError, ValueError or AttributeError if it is misshapen."""
    convert = _codec(kind).decode  # type: ignore[arg-type]
    value: T = convert(stored) if convert else stored  # type: ignore[assignment]
    return value


@cache
def _codec(kind: Any) -> _Codec:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Bank:
        return _Codec(lambda bank: bank.own, Bank)
    if origin in (Union, UnionType):
        return _union(arguments)
    if origin is tuple:
        encode_item, decode_item = _codec(arguments[0]) if arguments[-1] is ... else _Codec()
        return _Codec(
            encode_item and (lambda items: list(map(encode_item, items))),
            (lambda items: tuple(map(decode_item, items))) if decode_item else tuple,
        )
    if origin is Mapping:
        return _Codec(*map(_for_each_value, _codec(arguments[1])))
    if hasattr(kind, "_fields"):
        return _record(kind)
    return _Codec(decode=kind) if isinstance(kind, type) and issubclass(kind, Enum) else _Codec()


def _for_each_value(convert: _Convert | None) -> _Convert | None:
    return convert and (lambda mapping: {key: convert(value) for key, value in mapping.items()})


def _record(kind: Any) -> _Codec:
    codecs = {name: _codec(hint) for name, hint in get_type_hints(kind).items()}
    fields = [(name, codecs[name].encode, kind._field_defaults.get(name, ...)) for name in kind._fields]

    def encode_record(record: Any) -> dict[str, Any]:
        return {
            name: convert(value) if convert else value
            for (name, convert, default), value in zip(fields, record, strict=True)
            if value != default
        }

    return _Codec(encode_record, _record_decoder(kind, {name: codec.decode for name, codec in codecs.items()}))


def _record_decoder(kind: Any, decoders: Mapping[str, _Convert | None]) -> _Convert:
    """Written out as one expression, as namedtuple does, which is twice as quick as a loop over the fields.

    For Key it is: lambda stored: new(kind, (stored['value'], stored['reach'] if 'reach' in stored else ..., ...))
    """
    values = []
    for name in kind._fields:
        value = f"decode_{name}(stored[{name!r}])" if decoders[name] else f"stored[{name!r}]"
        values.append(f"{value} if {name!r} in stored else default_{name}" if name in kind._field_defaults else value)
    names = {"new": tuple.__new__, "kind": kind, "knows": frozenset(kind._fields).issuperset}
    names |= {f"decode_{name}": convert for name, convert in decoders.items()}
    names |= {f"default_{name}": default for name, default in kind._field_defaults.items()}
    # An unknown field is left to the constructor, which refuses it.
    source = f"lambda stored: new(kind, ({', '.join(values)},)) if knows(stored) else kind(**stored)"
    decoder: _Convert = eval(source, names)
    return decoder


def _union(kinds: tuple[Any, ...]) -> _Codec:
    records = {kind.__name__: _record(kind) for kind in kinds if hasattr(kind, "_fields")}
    if not records:  # such as str | tuple[str, ...]
        has_tuple = any(get_origin(kind) is tuple for kind in kinds)
        return _Codec(decode=(lambda value: tuple(value) if type(value) is list else value) if has_tuple else None)
    is_optional = len(records) == 1 and NoneType in kinds

    def encode_one(value: Any) -> Any:
        name = type(value).__name__
        return value and {**({} if is_optional else {"type": name}), **records[name].encode(value)}  # type: ignore[misc]

    def decode_one(stored: dict[str, Any] | None) -> Any:
        if stored is None:
            return None
        fields = dict(stored)
        return records[next(iter(records)) if is_optional else fields.pop("type")].decode(fields)  # type: ignore[misc]

    return _Codec(encode_one, decode_one)
