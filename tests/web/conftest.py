import pytest

from tests.web.served import FORK, serving


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test starts in a folder with games/fork.toml, and with no model endpoint set."""
    monkeypatch.chdir(tmp_path)
    for service in ("OPENAI", "SAIA"):
        monkeypatch.delenv(f"{service}_API_KEY", raising=False)
        monkeypatch.delenv(f"{service}_BASE_URL", raising=False)
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "fork.toml").write_text(FORK)


@pytest.fixture
def lab(folder):
    with serving() as client:
        yield client
