"""The page's JavaScript, bundled with the libraries that grader/web/page/deno.lock pins."""

import json
import shutil
from pathlib import Path

import grader.web
from grader.hashing import fingerprint
from grader.release.publishing import Files
from grader.wasm.fetching import made_once, run_deno

PAGE = Path(grader.web.__file__).with_name("page")
_ENTRIES = ("main.js", "worker.js")


def scripts() -> tuple[Files, str]:
    """The scripts, and the licences of the libraries in them."""
    sources = {path.name: fingerprint(path.read_bytes()) for path in sorted(PAGE.glob("[!.]*"))}
    folder = made_once("page", sources, "Fetching the editor and the plots, once", [_bundle])
    licences = (folder / "licences.txt").read_text(encoding="utf-8")
    return {name: (folder / name).read_bytes() for name in _ENTRIES}, licences


def _bundle(folder: Path) -> None:
    project = Path(shutil.copytree(PAGE, folder / "project", copy_function=shutil.copyfile))
    # Deno refuses a package whose hash is not the one in the lock file.
    run_deno(["install"], project, "The editor and the plot library")
    for name in _ENTRIES:
        options = ["--platform=browser", "--format=iife", "--minify", f"--output=../{name}"]
        run_deno(["bundle", *options, name], project, "The bundler")
    pins = json.loads((PAGE / "deno.lock").read_bytes())["npm"]
    licences = "".join(_licence(each, project) for each in pins)
    (folder / "licences.txt").write_text(licences, encoding="utf-8")
    shutil.rmtree(project)


def _licence(pin: str, project: Path) -> str:
    name = pin[: pin.index("@", 1)]
    package = next(project.glob(f"node_modules/.deno/*/node_modules/{name}"))
    paths = sorted(each for each in package.iterdir() if each.name.upper().startswith("LICEN"))
    named = json.loads((package / "package.json").read_bytes()).get("license", "")
    texts = [each.read_text(encoding="utf-8") for each in paths] or [named]
    return licence_section(name, texts)


def licence_section(title: str, texts: list[str]) -> str:
    return "\n\n".join([f"===== {title} =====", *(each.strip() for each in texts), ""])
