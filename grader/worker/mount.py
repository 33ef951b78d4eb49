"""Imports a course's own code, under a package name that no other course has."""

import hashlib
import sys
import sysconfig
import zlib
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import msgspec


class Mount(msgspec.Struct, frozen=True):
    """Several folders form one package, so a course can use another's modules beside its own."""

    folders: tuple[str, ...]
    name: str = ""  # of the package, for a copy of the folders that must keep the original's

    @property
    def package(self) -> str:
        digest = hashlib.sha256(ascii(self.folders).encode()).hexdigest()
        return self.name or f"course_{digest[:12]}"

    def mount(self) -> str:
        """Make the package importable. Returns its name."""
        if self.package not in sys.modules:
            spec = ModuleSpec(self.package, None, is_package=True)
            spec.submodule_search_locations = list(self.folders)
            sys.modules[self.package] = module_from_spec(spec)
            sys.meta_path.insert(0, _Finder(self.package))
        return self.package

    def load(self, dotted: str) -> ModuleType:
        return import_module(f"{self.mount()}.{dotted}")


class _Finder:
    def __init__(self, package: str) -> None:
        self._prefix, self._installed = f"{package}.", Path(sysconfig.get_path("purelib")).resolve()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(self._prefix) else None
        # What pip installed is not edited, and has its bytecode already.
        if spec and spec.origin and not Path(spec.origin).is_relative_to(self._installed):
            spec.loader = _ByContent(name, spec.origin)
        return spec


class _ByContent(SourceFileLoader):
    """Python trusts bytecode by size and time to the second, which a mended check may keep."""

    def path_stats(self, path: str) -> dict[str, int]:
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}
