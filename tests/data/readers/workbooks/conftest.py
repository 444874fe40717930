import pytest
from data.readers.workbooks.helpers import FIXTURE_DIRECTORY


@pytest.fixture(params=["xlsx", "xlsm", "xlsb", "xls", "ods"])
def formatting_path(request):
    return FIXTURE_DIRECTORY / f"formatting.{request.param}"


@pytest.fixture(params=["xlsx", "xlsb", "xls", "ods"])
def features_path(request):
    return FIXTURE_DIRECTORY / f"features.{request.param}"


@pytest.fixture
def xlsx_path(tmp_path):
    return tmp_path / "table.xlsx"
