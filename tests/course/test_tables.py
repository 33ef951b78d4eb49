"""The tools for exercises whose answers take or return pandas' tables."""

import datetime as dt

import numpy as np
import pytest

from grader.course.checks import Mismatch, Watched, as_arrays, assert_table, snapshot_table
from grader.worker.plain import decode, encode

pytestmark = pytest.mark.slow  # pandas is in the dev extra
EXPECTED = {
    "city": ["Oslo", None],
    "rain": [0.3, None],
    "id": [10**12, 2],
    "day": [dt.date(2020, 5, 1), np.datetime64("2020-05-02T12:00")],
}


@pytest.fixture
def pd():
    import pandas

    return pandas


@pytest.fixture
def df(pd):
    days = pd.to_datetime(["2020-05-01 00:00", "2020-05-02 12:00"])
    return pd.DataFrame(EXPECTED | {"rain": [0.1 + 0.2, np.nan], "day": days})


def seen(value):
    return decode(encode(snapshot_table(value)))


def test_equal_tables_agree_in_any_dtype(df, pd):
    for same in (df, df.convert_dtypes(), df.astype(object), df.astype({"city": "category"})):
        assert_table(seen(same), EXPECTED, index=[0, 1])
        assert_table(seen(same), df)
    assert_table(seen(df.iloc[::-1, ::-1]), EXPECTED, row_order=False)
    assert_table(seen(df.set_index(["city", "id"]).rain[:1]), [0.3], index=[("Oslo", 10**12)])
    assert_table(seen(df.day.diff()), [None, dt.timedelta(hours=36)])
    assert_table(seen(df[:0]), dict.fromkeys(EXPECTED, ()))


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (lambda df: df.rename(columns={"rain": "id", "id": "rain"}), {}, "column 'rain'"),
        (lambda df: df.rename(columns={"rain": "Rain"}), {}, "wrong columns"),
        (lambda df: df.iloc[:, ::-1], {"column_order": True}, "wrong order"),
        (lambda df: df[::-1], {}, "column 'city'"),
        (lambda df: df.iloc[[0, 0]], {"row_order": False}, "column 'city'"),
        (lambda df: df[:1], {}, "number of rows"),
        (lambda df: df, {"index": [1, 2]}, "index"),
        (lambda df: df.assign(rain=df.rain.fillna(0)), {}, "column 'rain'"),
        (lambda df: df.assign(rain=["0.3", None]), {}, "column 'rain'"),
        (lambda df: df.assign(rain=df.rain + 1e-6), {}, "column 'rain'"),
        (lambda df: df.assign(id=df.id + 1), {}, "column 'id'"),
        (lambda df: df.assign(day=df.day.dt.normalize()), {}, "column 'day'"),
        (lambda df: df.rain, {}, "is a Series, and should be a DataFrame"),
        (lambda df: None, {}, "is None"),
    ],
)
def test_a_difference_is_named(df, change, options, said):
    with pytest.raises(Mismatch, match=said):
        assert_table(seen(change(df)), EXPECTED, **options)


def test_a_watched_table_changes_with_its_labels_and_values(df):
    tables = {name: df.copy() for name in ("kept", "renamed", "indexed", "filled")}
    watched = Watched(**tables, series=df.city)
    tables["renamed"].columns = list("abcd")
    tables["indexed"].index += 1
    tables["filled"].loc[1, "rain"] = 0
    assert list(decode(encode(watched.changed()))) == ["renamed", "indexed", "filled"]


def test_an_experiment_gets_the_table_itself(df):
    for value in (df, df.rain, (df, df), df.groupby("city")):
        assert as_arrays(lambda given: given)(value) is value
