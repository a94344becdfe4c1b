from contextlib import suppress

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropfour_protocol import codec
from dropfour_protocol import messages as wire

REQUESTS = wire.ToServer.__subclasses__()
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(allow_nan=False),
    st.text(max_size=8),
    st.binary(max_size=8),
)
VALUES = SCALARS | st.lists(SCALARS, max_size=2)
NEAR_MISSES = st.sampled_from(REQUESTS).flatmap(
    lambda kind: st.fixed_dictionaries(
        {"type": st.just(kind.__struct_config__.tag)},
        optional=dict.fromkeys(kind.__struct_encode_fields__, VALUES),
    )
)


def read(fields):
    (unpacked,) = codec.unpack(msgpack.packb(fields))
    return codec.read_to_server(unpacked)


@given(st.binary(max_size=64))
@settings(max_examples=300)
def test_any_bytes_give_messages_or_malformed(frame):
    with suppress(codec.Malformed):
        for fields in codec.unpack(frame):
            assert isinstance(codec.read_to_server(fields), wire.ToServer)


@given(NEAR_MISSES)
@settings(max_examples=200)
def test_whatever_is_accepted_survives_a_round_trip(fields):
    try:
        message = read(fields)
    except codec.Malformed as error:
        assert fields["type"] in str(error)
    else:
        assert [*map(codec.read_to_server, codec.unpack(codec.encode(message)))] == [message]


@given(
    st.lists(st.builds(wire.Move, st.just("g"), st.integers(0, 41), st.integers(0, 6)), min_size=1)
)
def test_a_batch_keeps_its_order(moves):
    assert [*map(codec.read_to_server, codec.unpack(codec.encode(moves)))] == moves


@pytest.mark.parametrize("column", [True, 3.0, "3", None, [3]])
def test_a_column_is_an_integer_and_nothing_like_one(column):
    with pytest.raises(codec.Malformed, match="column"):
        read({"type": "move", "game": "g", "ply": 0, "column": column})


def test_nil_is_an_omitted_field_and_unknown_fields_are_ignored():
    fields = {"type": "hello", "protocol": 1, "slots": None, "games": None, "later": {"a": [1]}}

    assert read(fields) == wire.Hello(protocol=1)


def test_deep_nesting_and_long_batches_are_refused():
    deep = b"\x82\xa4type\xa4seek\xa1x" + b"\x91" * 900 + b"\x01"

    with pytest.raises(codec.Malformed, match="nests"):
        codec.read_to_server(*codec.unpack(deep))
    with pytest.raises(codec.Malformed, match="at most 1024"):
        codec.unpack(msgpack.packb([{"type": "seek"}] * 1025))
