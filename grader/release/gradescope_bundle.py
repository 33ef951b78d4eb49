"""Gradescope's autograder.zip: the kit, the reference, and the two scripts that it asks for."""

import io
import stat
import zipfile

import msgspec

from grader.course import bank
from grader.course.outline import ROOT, SOLUTIONS, names_by_module
from grader.course.settings import FILE_NAME, Settings
from grader.gradescope import SEED
from grader.gradescope.results import to_results
from grader.release.kit import kit_files, render, requirements
from grader.release.publishing import Files

ZIP_NAME = "autograder.zip"
_UNFINISHED = "unfinished.json"


def bundle_files(settings: Settings) -> Files:
    scripts = {
        "setup.sh": render("gradescope-setup.sh"),
        "run_autograder": render("gradescope-run.sh", unfinished=_UNFINISHED),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in (scripts | _sources(settings)).items():
            entry = zipfile.ZipInfo(name)  # undated, so that equal releases are equal files
            entry.create_system = 3  # Unix, or the mode would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return {ZIP_NAME: content.getvalue()}


def _sources(settings: Settings) -> Files:
    modules = list(names_by_module())
    files = {n: data for n, data in kit_files(settings).items() if n.startswith("exercises/")}
    engine = sorted((ROOT / "grader").rglob("*.py"))
    for path in (*engine, *(SOLUTIONS / f"{module}.py" for module in modules)):
        files[path.relative_to(ROOT).as_posix()] = path.read_bytes()
    # Drawn here, since another version of Hypothesis might draw other cases than `grade` has.
    draw = f"seed{SEED}"
    for module, part in bank.parts(modules, draw).items():
        files[f"exercises/bank/{bank.file_name(module, draw)}"] = msgspec.msgpack.encode(part)
    return files | {
        FILE_NAME: settings.to_toml().encode(),
        "requirements.txt": "".join(f"{each}\n" for each in requirements()).encode(),
        _UNFINISHED: to_results(settings.exercises, None),
    }
