"""Units, percentages and digit grouping in cells."""

import numpy as np
import pytest
from data.readers.helpers import LONG_LAYOUT, get_observations

from goodarms.data.cells.percentages import Percentage, check_scale


@pytest.mark.parametrize("cell", [repr(float(np.float32(0.3))), repr(0.1 + 0.2)])
def test_read_table_ignores_rounding_error_in_over_comparison(read_content, cell):
    assert read_content(f"arm,value\na,{cell}\na,0.3001\n", over=0.3, **LONG_LAYOUT).sums.tolist() == [1]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5 ms", "2ms", "0"], [0, 1.5, 2]),
        (["$1,200.50", "-$3"], [-3, 1200.5]),
        (["1,5 €", "2 €"], [1.5, 2]),
        (["20 °C", "-3 °C"], [-3, 20]),
        (["1.204", "2.5"], [1.204, 2.5]),
        (["1.204", "2"], [1.204, 2]),
    ],
)
def test_read_table_strips_units_without_rescaling(read_content, cells, expected):
    assert get_observations(
        read_content("arm\tvalue\n" + "".join(f"a\t{cell}\n" for cell in cells), **LONG_LAYOUT)
    ) == {"a": expected}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["900 ms", "1.2 s"], "row 3 .* in 'ms'"),
        (["900 ms", "12"], "row 3 .* in 'ms'"),
        (["12", "900 ms"], "row 3"),
        (["1.2k", "3k"], "row 2"),
        (["987", "1.204", "1.350"], "decimals or thousands"),
    ],
)
def test_read_table_rejects_mixed_scales(read_content, cells, message):
    with pytest.raises(ValueError, match=message):
        read_content("arm\tvalue\n" + "".join(f"a\t{cell}\n" for cell in cells), **LONG_LAYOUT)


def test_scale_validation_detects_grouped_thousands_from_threshold(read_content):
    table = read_content("arm,value\na,12.500\na,13.100\n", **LONG_LAYOUT)
    check_scale(table, 13)
    with pytest.raises(ValueError, match="decimals or thousands"):
        check_scale(table, 13_000)


@pytest.mark.parametrize("heading", ["fat %", "Fat (percent)", "fat_pct", "fatPercent"])
def test_scale_validation_rejects_percent_heading_only_with_percentage_option(read_content, heading):
    content, options = f"arm,{heading}\na,0.6\n", {"arm": "arm", "value": heading}
    check_scale(read_content(content, **options), 1.0)
    with pytest.raises(ValueError, match="scale='percent'"):
        check_scale(read_content(content, **options), Percentage(0.01))
    with pytest.raises(ValueError, match="scale='percent'"):
        read_content(content, over=Percentage(0.01), **options)
    assert read_content(content, scale="percent", **options).sums.tolist() == [0.006]


def test_read_table_reads_rates_above_1_with_percent_heading_as_percentages(read_content):
    assert read_content(
        "arm,pass %,n\na,85.0,200\nb,0.5,200\n", arm="arm", rate="pass %", total="n"
    ).sums.tolist() == [170, 1]
