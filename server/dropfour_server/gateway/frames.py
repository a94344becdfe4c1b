"""The commonest websocket frames, whole and unextended (RFC 6455, section 5.2).

The library reads and writes every other kind. Its general way costs more than refereeing a move.
"""

from websockets.frames import apply_mask  # type: ignore[attr-defined]

_FINAL_TEXT, _FINAL_BINARY = 0x81, 0x82
_MASKED = 0x80
_MASK_BYTES = 4
# In place of a length, these say that it follows.
_IN_TWO_BYTES, _IN_EIGHT_BYTES = 126, 127


def to_client(payload: bytes, as_text: bool) -> bytes:
    return _header(_FINAL_TEXT if as_text else _FINAL_BINARY, len(payload)) + payload


def from_client(data: bytes) -> bytes | None:
    """The payload, if `data` is exactly one binary frame of under 64 KiB."""
    if len(data) < 2 + _MASK_BYTES or data[0] != _FINAL_BINARY:
        return None
    mask_at, length = 2, data[1] - _MASKED
    if length == _IN_TWO_BYTES:
        mask_at, length = 4, data[2] << 8 | data[3]
    elif not 0 <= length < _IN_TWO_BYTES:
        return None
    payload_at = mask_at + _MASK_BYTES
    if len(data) != payload_at + length:
        return None
    return apply_mask(data[payload_at:], data[mask_at:payload_at])


def size_from_client(payload: int) -> int:
    """The bytes of the shortest frame that carries so many."""
    return len(_header(_FINAL_BINARY, payload)) + _MASK_BYTES + payload


def _header(kind: int, length: int) -> bytes:
    if length < _IN_TWO_BYTES:
        return bytes((kind, length))
    if length < 1 << 16:
        return bytes((kind, _IN_TWO_BYTES)) + length.to_bytes(2)
    return bytes((kind, _IN_EIGHT_BYTES)) + length.to_bytes(8)
