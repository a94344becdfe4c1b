from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from dropfour_server.gateway import frames

LENGTHS = st.sampled_from([0, 1, 125, 126, 127, 128, 65_535, 65_536]) | st.integers(0, 300)
PAYLOADS = st.builds(lambda start, n: (start * n)[:n], st.binary(min_size=1, max_size=9), LENGTHS)


@given(PAYLOADS, st.booleans())
def test_we_write_what_the_library_writes(payload, as_text):
    frame = Frame(Opcode.TEXT if as_text else Opcode.BINARY, payload)

    assert frames.to_client(payload, as_text) == frame.serialize(mask=False)


@given(PAYLOADS)
def test_one_whole_binary_frame_is_read_and_all_else_is_left_to_the_library(payload):
    whole = Frame(Opcode.BINARY, payload).serialize(mask=True)
    others = [
        whole[:-1],
        whole + whole,
        Frame(Opcode.BINARY, payload).serialize(mask=False),
        Frame(Opcode.BINARY, payload, fin=False).serialize(mask=True),
        Frame(Opcode.TEXT, payload).serialize(mask=True),
    ]

    assert frames.from_client(whole) == (payload if len(payload) < 65_536 else None)
    assert [frames.from_client(data) for data in others] == [None] * len(others)
    assert frames.size_from_client(len(payload)) == len(whole)
