"""The wheel holds all of Kin, and runs with the checkout out of reach."""

import email
import json
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.harness import clean_environ

ROOT = Path(__file__).parents[1]
PACKAGES = ("actors", "config", "kind", "store")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return Path(next(WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])))


def test_it_holds_every_file_of_the_packages_and_names_each_licence(wheel):
    files = (each for name in PACKAGES for each in (ROOT / name).rglob("*") if each.is_file())
    written = {str(each.relative_to(ROOT)) for each in files if "__pycache__" not in each.parts}
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        about = next(name for name in names if name.endswith(".dist-info/METADATA"))
        metadata = email.message_from_bytes(archive.read(about))
    assert {name for name in names if ".dist-info/" not in name} == written

    credits = (ROOT / "actors/server/dashboard/static/vendor/README.md").read_text(encoding="utf-8")
    licences = re.findall(r"\.js\b.* \| (\S+) \|$", credits, re.MULTILINE)
    assert set(metadata["License-Expression"].split(" AND ")) == {"MIT", *licences}
    assert len(metadata.get_all("License-File")) == 1 + len(licences)


@pytest.mark.daemon
def test_installed_elsewhere_it_chats_and_serves_the_dashboard(wheel, tmp_path, home):
    venv.create(tmp_path, symlinks=True)
    install = ["-m", "pip", "--python", tmp_path, "install", "--no-index", "--no-deps", wheel]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)
    # The libraries are borrowed. Their folder's own .pth files, which lead here, are not read.
    (site,) = tmp_path.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def run(program, *arguments, typed=""):
        return subprocess.check_output(
            [tmp_path / "bin" / program, *arguments],
            input=typed,
            cwd=tmp_path,
            env=clean_environ(KIN_HOME=str(home), HOME=str(tmp_path)),
            encoding="utf-8",
        )

    assert str(ROOT) not in run("python", "-c", "import sys; print(*sys.path, '')").split()
    assert str(tmp_path / "bin/python") in run("kin", "service", "print")
    run("kin", "init")
    (home / "kin.toml").write_text('language = "en"\n[web]\nlisten = "127.0.0.1:0"\n')
    try:
        assert "worry" in run("kin", "chat", typed="I have an interview tomorrow, so nervous\n")
        address = json.loads(run("kin", "dashboard", "--json"))["url"]
        with httpx.Client(trust_env=False, follow_redirects=True) as browser:
            page = browser.get(address).raise_for_status()
            files = re.findall(r'(?:src|href)="([^"#]+)"', page.text)
            assert files and all(browser.get(page.url.join(each)).is_success for each in files)
    finally:
        run("kin", "stop")
