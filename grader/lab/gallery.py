"""Writes the figures, and one page that shows them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from grader.course.experiments import Experiment
from grader.lab import wording
from grader.lab.drawing import to_png
from grader.lab.runner import Result
from grader.storage import write_atomically

PAGE = "gallery.html"
NARROW = "narrow"  # the folder of the figures as they are laid out for a phone


class Caption(msgspec.Struct):
    """What stands below a figure. Its picture keeps it, for the pages of later runs."""

    title: str
    caveats: list[str]
    numbers: dict[str, str]
    remarks: list[str]


@dataclass(frozen=True)
class Exhibit:
    experiment: Experiment
    caption: Caption | None  # there is one if there is a picture
    excuse: str = ""  # for there being none
    is_current: bool = False


def picture_path(folder: Path, experiment: Experiment) -> Path:
    return folder / f"{experiment.name}.png"


def write_pictures(folder: Path, result: Result) -> None:
    if result.figure:
        caption = msgspec.json.encode(_caption_of(result)).decode()
        for place, narrow in ((folder, False), (folder / NARROW, True)):
            place.mkdir(exist_ok=True)
            png = to_png(result.figure, result.text, comment=caption, narrow=narrow)
            write_atomically(picture_path(place, result.experiment), png)


def write_gallery(
    folder: Path, title: str, experiments: Sequence[Experiment], results: Sequence[Result]
) -> Path:
    """An experiment that was not run this time keeps its earlier picture and caption."""
    current = {
        each.experiment: Exhibit(each.experiment, _caption_of(each), each.text, is_current=True)
        for each in results
    }
    exhibits = [current.get(each) or _earlier(folder, each) for each in experiments]
    templates = Environment(
        loader=PackageLoader("grader.lab", "."), autoescape=True, undefined=StrictUndefined
    )
    narrow = {path.stem: f"{NARROW}/{path.name}" for path in (folder / NARROW).glob("*.png")}
    page = templates.get_template(PAGE).render(title=title, exhibits=exhibits, narrow=narrow)
    write_atomically(folder / PAGE, page.encode())
    return folder / PAGE


def _caption_of(result: Result) -> Caption | None:
    if not (finding := result.finding):
        return None
    numbers = {label: wording.number(value) for label, value in finding.numbers.items()}
    remarks = [*finding.remarks, wording.conclusion(result.experiment, finding)]
    return Caption(result.title, list(result.caveats), numbers, remarks)


def _earlier(folder: Path, experiment: Experiment) -> Exhibit:
    try:
        with Image.open(picture_path(folder, experiment)) as picture:
            caption = msgspec.json.decode(str(picture.info.get("Comment")), type=Caption)
    except (OSError, msgspec.DecodeError):
        caption = None
    return Exhibit(experiment, caption)
