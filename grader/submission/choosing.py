"""Decides which of a student's sources count for one module of the course."""

import re
from collections.abc import Iterator

from grader.course.outline import names_by_module
from grader.submission.file_names import is_set_aside, rank_as, stem
from grader.submission.program import exercise_names
from grader.submission.source import Source
from grader.submission.statements import Statement, statements_of


class Choice:
    """`sources` has the module's own by its name, and by an exercise's id any that is elsewhere."""

    def __init__(self, module: str, sources: list[Source]) -> None:
        self._module, self._names = module, names_by_module()[module]
        self._ranked = self._candidates(sources)
        self.sources: dict[str, Source] = {}
        if self._ranked:
            main = self.sources[module] = self._main()
            for name in self._names:
                holder = next((each for each in self._ranked if name in self._work_in(each)), main)
                if holder is not main:
                    self.sources[f"{module}.{name}"] = holder

    def doubts(self) -> Iterator[str]:
        if not self.sources:
            return
        main = self.sources[self._module]
        if len(self.sources) == 1 and not self._answers_in(main):
            state = "defines none of its exercises" if main.text.strip() else "is empty"
            yield f"{main.name} {state}."
        passed_over = dict.fromkeys(
            source.name
            for source in self._ranked
            for name in self._names
            if self._differs_from_graded(source, name)
        )
        used = " and ".join(dict.fromkeys(source.name for source in self.sources.values()))
        if passed_over:
            yield (
                f"Graded: {used}, and not the differing answers in {', '.join(passed_over)}. "
                "Backups count last, then the most answers decide, then the module's name, then "
                "the highest number."
            )
        elif len(self.sources) > 1:
            yield f"The answers to {self._module} were taken from {used}."

    def _differs_from_graded(self, source: Source, name: str) -> bool:
        graded = self.sources.get(f"{self._module}.{name}", self.sources[self._module])
        statements = [self._work_in(each).get(name) for each in (source, graded)]
        texts = {
            statement.text_in(each)
            for statement, each in zip(statements, (source, graded), strict=True)
            if statement and statement.kind != "import"
        }
        return len(texts) > 1 and stem(source.name) not in names_by_module().keys() - {self._module}

    def _candidates(self, sources: list[Source]) -> list[Source]:
        """The best first. The file named after the module yields only to one with all its work."""
        defines = re.compile(
            rf"^[ \t]*(?:def|class)[ \t]+(?:{'|'.join(self._names)})\b", re.MULTILINE
        )
        found = [each for each in sources if self._is_named(each) or defines.search(each.text)]
        found.sort(key=self._rank, reverse=True)
        named = next(filter(self._is_named, found), None)
        if named and not self._work_in(named).keys() <= self._work_in(found[0]).keys():
            found.sort(key=lambda each: each is not named)
        return found

    def _is_named(self, source: Source) -> bool:
        return stem(source.name) == self._module

    def _rank(self, source: Source) -> tuple[object, ...]:
        """Backups last. Else by complete answers, the functions written in others, and name."""
        work = len(self._work_in(source))
        partly = sum(each.written for _, each in self._answers_in(source) if each.unwritten)
        is_current = work > 0 and not is_set_aside(source.name)
        return is_current, work, partly, *rank_as(self._module, source.name)

    def _main(self) -> Source:
        """The best, unless that imports the module, and so only adds to it."""
        best, *others = self._ranked
        statements = statements_of(best, exercise_names())
        if any(each.kind == "import" and self._module in each.uses for each in statements):
            return next(filter(self._is_named, others), best)
        return best

    def _work_in(self, source: Source) -> dict[str, Statement]:
        """The answers with no stub left. In other files `sgd = Model()` is scratch code."""
        is_named = self._is_named(source)
        return {
            name: each
            for name, each in self._answers_in(source)
            if not each.unwritten and (is_named or each.kind == "definition")
        }

    def _answers_in(self, source: Source) -> list[tuple[str, Statement]]:
        return [
            (name, statement)
            for statement in statements_of(source, exercise_names())
            for name in statement.binds.intersection(self._names)
        ]
