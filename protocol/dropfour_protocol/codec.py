"""Frames to messages and back."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar, cast

import msgpack
import msgspec

from dropfour_protocol import accounts, coaching, uploads  # noqa: F401 (the readers find them)
from dropfour_protocol.errors import DropfourError
from dropfour_protocol.messages import MAX_BATCH, RequestId, ToPlayer, ToServer

MAX_NESTING = 8

_pack = msgpack.Packer().pack

# An answer is a message as plain data, with the `request_id` of what it answers.
Answer = dict[str, object]
Content = ToServer | ToPlayer | Answer | Sequence[ToServer] | Sequence[ToPlayer | Answer]
Message = TypeVar("Message", bound=ToServer | ToPlayer)


class Malformed(DropfourError):
    """A frame or a message breaks the protocol."""


class UnknownType(Malformed):
    """The message may come from a later release."""


def encode(content: Content) -> bytes:
    """Make the frame for one message, or for a batch."""
    return _pack(msgspec.to_builtins(content))


def encode_json(content: Content) -> bytes:
    """The same, for a text frame."""
    return msgspec.json.encode(content)


def as_answer(message: ToPlayer, request_id: RequestId) -> Answer:
    return {**msgspec.to_builtins(message), "request_id": request_id}


def request_id_of(fields: object) -> RequestId | None:
    if not isinstance(fields, dict) or (given := fields.get("request_id")) is None:
        return None
    try:
        return cast(RequestId, msgspec.convert(given, RequestId))
    except msgspec.ValidationError as error:
        raise Malformed("a `request_id` is an integer, or up to 64 characters") from error


def unpack(frame: str | bytes) -> Sequence[object]:
    """Split a frame into messages not yet checked, so that a bad one spoils only itself."""
    if isinstance(frame, str):
        frame = _from_json(frame)
    try:
        content = msgpack.unpackb(frame, use_list=False)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Malformed("the frame is not one msgpack value with text keys") from error
    if not isinstance(content, tuple):
        return (content,)
    if len(content) > MAX_BATCH:
        raise Malformed(f"a batch holds at most {MAX_BATCH} messages")
    return content


def _from_json(text: str) -> bytes:
    """By way of msgpack, so that JSON can say nothing more: no larger integer, for one."""
    try:
        return msgpack.packb(msgspec.json.decode(text))
    except (ValueError, OverflowError, RecursionError) as error:
        raise Malformed("a text frame is one JSON value, with integers of up to 64 bits") from error


class Reader(Generic[Message]):
    """Checks the messages that travel in one direction."""

    def __init__(self, direction: type[Message]) -> None:
        self._types: dict[object, tuple[type[Message], set[str]]] = {}
        kinds: list[Any] = direction.__subclasses__()
        for kind in kinds:
            self._types[kind.__struct_config__.tag] = kind, {"type", *kind.__struct_encode_fields__}

    def read(self, fields: Any) -> Message:
        try:
            kind, known = self._types[fields["type"]]
        except (KeyError, TypeError):
            raise _untyped(fields) from None
        # Known fields have known shapes, so only a message with others can be too deep.
        if not known.issuperset(fields) and _deeper_than(MAX_NESTING, fields):
            raise Malformed(f"a message nests at most {MAX_NESTING} deep")
        try:
            return msgspec.convert(fields, kind)
        except msgspec.ValidationError:
            return _convert_without_nils(fields, kind)


def _untyped(fields: object) -> Malformed:
    if isinstance(fields, dict) and isinstance(fields.get("type"), str):
        return UnknownType(f"there is no message of type {fields['type'][:40]!a}")
    return Malformed("a message is a map with a text `type`")


def _convert_without_nils(fields: dict[Any, Any], kind: type[Message]) -> Message:
    """Nil means the same as an omitted field."""
    try:
        return msgspec.convert({k: v for k, v in fields.items() if v is not None}, kind)
    except msgspec.ValidationError as error:
        raise Malformed(f"bad `{fields['type']}`: {str(error)[:200]}") from error


def _deeper_than(levels: int, value: object) -> bool:
    if isinstance(value, dict):
        value = tuple(value.values())
    if not isinstance(value, tuple):
        return False
    return levels == 0 or any(_deeper_than(levels - 1, item) for item in value)


read_to_server = Reader(ToServer).read
read_to_player = Reader(ToPlayer).read
