import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import ArenaError
from arena.tables import reading as table_files
from arena.tables.columns import Columns, find_column
from arena.tables.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")

PLAIN = "town,size,count\nOslo,1.5,3\nRome,-2.25,40\nOslo,0.5,7\n"
EXPECTED = {"town": ["Oslo", "Rome", "Oslo"], "size": [1.5, -2.25, 0.5], "count": [3, 40, 7]}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        frame, notes = read_table(path, **options)
        return frame, "\n".join(notes)

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (PLAIN, ""),
        (PLAIN.replace("\n", "\r\n"), ""),
        (PLAIN.replace("\n", "\r"), ""),
        (PLAIN.replace(",", " , "), ""),
        (PLAIN.encode("utf-8-sig"), ""),
        (PLAIN.encode("utf-16"), "utf-16"),
        (PLAIN.replace(",", ";"), "semicolons, with decimal points"),
        (PLAIN.replace(",", ";").replace(".", ","), "semicolons, with decimal commas"),
        (PLAIN.replace(",", " ").replace(".", ","), "spaces, with decimal commas"),
        (PLAIN.replace(",", "\t"), "tabs"),
        (PLAIN.replace(",", "|"), "bars"),
        ("# from the lab\n" + PLAIN.replace(",", "   ").replace("\n", " \n  "), "Skipped 1 line above"),
        ("# " + PLAIN.replace(",", " "), "Took line 1 as the header"),
        ("Towns of Europe\n\n" + PLAIN.replace(",", ", "), "'Towns of Europe'"),
        ("Towns,,\nRows:,3,\n,,\n" + PLAIN, "Skipped 2 lines above"),
        ("place,measures,\n" + PLAIN, "Skipped 1 line above"),
        ("sep=;\n" + PLAIN.replace(",", ";"), "'sep="),
        (PLAIN.replace("count\n", "count\n,km,people\n"), "line 2, which looks like units"),
        (PLAIN.replace("3\n", "3\n\n,,\n"), "2 rows with nothing in (line 3, 4)"),
        (PLAIN.replace("3\n", "3\n# checked\n"), "1 row of comment (line 3)"),
        (PLAIN + "Total,-0.25,50\n", "1 row of totals (line 5)"),
        (PLAIN.replace("\n", ",\n"), "1 column with no name and no values"),
        (PLAIN.replace("Rome", "Rome\0"), "control characters from 1 row (line 3)"),
    ],
)
def test_one_table_saved_in_many_ways(read, content, note):
    frame, notes = read(content)
    assert frame.to_dict("list") == EXPECTED
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("São Paulo à côté", "cp1252"), ("Москва столица", "cp1251"), ("東京都のみなさん", "cp932"), ("ʤ−ô", "utf-8")],
)
def test_a_named_encoding(read, text, encoding):
    assert read(f"town,x\n{text},1\nParis,2\n".encode(encoding), encoding=encoding)[0]["town"].iloc[0] == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(("name", "cell"), [("price", "£110.50"), ("Temp (°C)", "110.5"), ("µg", "110.5 €")])
def test_a_few_signs_in_the_usual_encodings(read, monkeypatch, encoding, name, cell):
    monkeypatch.setattr("locale.getencoding", lambda: "UTF-8")
    frame, _ = read(f"n,{name}\n1,{cell}\n2,{cell}\n".encode(encoding))
    assert frame.to_dict("list") == {"n": [1, 2], name: [110.5, 110.5]}


@pytest.mark.parametrize(("own", "encoding", "town"), [("UTF-8", "cp1252", "Köln"), ("cp1251", "cp1251", "Тверь")])
def test_the_first_accent_is_far_down(read, monkeypatch, own, encoding, town):
    monkeypatch.setattr("locale.getencoding", lambda: own)
    monkeypatch.setattr(table_files, "SAMPLE_BYTES", 64)
    assert read(("x,town\n" + "1,Oslo\n" * 50 + f"2,{town}\n").encode(encoding))[0]["town"].iloc[-1] == town


@pytest.mark.parametrize("encoding", ["klingon", "base64", "", "utf-8"])
def test_a_wrong_encoding_is_refused(read, encoding):
    with pytest.raises(ArenaError, match="encoding"):
        read("x,town\n1,Köln\n".encode("cp1252"), encoding=encoding)


@pytest.mark.parametrize("cell", ["0.00000000000000000016", "0.00000000012345678901234", "000000000000000000001.5"])
@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_every_digit_counts(read, cell, separator, mark):
    assert read(f"x{separator}y\n{cell.replace('.', mark)}{separator}1\n")[0]["x"].tolist() == [float(cell)]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_not_read(read, state):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(old=[["x"]] + [[9]] * 9, data=[["x"], [1]]))), io.BytesIO()
    book["old"].sheet_state = state
    book.save(file)
    frame, notes = read(file.getvalue())
    assert frame["x"].tolist() == [1] and "hidden: sheet 'old'" in notes


def test_durations_in_a_workbook(read):
    spans = [datetime.timedelta(seconds=seconds) for seconds in (36 * 3600, 90.5, 0, 24 * 3600)]
    rows = [[span, datetime.time(6 * number), number] for number, span in enumerate(spans)]
    frame, _ = read(workbook(data=[["wait", "start", "y"], *rows]))
    assert frame["wait"].tolist() == spans
    assert Columns.learn(frame)[0].encode(frame)[0][1].tolist() == [0, 0.25, 0.5, 0.75]


def test_a_character_cut_by_the_end_of_the_sample(read, monkeypatch):
    for size in (60, 61, 62):
        monkeypatch.setattr(table_files, "SAMPLE_BYTES", size)
        assert read("x,town\n" + "1,東京都東京都\n" * 9)[0]["town"].tolist() == ["東京都東京都"] * 9


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["1,234.5", "7", "12,000"], [1234.5, 7, 12000], "'1,234.5' as 1234.5"),
        (["1.234,5", "7,25", "1\xa0000"], [1234.5, 7.25, 1000], "'1.234,5' as 1234.5"),
        (["1,234", "5,678", "9"], [1234, 5678, 9], "if it means 1.234"),
        (["−1.5", "(2)", "3-", "４"], [-1.5, -2, -3, 4], "read 4 cells as numbers"),
        (["1.5 kg", "2 kg", "3kg"], [1.5, 2, 3], "without their 'kg'"),
        (["£1,200", "£950"], [1200, 950], "without their '£'"),
        (["5%", "10%", "0", "20%", "0.5"], [5, 10, 0, 20, np.nan], "line 6 has '0.5'"),
        (["1 kg", "2 kg", "3 kg", "300 g"], [1, 2, 3, np.nan], "line 5 has '300 g'"),
        (["5%", "10%"], [5, 10], "without their '%'"),
        (["1", "2", "oops", "4"], [1, 2, np.nan, 4], "line 4 has 'oops'"),
        (["1", "inf", "-"], [1, np.nan, np.nan], "took 2 other cells as missing"),
        (["1", "", "NA", "?", "#DIV/0!"], [1, *[np.nan] * 4], "4 missing cells: 4 in 'x'"),
        (["08123", "10001"], [8123, 10001], "codes such as '08123'"),
        (["2", "3", "4", "many", "more"], ["2", "3", "4", "many", "more"], "kept as text because of 2 cells"),
        (["1st", "2nd", "None"], ["1st", "2nd", "None"], ""),
        (["1 kg", "2 kg", "300 g"], ["1 kg", "2 kg", "300 g"], ""),
        (["1/31/2024", "2/1/2024"], pd.to_datetime(["2024-01-31", "2024-02-01"]), "as dates"),
        (["01/02/2024", "03/04/2024"], pd.to_datetime(["2024-02-01", "2024-04-03"]), "if the month comes first"),
    ],
)
def test_cells(read, cells, values, note):
    frame, notes = read("x,y\n" + "".join(f'"{cell}",1\n' for cell in cells))
    np.testing.assert_equal(frame["x"].tolist(), list(values))
    assert note in notes


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("1 2 3\n4 5 6\n", ["column_1", "column_2", "column_3"], 2),
        ("5.1,3.5,setosa\n4.9,3,setosa\n", ["column_1", "column_2", "column_3"], 2),
        ("1,?,3\n4,5,6\n7,8,9\n", ["column_1", "column_2", "column_3"], 3),
        ("1,5;2,5\n3,5;4,5\n", ["column_1", "column_2"], 2),
        ("0,1,2\n.5,.25,3\n", ["0", "1", "2"], 1),
        ("0,1,y\n.5,.25,3\n.5,.25,3\n", ["0", "1", "y"], 2),
        ("land,2019,2020,2021\nPeru,1,2,4\n", ["land", "2019", "2020", "2021"], 1),
        (",x,x\n0,1,2\n1,3,4\n", ["unnamed_1", "x", "x (2)"], 2),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', ["unnamed_1", "x", "y"], 2),
        ("#,x\n1,2\n2,5\n", ["#", "x"], 2),
        ("#id,x\n1,2\n2,5\n", ["id", "x"], 2),
        ("colour,x\n#fff,2\n#000,5\n#111,6\n", ["colour", "x"], 3),
        ("colour,size\nred,big\nblue,small\n", ["colour", "size"], 2),
        ("petal length\n1.5\n2\n", ["petal length"], 2),
        ("x\n1,5\n2,25\n3,5\n", ["x"], 3),
        ("a,b,c,d\n1,,,\n2,3,4,5\n6,7,8,9\n", ["a", "b", "c", "d"], 3),
        ("a,b,c\nx,oops,2\ny,3,4\nz,5,6\nw,7,8\nv,9,9\n", ["a", "b", "c"], 5),
        ("kind,x\ntotal,1\npart,2\ntotal,3\n", ["kind", "x"], 3),
        ("a,b,c\n1,2\n3,4\n5,6,7\n8,9\n", ["a", "b", "c"], 4),
    ],
)
def test_headers(read, content, names, rows):
    frame, _ = read(content)
    assert list(frame) == names
    assert len(frame) == rows


def test_short_rows_are_noted_and_rows_know_their_lines(read):
    frame, notes = read('a,b,c\n1,"two\nlines",3\n\n4,x\n5,y,6\n')
    assert frame.index.tolist() == [2, 5, 6]
    assert "1 row that ended early with missing cells (line 5)" in notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no table"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells but the table has 2 columns: '3,4,5'"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2 has 3 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "line 3 has 2 cells"),
        ('a,b\n1,2\n3,"x\n4,5\n', "line 3 has a stray or unclosed quote"),
        (b"PK\x03\x04 broken", "cannot open the workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff", "not text"),
        pytest.param("1," * 10_001 + "\n", "limit of 10,000 columns", id="wide"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(ArenaError, match=message):
        read(content)


def test_missing_file_folder_and_size_limit(read, tmp_path, monkeypatch):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ArenaError, match="Cannot read"):
            read_table(path)
    monkeypatch.setattr(table_files, "MAX_BYTES", 10)
    with pytest.raises(ArenaError, match="over the limit"):
        read(PLAIN)


def test_workbook(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [[], [None, "Results"], [None, "day", "x", "y"], [None, day, 1.234, "2,5"], [None, day, None, 3]]
    frame, notes = read(workbook(about=[["Read me"]], data=rows))
    np.testing.assert_equal(frame.to_dict("list"), {"day": [day, day], "x": [1.234, np.nan], "y": [2.5, 3]})
    assert frame.index.tolist() == [4, 5]
    assert "largest sheet, 'data'" in notes


def test_numbers_typed_as_text_share_one_decimal_mark_in_a_workbook(read):
    frame, notes = read(workbook(data=[["x", "y", "z"], ["2,5", "12.000", 1.234]]))
    assert frame.iloc[0].tolist() == [2.5, 12000, 1.234]
    assert "decimal commas" in notes


def test_a_word_far_down_a_file_read_in_pieces(read, monkeypatch):
    monkeypatch.setattr(table_files, "CELLS_AT_ONCE", 100)
    frame, notes = read("a,b\n" + "".join(f"{i},{i}\n" for i in range(500)) + "oops,0.5\n")
    np.testing.assert_equal(frame.to_dict("list"), {"a": [*range(500), np.nan], "b": [*range(500), 0.5]})
    assert "line 502 has 'oops'" in notes


def test_find_column():
    frame = pd.DataFrame(columns=["Petal length", "x", "X", 3])
    assert [find_column(frame, name) for name in (" petal_LENGTH", "X", "3")] == ["Petal length", "X", 3]
    with pytest.raises(ArenaError, match="Did you mean 'Petal length'"):
        find_column(frame, "petal lenght")
    with pytest.raises(ArenaError, match="could be 'x', 'X'"):
        find_column(frame, "x ")


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


@seeded(60)
@given(st.lists(st.text('aé,;" \r\n', max_size=8), min_size=1, max_size=8), st.sampled_from(",;\t|"))
def test_quoted_text_comes_back_as_written(read, texts, separator):
    rows, file = [[str(i), text, "1.5"] for i, text in enumerate(texts)], io.StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows([["n", "text", "x"], *rows])
    assert read(file.getvalue(), as_text=True)[0].to_numpy().tolist() == rows


PIECES = [
    *',,,;\t| "\n\n\n\r#.-()%\0\x1e\x1f\ufeff01279aeé²٣',
    "NA",
    "Total",
    "1e999",
    "9" * 400,
    "1,234",
    " kg",
    "inf",
]
PIECES += ["2024-01-31", "0001-01-01", "1/2/2024", "T10:00+01:00", "True"]
TABLE_LIKE = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode())


@seeded(400)
@given(st.binary(max_size=200) | TABLE_LIKE | TABLE_LIKE.map(b"a,b\n".__add__))
def test_any_bytes_give_a_table_or_a_message(read, content):
    try:
        frame, _ = read(content)
        values, _ = Columns.learn(frame)[0].encode(frame)
    except ArenaError as error:
        assert str(error)
    else:
        assert values.shape[1] == len(frame) > 0
        assert np.isfinite(values).all()
