"""Decides which of a student's sources count for one module of the course."""

import re
from collections.abc import Iterator

from grader.course.outline import names_by_module
from grader.submission.file_names import is_set_aside, rank_as, stem
from grader.submission.program import exercise_names
from grader.submission.source import Source
from grader.submission.statements import statements_of


class _Copy:
    """What one source holds of one module."""

    def __init__(self, source: Source, module: str, names: list[str]) -> None:
        statements = statements_of(source, exercise_names())
        answers = [(name, each) for each in statements for name in each.binds.intersection(names)]
        self.source = source
        self.is_named = stem(source.name) == module
        self.is_another_modules = not self.is_named and stem(source.name) in names_by_module()
        self.has_answers = bool(answers)
        self.imports_module = any(s.kind == "import" and module in s.uses for s in statements)
        # The answers with no stub left. In other files `sgd = Model()` is scratch code.
        self.work = {
            name: each
            for name, each in answers
            if not each.unwritten and (self.is_named or each.kind == "definition")
        }
        # Backups last. Else by complete answers, the functions written in others, and name.
        is_current = bool(self.work) and not is_set_aside(source.name)
        partly = sum(each.written for _, each in answers if each.unwritten)
        self.rank = is_current, len(self.work), partly, *rank_as(module, source.name)

    def text_of(self, name: str) -> str | None:
        statement = self.work.get(name)
        return statement.text_in(self.source) if statement and statement.kind != "import" else None


class Choice:
    """`sources` has the module's own by its name, and by an exercise's id any that is elsewhere."""

    def __init__(self, module: str, sources: list[Source]) -> None:
        self._module, names = module, names_by_module()[module]
        self._copies = _ranked_copies(module, names, sources)
        self._graded: dict[str, _Copy] = {}
        self.sources: dict[str, Source] = {}
        if self._copies:
            main = self._main = _main_of(self._copies)
            self.sources[module] = main.source
            for name in names:
                holder = self._graded[name] = next(
                    (c for c in self._copies if name in c.work), main
                )
                if holder is not main:
                    self.sources[f"{module}.{name}"] = holder.source

    def doubts(self) -> Iterator[str]:
        if len(self.sources) == 1 and not self._main.has_answers:
            main = self._main.source
            state = "defines none of its exercises" if main.text.strip() else "is empty"
            yield f"{main.name} {state}."
        passed_over = dict.fromkeys(c.source.name for c in self._copies if self._differs(c))
        used = " and ".join(dict.fromkeys(source.name for source in self.sources.values()))
        if passed_over:
            yield (
                f"Graded: {used}, and not the differing answers in {', '.join(passed_over)}. "
                "Backups count last, then the most answers decide, then the module's name, then "
                "the highest number."
            )
        elif len(self.sources) > 1:
            yield f"The answers to {self._module} were taken from {used}."

    def _differs(self, copy: _Copy) -> bool:
        texts = ({copy.text_of(name), each.text_of(name)} for name, each in self._graded.items())
        return not copy.is_another_modules and any(len(pair - {None}) > 1 for pair in texts)


def _ranked_copies(module: str, names: list[str], sources: list[Source]) -> list[_Copy]:
    """The best first. The file named after the module yields only to one with all its work."""
    defines = re.compile(rf"^[ \t]*(?:def|class)[ \t]+(?:{'|'.join(names)})\b", re.MULTILINE)
    found = (each for each in sources if stem(each.name) == module or defines.search(each.text))
    copies = sorted((_Copy(s, module, names) for s in found), key=lambda c: c.rank, reverse=True)
    named = next((each for each in copies if each.is_named), None)
    if named and not named.work.keys() <= copies[0].work.keys():
        copies.sort(key=lambda each: each is not named)
    return copies


def _main_of(copies: list[_Copy]) -> _Copy:
    """The best, unless that imports the module, and so only adds to it."""
    best, *others = copies
    return next((each for each in others if each.is_named), best) if best.imports_module else best
