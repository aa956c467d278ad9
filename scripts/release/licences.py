"""Gathers the licences of all that is linked into the programs: crates, their typefaces and Rust's library."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

Package = dict[str, Any]

LICENCE_NAME = re.compile(r"((un)?licen[cs]es?|copying|copyright|notice)\b", re.IGNORECASE)
TYPEFACE_SUFFIXES = {".otf", ".ttf"}
NOT_LINKED = {"benches", "examples", "tests"}
# These licences ask for no notice beside a compiled program.
NO_NOTICE = {"BSL-1.0", "CC0-1.0", "Zlib"}
JPEG_CREDIT = "This software is based in part on the work of the Independent JPEG Group."


class MissingLicence(Exception):
    """Something is linked whose licence has no text here."""


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_packages(roots: list[str], target: str) -> list[Package]:
    """The roots and the crates in them, without those that only run during the build."""
    tree = output_of(
        "cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}",
        *(f"--package={root}" for root in roots),
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines() if line}
    metadata = output_of("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={target}")
    packages = {(it["name"], "v" + it["version"]): it for it in json.loads(metadata)["packages"]}
    return [packages[name, version] for name, version in sorted(linked)]


def own_texts(package: Package) -> list[Path]:
    """A crate's licence files at any depth, and the text files beside its typefaces."""
    folder = Path(package["manifest_path"]).parent
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    files = [path for path in files if path.parts[0] not in NOT_LINKED and path.suffix != ".rs"]
    typeface_folders = {path.parent for path in files if path.suffix in TYPEFACE_SUFFIXES}
    beside_typefaces = [path for path in files if path.parent in typeface_folders and path.suffix == ".txt"]
    if bare := typeface_folders - {path.parent for path in beside_typefaces}:
        raise MissingLicence(f"{package['name']} has a typeface in {min(bare)} with no licence beside it")
    named = [path for path in files if any(LICENCE_NAME.match(part) for part in path.parts)]
    return [folder / path for path in sorted({*named, *beside_typefaces})]


def standard_texts(package: Package, rust_docs: Path) -> list[Path]:
    """For a crate with no licence file, the text of the first licence on offer that Rust comes with."""
    # What follows an AND covers a part of the crate, such as a typeface, which has its own file.
    offer = (package["license"] or "").split(" AND ")[0].strip("()")
    for choice in re.split(r" OR |\s*/\s*", offer):
        texts = [rust_docs / "licenses" / f"{name}.txt" for name in choice.split(" WITH ")]
        if all(text.is_file() for text in texts):
            return texts
    if offer in NO_NOTICE:
        return []
    raise MissingLicence(f"{package['name']} has no licence file, and there is no text for `{offer}`")


def rust_docs_folder() -> Path:
    folder = Path(output_of("rustc", "--print=sysroot").strip()) / "share/doc/rust"
    if not (folder / "COPYRIGHT-library.html").is_file():
        raise MissingLicence(f"Rust's own licences are not in {folder}: use a toolchain from rustup")
    return folder


def notices(packages: list[Package], rust_docs: Path) -> str:
    """A list of the crates, and then each distinct text once, under the crates that it covers."""
    entries = []
    covered: dict[str, list[str]] = defaultdict(list)
    for package in packages:
        name = f"{package['name']} {package['version']}"
        folder = Path(package["manifest_path"]).parent
        texts = own_texts(package)
        is_third_party = package["source"] is not None
        if is_third_party:
            authors = ", ".join(package["authors"])
            source = f"https://crates.io/crates/{package['name']}/{package['version']}"
            entries.append("\n  ".join(filter(None, [f"{name}: {package['license']}", authors, source])))
            if not any(LICENCE_NAME.match(text.relative_to(folder).parts[0]) for text in texts):
                texts += standard_texts(package, rust_docs)
        for text in texts:
            label = text.relative_to(folder).as_posix() if text.is_relative_to(folder) else text.stem
            covered[text.read_text("utf-8", errors="replace").strip()].append(f"{name}: {label}")

    introduction = "The programs contain these crates. Each has its licence, its authors and its source's address."
    credits = [JPEG_CREDIT] if any("IJG" in (package["license"] or "") for package in packages) else []
    rule = "=" * 80
    sections = ["\n".join([rule, *names, rule, "", text]) for text, names in covered.items()]
    return "\n\n".join([introduction, *credits, "\n".join(entries), *sections]) + "\n"


def write(folder: Path, roots: list[str], target: str) -> None:
    """Writes the licences of all that these packages link on this target into a folder."""
    rust_docs = rust_docs_folder()
    crates = notices(linked_packages(roots, target), rust_docs)
    (folder / "LICENSES-THIRD-PARTY.txt").write_text(crates, "utf-8")
    (folder / "LICENSES-RUST.html").write_bytes((rust_docs / "COPYRIGHT-library.html").read_bytes())
