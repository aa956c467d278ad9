#!/usr/bin/env python3
"""Lists the modules of each crate that import each other, and exits with 1 if there are any.

Usage, from the project's root: scripts/import_cycles.py [CRATE_FOLDER...]

A name that a parent module only passes on with `use` counts as its child's. A folder stands for all
that is in it, so two folders may not import each other through different files either.
"""

import re
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

Module = tuple[str, ...]
# The items of a `mod.rs` or `lib.rs` itself, as one more module beside its children.
OWN_ITEMS = "(own items)"
USE = re.compile(r"\b(pub(?:\([^)]*\))? )?use\s+([^;<]+);")
NOT_CODE = re.compile(r'r(#+)".*?"\1|\'(?:\\.|[^\\\'])\'|"(?:\\.|[^"\\])*"|//[^\n]*', re.DOTALL)


def paths_in(tree: str, prefix: str = "") -> list[str]:
    """The paths that a `use` tree such as `a::{b, c::d}` names."""
    head, brace, inner = tree.strip().partition("{")
    if not brace:
        return [prefix + head] if head else []
    paths: list[str] = []
    depth = 0
    part = ""
    for character in inner[:-1] + ",":
        depth += (character == "{") - (character == "}")
        if character == "," and depth == 0:
            paths += paths_in(part, prefix + head)
            part = ""
        else:
            part += character
    return paths


class Crate:
    """The modules under a `src` folder, and the paths that each of them names."""

    def __init__(self, source: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in source.rglob("*.rs"):
            parts = file.relative_to(source).with_suffix("").parts
            if parts[-1] not in ("main", "tests"):
                module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
                text = NOT_CODE.sub("", file.read_text(encoding="utf-8"))
                self.code[module] = text.partition("#[cfg(test)]\nmod tests {")[0]
        self.imports = {
            module: {path.replace("::self", "").split("::")[-1].split(" as ")[-1]: path
                     for use in USE.finditer(code) for path in paths_in(use[2])}
            for module, code in self.code.items()
        }

    def home_of(self, module: Module, path: str) -> Module | None:
        """The module that defines what `path` names in `module`, unless it is another crate's."""
        names = path.partition(" as ")[0].split("::")
        if names[0] not in ("crate", "super", "self") and (*module, names[0]) not in self.code:
            return None
        for name in names:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in self.code:
                module = (*module, name)
            elif name in self.imports.get(module, {}):
                return self.home_of(module, self.imports[module][name])
            else:
                break
        return module

    def used_by(self, module: Module) -> set[Module]:
        """The modules whose items this one's own code uses."""
        body = USE.sub("", self.code[module])
        words = set(re.findall(r"\w+", re.sub(r"\bmod \w+;", "", body)))
        is_parent = any(other[:-1] == module for other in self.code if other)
        imported = [path for name, path in self.imports[module].items() if name in words or not is_parent]
        homes = (self.home_of(module, path) for path in imported + re.findall(r"\w+(?:::\w+)+", body))
        return {home for home in homes if home is not None and home != module}

    def cycles(self) -> list[str]:
        """A line for each cycle, with an import for each of its steps."""
        steps: dict[Module, dict[Module, str]] = defaultdict(dict)
        for user in sorted(self.code):
            for used in sorted(self.used_by(user)):
                sides = [(*user, OWN_ITEMS), (*used, OWN_ITEMS)]
                depth = next(index for index, (a, b) in enumerate(zip(*sides)) if a != b) + 1
                names = ["::".join(module) or "the crate's root" for module in (user, used)]
                steps[sides[0][:depth]].setdefault(sides[1][:depth], " uses ".join(names))
        found: list[str] = []
        while True:
            try:
                TopologicalSorter(steps).prepare()
                return found
            except CycleError as error:
                ring = error.args[1][::-1]
                found.append(", ".join(steps[a][b] for a, b in pairwise(ring)))
                del steps[ring[0]][ring[1]]


def main() -> int:
    manifests = [*Path().glob("*/Cargo.toml"), *Path().glob("integrations/*/Cargo.toml")]
    folders = [Path(name) for name in sys.argv[1:]] or [path.parent for path in manifests]
    lines = [f"{folder}: {cycle}" for folder in sorted(folders) for cycle in Crate(folder / "src").cycles()]
    print("\n".join(lines) or "No two modules import each other.")
    return 1 if lines else 0


if __name__ == "__main__":
    sys.exit(main())
