"""The forms, as a browser would send them."""

import re
from urllib.parse import urlencode

import pytest
from werkzeug.test import Client

from grader.classroom.editor import DecisionEditor
from grader.review.app import make_app
from grader.review.guard import guarded
from grader.review.publisher import Publisher
from tests.downloads import rows_of
from tests.review.classes import LOSS, WHY, Forms, graded, roster_in, store_in

MARKUP = '</textarea><script>alert("é")</script>'


class Tab:
    def __init__(self, client, page, **query):
        self.client = client
        self.show(client.get(f"/key/{page}?{urlencode(query)}", follow_redirects=True))
        assert self.status == 200, self.text

    def show(self, response):
        self.text, self.status, self.address = (
            response.text,
            response.status_code,
            response.request.url,
        )
        return self

    def send(self, kind, **typed):
        fields = Forms(self.text).filled(kind, **typed)
        address = self.address if kind else "/key/undo"
        return self.show(self.client.post(address, data=fields, follow_redirects=True))

    def undo(self):
        return self.send(None)


@pytest.fixture
def editor(tmp_path):
    own = {"ann": ["sign"], "bob": ["sign"], "cy": ["sign", "scale"], "di": []}
    store_in(tmp_path, *(graded(name, causes) for name, causes in own.items()))
    return DecisionEditor(tmp_path)


@pytest.fixture
def client(editor):
    publisher = Publisher(editor.store.folder)
    yield Client(guarded(make_app(editor, publisher), "key"))
    publisher.stop()


def marks(editor):
    return [each.exercises[0].final_score for each in editor.records()]


def written(editor):
    return [each.written[0].score for each in editor.records()]


def test_one_students_mark_is_saved_at_once_and_undone(client, editor):
    tab = Tab(client, "exercise", student="ann", id=LOSS)
    tab.send("exercise", score="3,5", comment="Nearly.\r\nLook again.")
    [result] = editor.store.read("ann").exercises
    assert (result.override, result.comments) == (3.5, ["Nearly.\nLook again."])
    assert "Look again." in client.get("/key/feedback?student=ann").text
    tab.send("exercise", score="1").undo()
    assert marks(editor) == [3.5, 2, 0, 4]
    assert editor.store.read("ann").exercises[0].override == 3.5
    tab.undo()
    assert marks(editor) == [2, 2, 0, 4]
    assert "Look again." not in editor.store.page_path("ann").read_text("utf-8")
    assert "Undo" not in tab.text


def test_a_mark_for_a_mistake_reaches_all_who_made_only_that(client, editor):
    tab = Tab(client, "exercise", id=LOSS, cause="sign")
    assert "1 of 3" in tab.text and "1 of them made a further mistake" in tab.text
    tab.send("mistake", score="3", comment="A small slip.")
    assert marks(editor) == [3, 3, 0, 4]
    tab.undo()
    assert marks(editor) == [2, 2, 0, 4]


def test_a_rubric_grows_while_marking_and_is_reweighted_afterwards(client, editor):
    tab = Tab(client, "question", student="bob", id=WHY)
    tab.send("question", new_text="Names the cost", new_points="2", next="")
    [item] = editor.rubric(WHY)[1]
    tab.send("question", item=item.id, next="").send("question", none="", next="")
    assert "student=ann" in tab.address  # who was skipped
    assert tab.send("question", score="5", next="").address.endswith("/key/")
    assert written(editor) == [5, 2, 2, 0]

    rubric = Tab(client, "rubric", id=WHY)
    rubric.send("rubric", **{f"points {item.id}": "4", f"text {item.id}": "Names the saving"})
    editor.publish()
    scores = [float(row["score"]) for row in rows_of(editor.store.folder / "grades.csv")]
    assert scores == [7, 6, 4, 4]
    assert "Names the saving" in editor.store.page_path("bob").read_text("utf-8")
    rubric.send("rubric", remove=item.id)
    assert written(editor) == [5, None, None, 0]
    rubric.undo()
    assert written(editor) == [5, 4, 4, 0]


@pytest.mark.parametrize(
    ("page", "kind", "typed", "refusal"),
    [
        ("exercise", "exercise", {"score": "5", "comment": "Kept"}, "from 0 to 4"),
        ("exercise", "mistake", {"score": "nan", "comment": "Kept"}, "not a number"),
        ("question", "question", {"comment": "Kept"}, "Tick the items"),
        ("question", "question", {"new_text": "Kept", "new_points": "1", "score": "7"}, "0 to 6"),
        ("student", "adjustment", {"amount": "1e9", "reason": "Kept"}, "10000"),
        ("student", "hand_in", {"reason": "Kept"}, "Give a mark"),
    ],
)
def test_bad_input_changes_nothing_and_comes_back(client, editor, page, kind, typed, refusal):
    before = editor.records()
    id = {"exercise": LOSS, "question": WHY}.get(page, "")
    tab = Tab(client, page, student="ann", id=id).send(kind, **typed)
    assert tab.status == 422 and refusal in tab.text
    assert ["Kept"] in Forms(tab.text).filled(kind).values()
    assert (editor.records(), editor.rubric(WHY)) == (before, ("", []))


@pytest.mark.parametrize(
    ("page", "kind", "field", "others"),
    [
        ("exercise", "exercise", "comment", {}),
        ("exercise", "mistake", "comment", {}),
        ("question", "question", "comment", {"score": "1"}),
        ("rubric", "rubric", "new_text", {"new_points": "1"}),
        ("student", "hand_in", "reason", {"score": "1"}),
        ("student", "adjustment", "reason", {"amount": "1"}),
    ],
)
def test_a_second_tab_overwrites_nothing_unseen(client, editor, page, kind, field, others):
    def saved():
        return repr((editor.record("ann"), editor.rubric(WHY)))

    id = {"exercise": LOSS, "student": ""}.get(page, WHY)
    first, second = (Tab(client, page, student="ann", id=id) for _ in range(2))
    first.send(kind, **others, **{field: "The first"})
    second.send(kind, **others, **{field: "The second"})
    assert second.status == 409 and "The first" in second.text
    assert "The first" in saved() and "The second" not in saved()
    if kind == "rubric":  # whose new item has a row by now
        assert Forms(second.text).filled(kind)[field] == ["The second"]
    assert second.send(kind).status == 200
    assert "The second" in saved()


def test_tabs_on_different_things_are_merged_and_undo_names_its_change(client, editor):
    first = Tab(client, "exercise", student="ann", id=LOSS)
    second = Tab(client, "question", student="ann", id=WHY)
    first.send("exercise", score="3")
    second.send("question", score="5")
    assert first.undo().status == 409
    assert editor.record("ann").score == 8


def test_undo_keeps_what_was_edited_by_hand(client, editor):
    tab = Tab(client, "exercise", student="ann", id=LOSS).send("exercise", score="3")
    path = editor.store.folder / "decisions/students/ann.toml"
    path.write_text(path.read_text("utf-8").replace("score = 3", "score = 1"), "utf-8")
    assert tab.undo().status == 409
    assert marks(editor)[0] == 1


def test_changed_work_is_not_marked_unseen_and_comes_up_first(client, editor):
    tab = Tab(client, "exercise", student="bob", id=LOSS).send("exercise", score="3")
    store_in(editor.store.folder, graded("bob", ["sign"], code="return 2"))
    assert tab.send("exercise", score="4").status == 409
    first = re.search(r'href="/key/([^"]+)" data-key="j"', Tab(client, "").text)[1]
    assert "student=bob" in first and "by=changed" in first
    tab = Tab(client, "exercise", student="bob", id=LOSS, by="changed")
    assert marks(editor)[1] == 2
    tab.send("outdated", confirm=f"exercise {LOSS}")
    assert marks(editor)[1] == 3
    tab.undo()
    assert editor.record("bob").outdated
    tab.send("outdated", drop=f"exercise {LOSS}")
    assert (marks(editor)[1], editor.record("bob").outdated) == (2, [])


def test_what_was_typed_outlives_its_form_and_its_student(client, editor):
    one, other = (Tab(client, "exercise", student=name, id=LOSS) for name in ("ann", "bob"))
    store_in(editor.store.folder, graded("ann", code="return 2"))
    editor.store.record_path("bob").unlink()
    for tab in (one, other):
        assert tab.send("mistake", comment="A long comment").status == 409
        assert "A long comment" in tab.text


def test_a_held_hand_in_is_settled_and_adjusted(client, editor):
    store_in(editor.store.folder, graded("ed", answer="", score=None, held=["A file is unread."]))
    tab = Tab(client, "student", by="held")
    assert "Held: 1 of 1" in tab.text and "A file is unread." in tab.text
    tab.send("hand_in", accept="").send("adjustment", amount="-10", unit="percent", reason="Late")
    assert editor.store.read("ed").score == 3
    tab.send("adjustment", drop="adjustment 0").send("hand_in", score="9")
    assert editor.store.read("ed").score == 9
    tab.send("hand_in", drop="hand_in")
    assert editor.store.read("ed").score is None


def test_somebody_with_no_hand_in_gets_a_mark_or_is_named_as_an_owner(client, editor):
    roster_in(editor.store.folder, "id,name\n4001,ann\n4002,Flo Roe\n4003,Gus Poe\n")
    store_in(editor.store.folder, graded("x", answer="", score=None, held=["Whose?"], work=""))
    tab = Tab(client, "students", q="flo").send("hand_in", score="0", reason="No work")
    assert [each.score for each in editor.records() if not each.handed_in] == [0]
    tab.undo()
    assert all(each.handed_in for each in editor.records())
    Tab(client, "student", student="x").send("owner", person="Gus Poe")
    assert "Gus Poe" in editor.record("x").held[-1]


def test_a_grade_that_was_changed_on_the_platform_is_kept_or_replaced(client, editor):
    def uploaded():
        editor.publish()
        return [row["HW (1)"] for row in rows_of(editor.store.folder / "upload.csv")]

    store_in(editor.store.folder, graded("ed", answer=""))
    for shown in "", "9":
        roster_in(editor.store.folder, f"Student,ID,Section,HW (1)\nEd,7,A,{shown}\n")
        editor.publish()
    assert 'by=platform" data-key="j"' in Tab(client, "").text
    tab, other = (Tab(client, "student", by="platform") for _ in range(2))
    assert "9 on the platform, 4 here" in tab.text
    tab.send("platform", replace=re.search(r'name="replace" value="(.*?)"', tab.text)[1])
    assert uploaded() == ["4"]
    assert other.send("platform", keep="").status == 409
    tab.undo().send("platform", keep="")
    assert uploaded() == [] and "by=platform" not in Tab(client, "").text
    assert "until you decide" in tab.send("platform").text


def test_students_text_stays_text(client, editor):
    store_in(editor.store.folder, graded(MARKUP, ["sign"], MARKUP, MARKUP, entries=[MARKUP]))
    tabs = [Tab(client, "students"), Tab(client, "student", student=MARKUP)]
    for page, id in ("exercise", LOSS), ("question", WHY):
        tabs += [Tab(client, page, student=MARKUP, id=id).send(page, score="1", comment=MARKUP)]
        assert Forms(tabs[-1].text).filled(page)["comment"] == [MARKUP]
    for tab in tabs:
        assert "&lt;script&gt;" in tab.text and "<script>" not in tab.text
    policy = client.get("/key/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("prefix", "headers"),
    [
        ("", {}),
        ("/kéy", {}),
        ("/key", {"Host": "localhost.example"}),
        ("/key", {"Origin": "http://localhost:1"}),
        ("/key", {"Origin": "null"}),
        ("/key", {"Sec-Fetch-Site": "same-site"}),
    ],
)
def test_only_the_instructors_own_tab_is_let_in(client, editor, prefix, headers):
    fields = Forms(Tab(client, "exercise", student="ann", id=LOSS).text).filled("exercise", score=4)
    address = f"{prefix}/exercise?student=ann&id={LOSS}"
    assert client.get(address, headers=headers).status_code == 403
    assert client.post(address, headers=headers, data=fields).status_code == 403
    assert marks(editor)[0] == 2
