import pytest

from tests.tower.projects import Copy


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)
