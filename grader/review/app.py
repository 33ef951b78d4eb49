"""The routes of the review site. A form is posted to the page that shows it."""

from typing import Any

from flask import Flask, Response, redirect, request, url_for
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.wrappers import Response as AnyResponse

from grader.classroom.editor import Conflict, DecisionEditor
from grader.errors import UsageError
from grader.reports.names import display_name
from grader.reports.pages import feedback_page
from grader.reports.summary import Outcome
from grader.reports.templating import environment
from grader.review import pages
from grader.review.forms import Form
from grader.review.guard import HEADERS
from grader.review.history import History
from grader.review.publisher import Publisher
from grader.review.queues import Location

_FEEDBACK_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def make_app(editor: DecisionEditor, publisher: Publisher) -> Flask:
    app, history = Flask(__name__), History(editor)
    loaders = [PackageLoader("grader.review"), PackageLoader("grader.reports")]
    jinja = environment().overlay(loader=ChoiceLoader(loaders))

    def render(template: str, refusal: str = "", status: int = 200, **values: Any) -> Response:
        values |= {"url_for": url_for, "link": pages.link, "Location": Location, "request": request}
        page = jinja.get_template(template).render(values, refusal=refusal, last=history.last)
        return Response(page.encode(errors="replace"), status, {"Cache-Control": "no-cache"})

    @app.get("/")
    def overview() -> Response:
        result = publisher.result
        if isinstance(result, Outcome) and not editor.is_published:  # `grade` is running
            result = None
        if not isinstance(result, Outcome):
            publisher.request()
        return render("overview.html", result=result, **pages.overview(editor))

    @app.get("/students")
    def students() -> AnyResponse:
        values = pages.students(editor, request.args.get("q", ""), "absent" in request.args)
        if request.args.get("q") and len(values["found"]) == 1:
            return redirect(pages.link(Location(values["found"][0].student)))
        return render("students.html", **values)

    @app.route("/<any(student, exercise, question, rubric):page>", methods=["GET", "POST"])
    def decision_page(page: str) -> AnyResponse:
        here = Location(request.args.get("student", ""), page, request.args.get("id", ""))
        if not here.student and page != "rubric":
            start = pages.current_queue(editor, editor.records(), here).start
            return redirect(pages.link_in_queue(start))
        refusal, status = "", 200
        if request.method == "POST":
            try:
                return redirect(save(here), 303)
            except (UsageError, OSError) as error:
                refusal, status = str(error), 409 if isinstance(error, Conflict) else 422
        return render(f"{page}.html", refusal, status, **pages.values_for(editor, here))

    def save(here: Location) -> str:
        """Returns the address to redirect to."""
        address = pages.link(here, **pages.queue_arguments())
        with publisher.changing():
            with editor.transaction(here.student) as (state, revision):
                done = Form(editor, state, here, request.form).apply()
            graded = state.graded.get(here.student)
            what = display_name(graded) if graded else here.student, here.id
            history.add(revision, f"{done}: {', '.join(filter(None, what))}", address)
        if "next" not in request.form:
            return address
        queue = pages.current_queue(editor, state.records(), here)
        return pages.link_in_queue(queue.after_saving(here))

    @app.post("/undo")
    def undo() -> AnyResponse:
        with publisher.changing():
            return redirect(history.undo(request.form.get("number", "")).address, 303)

    @app.get("/feedback")
    def feedback() -> Response:
        page = feedback_page(editor.record(request.args.get("student", "")))
        return Response(page, headers={"Content-Security-Policy": _FEEDBACK_POLICY})

    @app.get("/style.css")
    def style() -> Response:
        headers = {"Cache-Control": "private, max-age=86400"}  # the address is new at each start
        return Response(jinja.get_template("review.css").render(), 200, headers, "text/css")

    @app.errorhandler(UsageError)
    @app.errorhandler(OSError)
    def show_error(error: Exception) -> Response:
        return render("error.html", str(error), 409)

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return app
