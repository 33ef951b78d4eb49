"""Draws a figure's data with matplotlib."""

import io
import textwrap
import warnings
from typing import Any

import matplotlib as mpl
import matplotlib.figure
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, NullFormatter

from grader.course import figures
from grader.course.figures import COLOURS, AnyMark, Axis, Figure, Panel

_SHAPES = {"circle": "o", "square": "s", "triangle": "^", "cross": "X", "star": "*"}
_HATCHES = {"dots": "..", "stripes": "//", "crossed": "xxxx"}
_IMAGES_PER_NARROW_ROW = 5
_TEXT_AS_IT_IS: Any = {"text.parse_math": False}  # a dollar sign starts no formula


def to_png(
    figure: Figure, description: str = "", *, comment: str = "", narrow: bool = False
) -> bytes:
    png, metadata = io.BytesIO(), {"Description": description, "Comment": comment}
    with warnings.catch_warnings(action="ignore"), mpl.rc_context(_TEXT_AS_IT_IS):
        page = lay_out(figure, narrow=narrow)
        dpi = 160 if narrow else 100
        page.savefig(png, format="png", dpi=dpi, metadata=metadata)
    return png.getvalue()


def lay_out(figure: Figure, *, narrow: bool = False) -> matplotlib.figure.Figure:
    """With `narrow`, for a phone: one chart below the other."""
    rows = [part for row in figure.rows for part in (_broken(row) if narrow else [row])]
    width, chart = (4.2, 3.1) if narrow else (10, 3.6)
    heights = [min(width / len(row) + 0.2, chart) if _are_images(row) else chart for row in rows]
    labels = {mark.label for panel in figure.panels for mark in panel.marks} - {""}
    # As many columns as the longest label leaves room for.
    columns = max(1, int(width // (0.7 + 0.075 * max(map(len, labels), default=0))))
    legend = 0.25 * np.ceil(len(labels) / columns)
    page = matplotlib.figure.Figure((width, sum(heights) + legend + 0.55), layout="constrained")
    page.suptitle(textwrap.fill(figure.title, int(10 * width)))
    grid = page.add_gridspec(len(rows) or 1, height_ratios=heights or [1])
    entries: dict[str, Any] = {}
    for number, row in enumerate(rows):
        for place, panel in zip(grid[number].subgridspec(1, len(row)), row, strict=True):  # type: ignore[call-overload]
            axes = page.add_subplot(place)
            for layer, mark in enumerate(panel.marks):
                look = {"color": COLOURS.get(mark.colour, "black"), "zorder": 1 + layer / 1e4}
                entries.setdefault(mark.label, _draw(axes, mark, look))
            _frame(axes, panel)
    entries.pop("", None)
    if entries:  # below all the panels, where it can cover no data
        page.legend(entries.values(), entries, loc="outside lower center", ncols=columns)
    return page


def _are_images(row: list[Panel]) -> bool:
    return all(any(isinstance(mark, figures.Image) for mark in panel.marks) for panel in row)


def _broken(row: list[Panel]) -> list[list[Panel]]:
    length = _IMAGES_PER_NARROW_ROW if _are_images(row) else 1
    return [row[start : start + length] for start in range(0, len(row), length)]


def _draw(axes: Axes, mark: AnyMark, look: dict[str, Any]) -> Any:
    """Returns what stands for the mark in the legend."""
    match mark:
        case figures.Line():
            look |= {"ls": mark.dash, "lw": mark.width, "marker": "o" * mark.dots, "ms": 3.5}
            return axes.plot(*_arrays(mark.x, mark.y), **look)[0]
        case figures.Points():
            look |= {"marker": _SHAPES[mark.shape], "ms": mark.size, "mec": "black", "mew": 0.3}
            return axes.plot(*_arrays(mark.x, mark.y), ls="", **look)[0]
        case figures.Bars():
            x, y = _arrays(mark.x, mark.y)
            return axes.bar(x, y, mark.width, alpha=0.6, **look)
        case figures.Band():
            x, low, high = _arrays(mark.x, mark.low, mark.high)
            return axes.fill_between(x, low, high, alpha=0.25, lw=0, **look)
        case figures.Rule():
            across = axes.axvline if mark.axis == "x" else axes.axhline
            return across(mark.at, ls="dashed", lw=1.2, **look)
        case figures.Contours():
            return axes.add_collection(LineCollection(mark.curves, lw=0.7, alpha=0.6, **look))
        case figures.Region():
            rings = [Path(ring, closed=True) for polygon in mark.polygons for ring in polygon]
            fill: dict[str, Any] = {"alpha": 0.25}
            if mark.hatch:
                fill = {"fill": False, "hatch": _HATCHES[mark.hatch]}
            return axes.add_patch(PathPatch(Path.make_compound_path(*rings), lw=0, **fill, **look))
        case figures.Image():
            shades = LinearSegmentedColormap.from_list("", [COLOURS["red"], "white", look["color"]])
            axes.imshow(_arrays(*mark.rows), shades, vmin=-mark.limit, vmax=mark.limit)
            return PathPatch(Path.unit_rectangle(), **look)


def _arrays(*columns: figures.Numbers) -> list[np.ndarray]:
    return [np.array(each, dtype=float) for each in columns]


def _frame(axes: Axes, panel: Panel) -> None:
    if _are_images([panel]):
        axes.set_title(panel.title, fontsize="medium")
        axes.set(xticks=[], yticks=[], xlabel=panel.x.label, ylabel=panel.y.label)
        return
    axes.set_title(textwrap.fill(panel.title, 36), fontsize=11)
    axes.set_box_aspect(1 if panel.square else None)
    for name, axis in (("x", panel.x), ("y", panel.y)):
        _scale(axes, name, axis)


def _scale(axes: Axes, name: str, axis: Axis) -> None:
    ruler = getattr(axes, f"{name}axis")
    axes.set(**{f"{name}label": axis.label})
    if axis.log:
        axes.set(**{f"{name}scale": "log"})
    if axis.limits:
        axes.set(**{f"{name}lim": axis.limits})
    if axis.log:
        if ruler.get_minpos() == np.inf and not axis.limits:  # a run that diverged at once
            axes.set(**{f"{name}lim": (1, 10)})
        low, high = ruler.get_view_interval()
        if high < (500 if name == "y" else 50) * low:
            ruler.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ruler.set_major_formatter("{x:,g}")
        ruler.set_minor_formatter(NullFormatter())
    elif name == "x":
        axes.locator_params("x", nbins=5)  # long numbers would run into each other
    if axis.ticks is not None:
        ruler.set_ticks(axis.ticks, axis.names)
