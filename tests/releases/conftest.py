import pytest

from tests.releases.workshop import Workshop


@pytest.fixture
def shop(transactional_db, desk, member, settings, tmp_path):
    """A confirmed, published failure of a small agent, whose source a test can edit and really replay."""
    made = Workshop(tmp_path / "agent", desk, member("engineer"))
    settings.REPLAY_FILE = made.folder / "resolveai.toml"
    return made


@pytest.fixture
def ready(shop):
    """The right fix, gated."""
    shop.edit("right")
    release = shop.gate()
    assert release.state == "ready_for_approval", release.reasons
    return release
