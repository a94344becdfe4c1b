from hypothesis import strategies as st

from dropfour_protocol import Rules


def lines_on(rules):
    last = rules.connect - 1
    return [
        [(row + i * down, column + i * across) for i in range(rules.connect)]
        for row in range(rules.rows)
        for column in range(rules.columns)
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + last * down < rules.rows and 0 <= column + last * across < rules.columns
    ]


@st.composite
def any_rules(draw):
    columns, rows = draw(st.integers(4, 16)), draw(st.integers(4, 16))
    return Rules(columns, rows, draw(st.integers(3, min(8, max(columns, rows)))))
