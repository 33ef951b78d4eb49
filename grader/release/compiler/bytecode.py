"""Runs in Pyodide, and compiles the Python files in a zip."""

import marshal
import sys
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_NEVER_CHECKED = (1).to_bytes(4, "little")  # the flags of a .pyc file that is taken on trust


def compile_zip(path: str) -> None:
    """The libraries lose their sources, which would double the download."""
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name in [each for each in files if each.endswith(".py")]:
        try:
            code = compile(files[name], name, "exec", dont_inherit=True)
        except SyntaxError as error:
            print(error, file=sys.stderr)
            continue
        data = MAGIC_NUMBER + _NEVER_CHECKED + source_hash(files[name]) + marshal.dumps(code)
        if path == "course.zip":
            files[cache_from_source(name)] = data
        else:
            files[f"{name}c"] = data
            del files[name]
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
