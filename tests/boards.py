from hypothesis import strategies as st

from dropfour_protocol import Rules


@st.composite
def any_rules(draw):
    columns, rows = draw(st.integers(4, 16)), draw(st.integers(4, 16))
    return Rules(columns, rows, draw(st.integers(3, min(8, max(columns, rows)))))
