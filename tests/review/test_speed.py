from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.downloads import rows_of
from tests.review.classes import LOSS, WHY, Forms, graded, reviewing, store_in


@pytest.mark.slow
def test_a_click_takes_under_a_second_with_2000_students(tmp_path):
    """In the server's CPU time, which a busy machine does not stretch."""
    store_in(tmp_path, *(graded(f"s{n:04}", ["sign"] * (n % 2)) for n in range(2000)))
    fetch, earlier = build_opener(ProxyHandler({})).open, psutil.Process().children()
    with reviewing(tmp_path) as address:
        [server] = set(psutil.Process().children()) - set(earlier)

        def click(path, fields=None):
            before = sum(server.cpu_times()[:2])
            with fetch(address + path, fields and urlencode(fields, doseq=True).encode()) as page:
                forms = Forms(page.read().decode())
            assert sum(server.cpu_times()[:2]) - before < 1, path
            return forms

        click("")
        click("students")
        for page, id, kind in ("question", WHY, "question"), ("exercise", LOSS, "mistake"):
            path = f"{page}?student=s0001&id={id}"
            click(path, click(path).filled(kind, score="3", next=""))
    assert float(rows_of(tmp_path / "grades.csv")[1]["score"]) == 6
