import csv
import io

from gol_gpu.formats.table import write_table


def test_text_stays_text_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_table(stream, ["name"], [["=1+1", "+a", "-b", "@c", "\t=d", 'e,"f"\ng', -3, None]])
    stream.seek(0)
    assert list(csv.reader(stream))[1] == ["'=1+1", "'+a", "'-b", "'@c", "'\t=d", 'e,"f"\ng', "-3", ""]
