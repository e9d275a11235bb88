"""Fixtures for every test. Each module in `fixtures/` is loaded as a plugin."""

import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from dislocate.programs import find

pytest_plugins = [
    f"tests.fixtures.{path.stem}" for path in sorted(Path(__file__).parent.glob("fixtures/*.py"))
]

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def cache_dir(tmp_path_factory):
    """Keep the tests, and the processes that they start, away from the user's own set-up."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("DISLOCATE_")]:
            patch.delenv(name)
        patch.setenv("DISLOCATE_CACHE_DIR", str(folder))
        patch.setenv("DISLOCATE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        # The manual's examples call these from a shell, and they may have been unpacked elsewhere.
        for program in filter(None, map(find, ("curl", "jq"))):
            patch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{Path(program).parent}")
        yield folder
