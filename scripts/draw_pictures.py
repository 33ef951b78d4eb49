"""Draws the lessons' pictures into exercises/_support/pictures. Run it after changing one.

A picture explains an idea. It shows no experiment's result, and no exercise's answer.
"""

import io
from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse, Rectangle
from PIL import Image

from grader.course.figures import COLOURS

FOLDER = Path(__file__).parents[1] / "exercises" / "_support" / "pictures"
BLUE, RED, GREY = COLOURS["blue"], COLOURS["red"], COLOURS["grey"]
PALE_BLUE, PALE_RED, PALE = "#CFE5F5", "#F8DCC6", "#EEEEEE"
PICTURES: dict[str, tuple[Callable[..., None], int, float]] = {}


def picture(panels: int = 1, inches_high: float = 2.4) -> Callable[[Callable[..., None]], None]:
    return lambda draw: PICTURES.update({draw.__name__: (draw, panels, inches_high)})


def arrow(panel: Axes, start: Any, end: Any, colour: str = "black") -> None:
    look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "lw": 1.4}
    panel.annotate("", end, start, arrowprops=look)


def box(panel: Axes, x: float, y: float, width: float, text: str, colour: str = PALE_BLUE) -> None:
    panel.add_patch(Rectangle((x, y - 0.36), width, 0.72, fc=colour, ec=GREY, lw=0.6))
    panel.text(x + width / 2, y, text, ha="center", va="center")


def rings(panel: Axes, width: float, height: float, angle: float = 0) -> None:
    for size in (0.25, 0.5, 0.75, 1):
        panel.add_patch(
            Ellipse((0, 0), size * width, size * height, angle=angle, fill=False, ec=GREY)
        )
    panel.set(xlim=(-3.2, 3.2), ylim=(-2, 2), aspect="equal")


@picture(panels=2)
def slope(tangent: Axes, nudged: Axes) -> None:
    x = np.linspace(-0.6, 2.2, 100)
    for panel in (tangent, nudged):
        panel.plot(x, x**2, color="black")
        panel.text(-0.6, 0.7, "loss")
        panel.set_ylim(-1.4, 4.9)
    tangent.plot([0.4, 2.2], [-0.84, 4.2], "--", [1.4], [1.96], "o", color=BLUE)
    tangent.text(1.6, 1.6, "tangent", color=BLUE)
    tangent.text(1.3, 2.2, "θ", ha="right")
    arrow(tangent, (1.4, -0.6), (0.85, -0.6), RED)
    tangent.text(1.47, -0.6, "a small step", color=RED, va="center")
    tangent.set_title("Near θ, the loss is like its tangent")
    nudged.plot([0.8, 2], [0.64, 4], "o--", color=BLUE)
    nudged.vlines([0.8, 1.4, 2], -0.5, [0.64, 1.96, 4], GREY, ":")
    for at, name in ((0.8, "θ − h"), (1.4, "θ"), (2, "θ + h")):
        nudged.text(at, -1.1, name, ha="center")
    nudged.set_title("Two nudges measure the slope")


@picture()
def tolerance(panel: Axes) -> None:
    error = np.linspace(0, 10, 300)
    for centre, name, colour, pale in (
        (1.5, "right", BLUE, PALE_BLUE),
        (8, "faulty", RED, PALE_RED),
    ):
        height = np.exp(-((error - centre) ** 2) / 0.7)
        panel.fill_between(error, height, fc=pale, ec=colour)
        panel.text(centre, 1.06, f"{name} code", color=colour, ha="center")
    for at, text in (
        (2.5, "too strict:\nfalse alarms"),
        (4.8, "in the gap"),
        (7.1, "too lax:\nfaults slip through"),
    ):
        panel.plot([at, at], [0, 1.3], "-" if "gap" in text else "--", color="black", lw=1)
        panel.text(at, 1.35, text, ha="center")
    arrow(panel, (0, 0), (10.3, 0))
    panel.text(10.3, -0.2, "the error that your test measures", ha="right")
    panel.set(xlim=(-0.2, 10.5), ylim=(-0.3, 1.75))


@picture()
def samplers(panel: Axes) -> None:
    epochs = {
        "fixed_order": ["0 1 2", "3 4 5", "6 7"],
        "shuffled_epoch": ["5 0 3", "7 2 6", "1 4"],
        "with_replacement": ["2 6 2", "0 5 6", "7 3 1"],
        "without_replacement": ["4 1 6", "6 0 3", "2 7 4"],
    }
    for row, (name, batches) in enumerate(epochs.items()):
        panel.text(-0.3, -row, name, ha="right", va="center", family="monospace")
        for place, batch in enumerate(batches):
            for offset, point in enumerate(batch.split()):
                box(panel, 3.6 * place + offset, -row, 1, point)
    panel.set(xlim=(-5.5, 10.5), ylim=(-3.5, 0.5), title="One epoch of 8 points, in batches of 3")


@picture(inches_high=2)
def epoch(panel: Axes) -> None:
    for height, name, size in ((0, "gradient descent", 12), (-1.7, "SGD", 3)):
        panel.text(-0.3, height, name, ha="right", va="center")
        for start in range(0, 12, size):
            box(panel, start, height, size - 0.15, f"{size} points")
            panel.text(
                start + size - 0.15, height - 0.7, "update ▲", ha="right", va="center", c=RED
            )
    panel.set(xlim=(-3.6, 12), ylim=(-2.8, 0.5), title="One epoch of 12 points")


@picture(panels=3, inches_high=2.1)
def rates(*panels: Axes) -> None:
    x = np.linspace(-2, 2, 100)
    steps = {"Too small": (-1.8, 0.88), "About right": (-1.8, 0.4), "Too large": (-0.8, -1.3)}
    for panel, (title, (start, factor)) in zip(panels, steps.items(), strict=True):
        panel.plot(x, x**2, color=GREY)
        path = [(at, at**2) for at in start * factor ** np.arange(4)]
        for here, there in pairwise(path):
            arrow(panel, here, there, RED)
        panel.plot(*path[0], "ko")
        panel.set_title(title)


@picture(panels=2, inches_high=2.3)
def ravine(bowl: Axes, narrow: Axes) -> None:
    rings(bowl, 3.8, 3.8)
    arrow(bowl, (-1.64, -0.95), (-0.8, -0.46), RED)
    bowl.set_title("A bowl: downhill is the way")
    rings(narrow, 6.2, 1.2)
    arrow(narrow, (-2.4, -0.38), (-2.17, 0.6), RED)
    narrow.set_title("A ravine: downhill is across")
    for panel in (bowl, narrow):
        panel.plot(0, 0, "k*")


@picture(inches_high=2)
def adaline(panel: Axes) -> None:
    for left, width, text in (
        (0, 1, "x"),
        (3, 2.2, "net input"),
        (6.2, 1.4, "sign"),
        (8.6, 2.4, "prediction"),
    ):
        box(panel, left, 0, width, text)
    for start, end in ((1, 3), (5.2, 6.2), (7.6, 8.6)):
        arrow(panel, (start, 0), (end, 0))
    panel.text(2, 0.2, "weights,\nbias", ha="center")
    box(panel, 3, -1.5, 2.2, "error", PALE_RED)
    box(panel, 6.2, -1.5, 1.4, "y", PALE)
    arrow(panel, (4.1, -0.36), (4.1, -1.14), RED)
    arrow(panel, (6.2, -1.5), (5.2, -1.5), RED)
    panel.plot([3, 2], [-1.5, -1.5], color=RED)
    arrow(panel, (2, -1.5), (2, -0.1), RED)
    panel.text(1.85, -1, "update", ha="right", color=RED)
    panel.set(xlim=(-0.1, 11.1), ylim=(-2, 1))


@picture(inches_high=2.3)
def curvature(panel: Axes) -> None:
    rings(panel, 6, 2, angle=25)
    along = np.array([np.cos(np.radians(25)), np.sin(np.radians(25))])
    arrow(panel, (0, 0), 3 * along, BLUE)
    arrow(panel, (0, 0), along[::-1] * [-1, 1], RED)
    panel.text(3, 1.2, "gently curved:\na small eigenvalue", color=BLUE, va="center")
    panel.text(-0.7, 1.05, "sharply curved:\na large eigenvalue", color=RED, ha="right")
    panel.set_xlim(-5, 6)


@picture(panels=2, inches_high=2.6)
def schemes(rest: Axes, pairs: Axes) -> None:
    classes, colours = "ABCD", {"+1": PALE_BLUE, "−1": PALE_RED, "": "white"}
    labels = {
        rest: {f"{one} : rest": dict.fromkeys(classes, "−1") | {one: "+1"} for one in classes},
        pairs: {f"{i} : {j}": {i: "−1", j: "+1"} for i, j in combinations(classes, 2)},
    }
    for (panel, table), title in zip(labels.items(), ("One-vs-rest", "One-vs-one"), strict=True):
        for column, name in enumerate(classes):
            panel.text(column + 0.45, 0.8, name, ha="center", va="center")
            for row, its_labels in enumerate(table.values()):
                label = its_labels.get(name, "")
                box(panel, column, -row, 0.9, label, colours[label])
        for row, name in enumerate(table):
            panel.text(-0.2, -row, name, ha="right", va="center")
        panel.set(xlim=(-1.7, 4.2), ylim=(-5.5, 1.3), title=title)


@picture(panels=2)
def powers(plain: Axes, logarithmic: Axes) -> None:
    x = np.array([1, 2, 4, 8])
    for power, name, colour, style in ((2, "x²", BLUE, "o-"), (3, "x³", RED, "s--")):
        for panel, scale in ((plain, np.array), (logarithmic, np.log2)):
            fine = np.linspace(1, 8)
            panel.plot(scale(fine), scale(fine**power), style[1:], color=colour)
            panel.plot(scale(x), scale(x**power), style[0], color=colour)
            panel.text(scale(x)[-1], scale(x**power)[-1], f"  {name}", color=colour, va="center")
    for panel, places, below in ((plain, x, -70), (logarithmic, np.log2(x), -1.25)):
        for place, value in zip(places, x, strict=True):
            panel.text(place, below, str(value), ha="center", color=GREY)
    plain.set_title("Plain axes: two curves")
    logarithmic.set_title("Logarithmic axes: slopes of 2 and 3")


def main() -> None:
    for name, (draw, count, inches_high) in PICTURES.items():
        figure, png = Figure((6.6, inches_high), layout="constrained"), io.BytesIO()
        panels = figure.subplots(1, count, squeeze=False)[0]
        draw(*panels)
        for panel in panels:
            panel.set_axis_off()
            panel.title.set_fontsize(11)
        figure.savefig(png, dpi=100)
        few_colours = Image.open(png).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE)
        few_colours.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
