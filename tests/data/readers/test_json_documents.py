"""JSON documents and JSON Lines."""

import json

import pandas as pd
import pytest
from data.readers.helpers import LONG_LAYOUT, get_observations

FRAME = pd.DataFrame({"arm": ["a", "b", "a"], "value": [1.5, None, 2.0]})
RECORDS = json.loads(FRAME.to_json(orient="records"))


@pytest.mark.parametrize(
    "document",
    [
        *(FRAME.to_json(orient=orient) for orient in ("records", "columns", "index", "split", "table")),
        FRAME.set_axis(["x", "y", "z"]).to_json(),
        json.dumps({"arm": "a", "value": ["1,5", "2"]}) + "\n" + json.dumps({"arm": "b", "value": [None]}),
        json.dumps({"meta": {"tags": ["x"], "authors": [{"name": "n"}]}, "data": {"rows": RECORDS}}),
        json.dumps({"arm": ["a", "b", "a"], "value": [1.5, None, 2]}),
        json.dumps({"results": [{"arm": "a", "value": [1.5, 2]}, {"arm": "b", "value": [None]}]}),
        FRAME.to_json(orient="records", lines=True) + '{"arm": "a", "val',
    ],
)
def test_read_table_reads_every_json_orientation(read_content, document):
    table = read_content(document, "t.json", **LONG_LAYOUT)
    assert (get_observations(table), table.missing.tolist()) == ({"a": [1.5, 2], "b": []}, [0, 1])


def test_read_table_selects_json_table_by_sheet(read_content):
    document = json.dumps({"train": RECORDS, "test": RECORDS[:1]})
    with pytest.raises(ValueError, match=r"'train', 'test'.*set `sheet`"):
        read_content(document, "t.json", **LONG_LAYOUT)
    assert get_observations(read_content(document, "t.json", sheet="test", **LONG_LAYOUT)) == {"a": [1.5]}


def test_read_table_does_not_read_json_summaries_as_results(read_content):
    document = json.dumps({"a": {"wins": 3, "n": 9}, "b": {"wins": 4, "n": 8}})
    assert read_content(document, "t.json", arm="", successes="wins", total="n").counts.tolist() == [9, 8]
    with pytest.raises(ValueError, match="arm=''"):
        read_content(document, "t.json")


@pytest.mark.parametrize("depth", [200, 5000, 500_000])
@pytest.mark.parametrize("line_count", [1, 2])
def test_read_table_rejects_deeply_nested_json(read_content, depth, line_count):
    with pytest.raises(ValueError, match="nested too deeply"):
        read_content(('{"a":' * depth + "1" + "}" * depth + "\n") * line_count, "t.jsonl", **LONG_LAYOUT)
