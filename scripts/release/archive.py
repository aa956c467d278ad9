#!/usr/bin/env python3
"""Makes one platform's release archive, with both programs, the manual and the licences. Prints its path."""

import argparse
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import licences

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ["netinput-replay", "netinput"]
# The window shows the manual from `docs` beside it. The rest is what the README links to.
COPIED = [
    "README.md", "CHANGELOG.md", "LICENSE-MIT", "LICENSE-APACHE", "app/assets/fonts/OFL.txt", "docs", "screenshots",
]


def build(target: str, profile: str, folder: Path) -> None:
    # One at a time, so that netinput-replay is not linked with the window's system libraries.
    for package in ["replay", "app"]:
        subprocess.run(
            ["cargo", "install", "--locked", "--no-track", f"--path={package}", f"--root={folder}",
             f"--target={target}", f"--profile={profile}"],
            check=True,
        )


def fill(folder: Path, programs: Path, target: str) -> None:
    suffix = ".exe" if "windows" in target else ""
    for program in PROGRAMS:
        shutil.copy(programs / (program + suffix), folder)
    for name in COPIED:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if Path(name).is_dir():
            shutil.copytree(name, folder / name)
        else:
            shutil.copy(name, folder / name)
    licences.write(folder, PROGRAMS, target)


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack(folder: Path, target: str) -> Path:
    """Packs a folder into an archive beside it. `cargo binstall` and the GitHub Action expect these names."""
    if "windows" in target:
        archive = folder.with_name(folder.name + ".zip")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
            for path in sorted(folder.rglob("*")):
                packed.write(path, path.relative_to(folder.parent))
    else:
        archive = folder.with_name(folder.name + ".tar.gz")
        with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
            tar.add(folder, folder.name, filter=without_owner)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", help="a Rust target; by default this machine's")
    parser.add_argument("--out", type=Path, default=ROOT / "target/archives", help="the folder to write to")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--profile", default="release", help="the Cargo profile to build with")
    source.add_argument("--programs", type=Path, help="a folder with both programs, in place of building them")
    args = parser.parse_args()
    out = args.out.resolve()
    programs = args.programs and args.programs.resolve()
    os.chdir(ROOT)
    target = args.target or licences.output_of("rustc", "--print=host-tuple").strip()

    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as temporary:
        scratch = Path(temporary)
        if not programs:
            build(target, args.profile, scratch)
        folder = scratch / f"netinput-{target}"
        folder.mkdir()
        fill(folder, programs or scratch / "bin", target)
        archive = pack(folder, target)
        print(archive.replace(out / archive.name).as_posix())


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError, licences.MissingLicence) as error:
        sys.exit(f"No archive was made: {error}")
