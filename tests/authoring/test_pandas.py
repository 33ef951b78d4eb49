"""The pandas exercise of docs/courses.md."""

import json
import re

import pytest

from tests.answers import ROOT, replaced, sgdkit
from tests.authoring.courses import edit, succeeds
from tests.commands import run_pytest
from tests.downloads import scores

pytestmark = pytest.mark.slow
GUIDE = ROOT / "docs" / "courses.md"
REFERENCE = 'return df.groupby("city")["rain"].mean().reset_index(name="mean")'
PLOTS = """import matplotlib.pyplot as plt
    df.plot(ax=plt.subplots()[1]).set_title("rain"), df.rain.hist(), df.boxplot(), df.hist()
    df.plot.bar(x="city").figure.savefig("rain.png"), pd.plotting.scatter_matrix(df)
    df.groupby("city").rain.plot(), df.groupby("city").boxplot(), df.groupby("city").hist()
    upper, lower = df.plot(subplots=True)
    """
EXPERIMENT = """import pandas as pd
from grader.course.checks import Finding, experiment

@experiment(module="cities", position=1, claim="it rains", needs=["cities.city_means"])
def rain(yours, figure):
    means = yours.city_means(pd.DataFrame({"city": ["a", "a"], "rain": [1, 4]}))
    figure.panel().bars(means.index, means["mean"])
    return Finding({"mean": means["mean"][0]}, holds=figure.panels[0].marks[0].y == [2.5])
"""


@pytest.fixture
def cities(course):
    edit(course, "sgdkit.toml", "# imports", "imports")
    guide = GUIDE.read_text("utf-8")
    for name, text in re.findall(r"`(\S+)`:\n\n```python\n(.*?)```", guide, re.DOTALL):
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text(text, "utf-8")
    return course


def test_the_guides_exercise_is_sound_and_fair(cities):
    succeeds(cities, "stubs")
    assert "The reference earns 4 of 4" in succeeds(cities, "verify cities")
    answers = {
        "plots": PLOTS + REFERENCE,
        "other": "g = df.groupby('city', sort=False).rain\n"
        "    return (g.sum() / 3 / g.count() * 3).rename('mean').reset_index()",
        "swapped": REFERENCE + ".set_axis(['mean', 'city'], axis=1)",
        "renames": "df.columns = ['city', 'mean']\n"
        "    return df.groupby('city', as_index=False).mean()",
    }
    solution = (cities / "solutions/cities.py").read_text("utf-8")
    for name, body in answers.items():
        (folder := cities.parent / "class" / name).mkdir(parents=True)
        (folder / "cities.py").write_text(replaced(solution, REFERENCE, body), "utf-8")
    succeeds(cities, "grade ../class --out ../out")
    assert scores(cities.parent / "out") == {"plots": 4, "other": 4, "swapped": 0, "renames": 3}

    (cities / "exercises/lab/rain.py").write_text(EXPERIMENT, "utf-8")
    said = succeeds(cities, "lab rain --path ../class/plots")
    assert "2.5" in said and "This shows that it rains" in said
    done = run_pytest("exercises/test_cities.py", "--answers=../class/plots", cwd=cities)
    assert "2 passed" in done.stdout


@pytest.mark.parametrize(
    ("body", "said"),
    [("return None", "It found None"), ("return df", "It lacks a column, label or key")],
)
def test_a_result_that_the_trial_cannot_read_is_called_so(cities, body, said):
    edit(cities, "exercises/_support/cities/trials.py", "answer(df))", "answer(df)['mean'])")
    edit(cities, "solutions/cities.py", REFERENCE, body)
    done = sgdkit("check", "cities", "--path", "solutions", "--json", cwd=cities)
    problem = json.loads(done.stdout)["exercises"][0]["checks"][0]["failure"]["problem"]
    assert problem.startswith(f"The check could not read the result. {said}")
