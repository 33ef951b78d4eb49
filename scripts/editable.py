"""A build hook, which lets `pip install -e .` work in a folder with any name.

Hatchling writes the folder into a .pth file as UTF-8, and Python 3.11 reads that file in the
system's encoding. On Windows it then misses the folder, or does not start at all.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]


class AsciiPath(BuildHookInterface):
    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable" or self.root.isascii():
            return
        with WheelFile(artifact_path) as wheel:
            files = {name: wheel.read(name) for name in wheel.namelist()}
        del files[wheel.record_path]
        line = f"import sys; sys.path.append({self.root!a})\n"
        with WheelFile(artifact_path, "w") as wheel:
            for name, data in files.items():
                wheel.writestr(name, line if name.endswith(".pth") else data)
