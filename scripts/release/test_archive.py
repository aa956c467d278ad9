#!/usr/bin/env python3
"""Tests this machine's release archive, and the GitHub Action that runs it: `test_archive.py ARCHIVE`."""

import functools
import http.server
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
import unittest
from pathlib import Path

import licences

ROOT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["workspace"]["package"]["version"]
# Windows would otherwise start the bash of WSL.
BASH = shutil.which("bash") or "bash"
RUNNER_OS = platform.system().replace("Darwin", "macOS")
RUNNER_ARCH = "ARM64" if platform.machine().lower() in {"arm64", "aarch64"} else "X64"
archive: Path


class InScratchFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Archive(InScratchFolder):
    def setUp(self) -> None:
        super().setUp()
        shutil.unpack_archive(archive, self.scratch)
        [self.folder] = self.scratch.iterdir()

    def test_the_programs_record_and_verify(self) -> None:
        script = ROOT / "scripts/release/test-programs.sh"
        subprocess.run([BASH, script.as_posix(), self.folder.as_posix()], check=True)

    def test_the_readme_links_only_to_what_is_there(self) -> None:
        links = re.findall(r"\]\(([^):#]+)[)#]", (self.folder / "README.md").read_text("utf-8"))
        self.assertLessEqual({"LICENSE-MIT", "LICENSE-APACHE", "docs/ci.md"}, set(links))
        self.assertEqual([link for link in links if not (self.folder / link).exists()], [])

    def test_typefaces_and_linked_crates_have_their_licences(self) -> None:
        notices = (self.folder / "LICENSES-THIRD-PARTY.txt").read_text("utf-8")
        inter = (ROOT / "app/assets/fonts/OFL.txt").read_text("utf-8").strip()
        for text in [inter, "UBUNTU FONT LICENCE", "Hack-Regular.txt", "LLVM Exceptions", ": zstd/LICENSE"]:
            self.assertTrue(text in notices, text)
        self.assertTrue(re.search(r"^egui \S+: MIT$", notices, re.MULTILINE), "egui has no file of its own")
        self.assertFalse("\nproptest " in notices, "a crate for tests is not linked")

    def test_binstall_finds_each_program(self) -> None:
        target = self.folder.name.removeprefix("netinput-")
        is_windows = "windows" in target
        for crate in ["app", "replay"]:
            package = tomllib.loads((ROOT / crate / "Cargo.toml").read_text("utf-8"))["package"]
            settings = package["metadata"]["binstall"]
            settings |= settings["overrides"].get(target, {})
            values = {
                "repo": "REPO", "version": VERSION, "target": target, "bin": package["name"],
                "archive-suffix": {"tgz": ".tar.gz", "zip": ".zip"}[settings["pkg-fmt"]],
                "binary-ext": ".exe" if is_windows else "",
            }
            url, program = (settings[key].replace(" ", "").format_map(values) for key in ["pkg-url", "bin-dir"])
            self.assertEqual(url, f"REPO/releases/download/v{VERSION}/{archive.name}")
            self.assertTrue((self.scratch / program).is_file(), program)


class Licences(InScratchFolder):
    def notices(self, licence: str) -> str:
        package = {
            "name": "dice", "version": "1.0.0", "license": licence, "authors": [], "source": "registry",
            "manifest_path": self.scratch / "Cargo.toml",
        }
        return licences.notices([package], licences.rust_docs_folder())

    def test_a_licence_with_no_text_stops_the_release(self) -> None:
        self.assertIn("Permission is hereby granted", self.notices("EUPL-1.2 OR MIT"))
        self.assertRaises(licences.MissingLicence, self.notices, "EUPL-1.2")

    def test_a_typeface_with_no_licence_stops_the_release(self) -> None:
        (self.scratch / "Pips.ttf").touch()
        self.assertRaises(licences.MissingLicence, self.notices, "MIT")


class Action(InScratchFolder):
    def setUp(self) -> None:
        super().setUp()
        self.traces("traces")

    def traces(self, name: str) -> None:
        (self.scratch / name).mkdir()
        shutil.copy(ROOT / "assets/traces/demo.ron.zst", self.scratch / name)

    def expect(self, exit_code: int, says: str, runner: dict[str, str] | None = None, **inputs: str) -> None:
        """Runs the script with the variables that `action.yml` makes of these inputs."""
        inputs = {"traces": "traces", "game": "arena", "archive": archive.as_posix()} | inputs
        wiring = re.findall(r"(\w+): \$\{\{ inputs\.(\w+) \}\}", (ROOT / "action.yml").read_text("utf-8"))
        variables = {variable: inputs.get(name, "") for variable, name in wiring} | {
            "RUNNER_OS": RUNNER_OS, "RUNNER_ARCH": RUNNER_ARCH, "RUNNER_TEMP": self.scratch.as_posix(),
            "GITHUB_PATH": (self.scratch / "path").as_posix(), "GITHUB_ACTION_PATH": ROOT.as_posix(),
            # A failure that a test asks for must not become an annotation of the real run.
            "GITHUB_ACTIONS": "false",
        }
        ran = subprocess.run(
            [BASH, (ROOT / "scripts/release/action.sh").as_posix()], env=os.environ | variables | (runner or {}),
            cwd=self.scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False,
        )
        self.assertEqual(ran.returncode, exit_code, ran.stdout)
        self.assertIn(says, ran.stdout)

    def test_sound_traces_pass_and_later_steps_get_the_program(self) -> None:
        self.expect(0, "demo.ron.zst: ok", junit="results.xml")
        self.assertIn("<testsuite", (self.scratch / "results.xml").read_text("utf-8"))
        self.assertIsNotNone(shutil.which("netinput-replay", path=(self.scratch / "path").read_text().strip()))

    def test_a_desync_fails_the_step(self) -> None:
        arena = (ROOT / "assets/games/arena.purr").read_text("utf-8")
        (self.scratch / "arena.purr").write_text(arena.replace("position += ", "position -= "), "utf-8")
        self.expect(1, "game-changed", game="arena.purr")

    def test_nothing_to_verify_fails_the_step(self) -> None:
        self.expect(2, "shard", shard="2/2")

    def test_inputs_stay_text(self) -> None:
        name = "--help $(touch made) `touch made`; 'a b' & [x]"
        self.traces(name)
        shutil.copy(self.scratch / "traces/demo.ron.zst", self.scratch / name / "second.ron.zst")
        self.expect(0, '"verdict":"ok"', traces=name, junit=name + ".xml", arguments="--json\n\n--jobs\n2\n")
        self.assertTrue((self.scratch / (name + ".xml")).is_file())
        self.expect(2, "$(touch made)", arguments="--$(touch made)")
        self.assertFalse((self.scratch / "made").exists())

    def test_a_game_can_be_a_process(self) -> None:
        self.expect(2, "no-such-game", game="", exec="no-such-game --fast")

    def test_the_release_of_its_own_version_is_downloaded(self) -> None:
        release = self.scratch / f"studio/netinput/releases/download/v{VERSION}"
        release.mkdir(parents=True)
        shutil.copy(archive, release)
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=str(self.scratch))
        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        github = {"GITHUB_SERVER_URL": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}

        self.expect(0, "demo.ron.zst: ok", github | {"NETINPUT_REPOSITORY": "studio/netinput"}, archive="")
        self.expect(2, "cannot download", github | {"NETINPUT_REPOSITORY": "studio/other"}, archive="")

    def test_a_missing_or_damaged_archive_is_explained(self) -> None:
        self.expect(2, "there is no archive", archive="missing.tar.gz")
        self.expect(2, "no release is built for", {"RUNNER_ARCH": "X86"}, archive="")
        self.expect(2, "a local copy", archive="")
        for name in ["damaged.tar.gz", "damaged.zip"]:
            (self.scratch / name).write_text("Not Found")
            self.expect(2, "cannot unpack", archive=name)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    archive = Path(sys.argv.pop(1)).resolve()
    unittest.main(buffer=True)
