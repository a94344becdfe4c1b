import pytest

from dropfour_client.formats.delimited import Row, TableError, find_table

GRADEBOOK = 'Spring, group A\n\nID;Full name\n   Points;"a\nb"\n;\nid;FULL_NAME\n7; "Zoë; Z"\n'


def test_a_table_keeps_its_delimiter_its_title_and_its_line_numbers():
    table = find_table(GRADEBOOK, ["login", "full name", "id"])

    assert (table.delimiter, table.column) == (";", 1)
    assert table.above == [Row(1, ["Spring, group A"])]
    assert table.heading == Row(3, ["ID", "Full name"])
    assert table.rows == [Row(4, ["Points", "a\nb"]), Row(8, ["7", "Zoë; Z"])]
    assert table.named(table.rows[1]) == {"id": "7", "fullname": "Zoë; Z"}


def test_no_heading_is_no_table():
    assert find_table(GRADEBOOK, ["login"]) is None


@pytest.mark.parametrize("end", ["", "\n", "\nbob\n"])
def test_an_open_quote_does_not_swallow_the_rows_below(end):
    with pytest.raises(TableError, match="line 2: a quote opens"):
        find_table(f'name\n"ann{end}', ["name"])
