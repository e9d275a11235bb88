import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from app.settings import ServerSettings
from dislocate.options import Options
from dislocate.programs import find
from dislocate.settings import Settings
from tests.fixtures.services import ROOT


def test_the_api_page_submits_a_job_with_no_internet(live_server, open_page):
    page = open_page(live_server.url)
    page.goto(f"{live_server.url}/docs")
    page.get_by_text("Submit Job").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"queued"')


@pytest.mark.skipif(not all(map(find, ("curl", "jq"))), reason="needs curl and jq")
def test_the_manual_s_examples_run(live_server, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)
    script = "\n".join(blocks).replace("http://127.0.0.1:8000", live_server.url)
    output = subprocess.check_output(
        ["sh", "-e", "-c", script], cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, text=True
    )
    assert '"error"' not in output
    assert output.count('"done"') == 2
    assert "bond chain B and resi" in output
    assert output.endswith("\n1\n")


def test_the_manual_names_every_option_and_setting():
    api, deploy = ((ROOT / "docs" / name).read_text() for name in ("api.md", "deploy.md"))
    assert [name for name in Options.model_fields if f"`{name}`" not in api] == []
    settings = ServerSettings.model_fields.keys() - Settings.model_fields.keys()
    assert [name for name in settings if f"`{name.upper()}`" not in deploy] == []
