"""Decides which of a student's sources count for one module of the course."""

import re
from collections.abc import Iterator

from grader.course.outline import names_by_module
from grader.submission.file_names import rank_as, stem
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
                holders = (each for each in self._ranked if self._holds(each, name, each is main))
                if (holder := next(holders, main)) is not main:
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
                "The copy with the most answers counts, then one named after the module and not "
                "as a backup, then the one nearest the top, then the highest copy number."
            )
        elif len(self.sources) > 1:
            yield f"The answers to {self._module} were taken from {used}."

    def _differs_from_graded(self, source: Source, name: str) -> bool:
        graded = self.sources.get(f"{self._module}.{name}", self.sources[self._module])
        return (
            source is not graded
            and self._holds(source, name)
            and self._holds(graded, name)
            and self._work_in(source)[name] != self._work_in(graded)[name]
        )

    def _candidates(self, sources: list[Source]) -> list[Source]:
        """The best first. Another module's file is one only if it is the best."""
        defines = re.compile(
            rf"^[ \t]*(?:def|class)[ \t]+(?:{'|'.join(self._names)})\b", re.MULTILINE
        )
        found = [s for s in sources if stem(s.name) == self._module or defines.search(s.text)]
        found.sort(key=self._rank, reverse=True)
        others = names_by_module().keys() - {self._module}
        return [each for each in found if each is found[0] or stem(each.name) not in others]

    def _rank(self, source: Source) -> tuple[object, ...]:
        """By complete answers, then by the functions written in the others, then by name."""
        partly = sum(each.written for _, each in self._answers_in(source) if each.unwritten)
        return len(self._work_in(source)), partly, *rank_as(self._module, source.name)

    def _main(self) -> Source:
        """The best, unless that imports the module, and so only adds to it."""
        best, *others = self._ranked
        statements = statements_of(best, exercise_names())
        if any(each.kind == "import" and self._module in each.uses for each in statements):
            return next((each for each in others if stem(each.name) == self._module), best)
        return best

    def _holds(self, source: Source, name: str, or_imports: bool = False) -> bool:
        return any(
            bound == name and not each.unwritten and (or_imports or each.kind != "import")
            for bound, each in self._answers_in(source)
        )

    def _work_in(self, source: Source) -> dict[str, str]:
        """The text of each answer in which no stub is left."""
        return {
            name: each.text_in(source)
            for name, each in self._answers_in(source)
            if not each.unwritten
        }

    def _answers_in(self, source: Source) -> list[tuple[str, Statement]]:
        return [
            (name, statement)
            for statement in statements_of(source, exercise_names())
            for name in statement.binds.intersection(self._names)
        ]
