import subprocess
import sys

import msgspec
import numpy as np
import pytest

from grader.course.experiments import Finding
from grader.course.figures import COLOURS, Axis, Figure
from grader.lab.controls import Slider, controls_of
from grader.lab.drawing import lay_out, to_png
from grader.lab.finding import all_experiments
from grader.lab.gallery import write_gallery, write_pictures
from grader.lab.runner import Result
from tests.answers import COURSE
from tests.lab.reference import NAMES, on_reference

SIDE = np.linspace(-2, 2, 41)
RADII = np.hypot(*np.meshgrid(SIDE, SIDE))


def test_what_cannot_be_drawn_is_a_gap():
    panel = Figure().panel(y=Axis(log=True))
    panel.line([-1, np.nan, 2, 3], np.array([1, 2, 0, np.inf]))
    [line] = msgspec.to_builtins(panel)["marks"]
    assert (line["kind"], line["x"], line["y"]) == ("line", [-1, None, 2, 3], [1, 2, None, None])


def test_contours_and_regions_arrive_as_curves():
    panel = Figure().panel()
    panel.contours(SIDE, SIDE, RADII, [1])
    panel.region(SIDE, SIDE, abs(RADII - 1) < 0.5)
    [circle], [ring] = panel.marks[0].curves, panel.marks[1].polygons
    radii = [np.linalg.norm(each, axis=1).mean() for each in (circle, *ring)]
    assert radii == pytest.approx([1, 1.5, 0.5], abs=0.05)


def test_a_mistake_is_refused_where_it_is_made():
    with pytest.raises(ValueError, match="colour must be one of"):
        Figure().panel().line([1], [1], "purple")
    with pytest.raises(ValueError, match="differ in length"):
        Figure().panel().band([1, 2], [1, 2], [3])


def test_empty_marks_and_dollar_signs_are_drawn():
    figure = Figure("$\\oops$")
    panel = figure.panel(y=Axis(log=True))
    panel.line([1], [np.nan], label="$^$")
    panel.region(SIDE, SIDE, RADII < 0, label="nowhere")
    figure.share_y([panel])
    assert to_png(figure).startswith(b"\x89PNG") and to_png(Figure()).startswith(b"\x89PNG")


@pytest.mark.parametrize("colour", COLOURS.values())
def test_a_colour_has_a_contrast_of_three_on_white_and_on_nearly_black(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    luminance = ((channels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert 3 * (0.01 + 0.05) <= luminance + 0.05 <= 1.05 / 3


def test_every_slider_holds_its_default_and_stays_within_bounds():
    for experiment in all_experiments(COURSE):
        for it in controls_of(experiment, COURSE):
            if it.bounds:
                assert it.bounds[0] <= it.slider.low <= it.default <= it.slider.high <= it.bounds[1]
    assert Slider.over((0.01, 2), 0.004) == Slider(0.004, 2, log=True)
    assert Slider.over(None, -3) == Slider(-6, 0, log=False)


def test_experiments_and_their_runner_need_no_matplotlib():
    code = (
        "import sys, grader.lab.runner, grader.lab.predicting, tests.lab.reference;"
        "sys.exit('matplotlib' in sys.modules or 'PIL' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_the_legend_fits_and_covers_nothing(name, narrow):
    page = lay_out(on_reference(name).figure, narrow=narrow)
    page.draw_without_rendering()
    [box] = [legend.get_window_extent() for legend in page.legends]
    assert box.width < page.bbox.width
    assert not any(box.overlaps(axes.get_tightbbox()) for axes in page.axes)


def test_a_long_label_and_double_spaces_reach_the_gallery_as_they_are(tmp_path):
    experiment, label, remark = all_experiments(COURSE)[0], "θ, " * 30 + "at last", "Stop.  Think."
    finding = Finding({label: 0.5}, True, [remark])
    write_pictures(tmp_path, Result(experiment, "drawn", "", finding=finding, figure=Figure()))
    page = write_gallery(tmp_path, "", [experiment], []).read_text("utf-8")
    assert f">{label}</th><td>0.5<" in page and f"<p>{remark}</p>" in page
