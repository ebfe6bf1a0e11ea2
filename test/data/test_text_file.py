import pytest

from espnet_lombard.data.metadata_csv import read_metadata_csv
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.utils.errors import InputError


@pytest.fixture
def write_file(tmp_path):
    def write_content(content, name="notices.txt"):
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return write_content


@pytest.mark.parametrize(
    "content, expected",
    [
        ("gate1 stand clear\nwelcome Welcome aboard.", ["gate1", "welcome"]),
        ("LJ001-0002 in being modern.\n1272-128104-0000 MISTER QUILTER", None),
        ("001 go\nA1 Go on.\n2 Go on.\nnotice_a go", ["001", "A1", "2", "notice_a"]),
    ],
)
def test_read_text_file_accepts_unambiguous_ids(write_file, content, expected):
    rows = dict(line.split(" ", 1) for line in content.split("\n"))
    texts = read_text_file(write_file(content))
    assert texts == rows and list(texts) == (expected or list(rows))


@pytest.mark.parametrize(
    "content",
    [
        "# station notices\nn1 Never cross, please.\n",
        'n1,"Never cross, please."\r\n,\r\n',
        "\ufeffText;Zone;ID\r\nNever cross, please.;5;n1\r\n",
        "id\ttext\tzone\r\nn1\tNever cross, please.\t5\r\n",
        "n1\tNever cross, please.\t\n",
        '"id"\t"text"\n"n1"\t"Never cross, please."\n',
        "n1|Never cross, please.\n",
        "id text\nn1 Never cross, please.\n",
    ],
)
def test_read_text_file_parses_tables_and_comments(write_file, content):
    assert read_text_file(write_file(content)) == {"n1": "Never cross, please."}


@pytest.mark.parametrize(
    "line",
    [
        "Never use the lift in a fire.",
        "Don't cross the line.",
        "never use the lift",
        "Attention Dr Okafor.",
        "Attention, please leave.",
        "NO SMOKING",
        "Evacuate!",
        "platform 3 is closed",
        "row B is closed",
        "10 minutes to departure",
        "10:05 Leeds is late",
        "M25 closed",
        "24-hour parking",
        "1,000 people waited",
        "£5 Parking",
    ],
)
@pytest.mark.parametrize("first_line", ["", "gate1 Go.\n", 'gate1\t"Go\n'])
def test_read_text_file_never_takes_word_for_id(write_file, first_line, line):
    path = write_file(first_line + line)
    with pytest.raises(InputError, match=r"notices.txt:\d: .*--text-format lines"):
        read_text_file(path)
    assert list(read_text_file(path, "lines").values())[-1] == line


def test_read_text_file_reports_id_that_is_a_word(write_file, caplog):
    path = write_file("visit London today")
    assert read_text_file(path, "ids") == {"visit": "London today"}
    assert not caplog.text
    read_text_file(path)
    assert "'visit', is its id" in caplog.text


@pytest.mark.parametrize(
    "content, cause",
    [
        ("n1\tGo to platform 2\t5", "expected 2 columns, got 3"),
        ("n1,Platform 2, please.", "expected 2 columns, got 3"),
        ('n1,"Go\nn2,Stop', "invalid CSV"),
        ("Gate1 Go.\ngate1 Stop.", "'Gate1' and 'gate1' differ only in case"),
    ],
)
def test_read_text_file_names_cause_of_rejection(write_file, content, cause):
    with pytest.raises(InputError, match=cause):
        read_text_file(write_file(content))


@pytest.mark.parametrize(
    "template, expected_speakers",
    [
        ("{key}|{text}|{speaker}", {"a": "1", "b": "13"}),
        ("{key}|{speaker}|{text}", {"a": "1", "b": "13"}),
        ("{key}.wav|{text}", {}),
        ("{key}|{text}|{text}", {}),
    ],
)
def test_read_metadata_csv_finds_columns(write_file, template, expected_speakers):
    rows = ("a", "Go to gate 1.", "1"), ("b", "Stand clear.", "13")
    lines = (
        template.format(key=k, text=text, speaker=speaker) for k, text, speaker in rows
    )
    texts, speakers = read_metadata_csv(write_file("\n".join(lines)))
    assert (texts, speakers) == ({key: text for key, text, _ in rows}, expected_speakers)


def test_read_metadata_csv_rejects_ambiguous_columns(write_file):
    with pytest.raises(InputError, match="cannot tell which column"):
        read_metadata_csv(write_file("a|Go|Ann\nb|Stop|Bob"))
