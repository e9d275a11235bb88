import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_predicts_and_serves_outside_the_checkout(language_models, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = f"""
import sys
from pathlib import Path
from fastapi.testclient import TestClient
import dislocate
from app.main import create_app
settings = dislocate.Settings(cache_dir={str(language_models)!r})
assert settings.models_dir.is_relative_to(Path.cwd())
methods = ["esm-fast", "dislocate", "nearest"]
assert len(dislocate.predict("ECCNPACGRHYSC", methods=methods, settings=settings).predictions) == 3
assert not {{"torch", "scipy", "sklearn", "training"}} & set(sys.modules)
with TestClient(create_app()) as client:
    for page in "/", "/static/base.css", "/?example=lysozyme", "/docs", "/healthz":
        assert client.get(page).status_code == 200, page
assert Path(sys.modules["worker"].__file__).is_relative_to(Path.cwd())
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "site", check=True)
