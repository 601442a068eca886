import pytest

from tests.tuning.classroom import write_floors


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch):
    """Each test starts in a folder with train/ and unseen/, and with no model endpoint set."""
    monkeypatch.chdir(tmp_path)
    for service in ("OPENAI", "SAIA"):
        monkeypatch.delenv(f"{service}_API_KEY", raising=False)
        monkeypatch.delenv(f"{service}_BASE_URL", raising=False)
    write_floors(tmp_path)
