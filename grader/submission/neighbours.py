"""The other files of a hand-in that one source may import or open."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from os.path import commonprefix

from grader.submission.files import folder_of, is_code, stem
from grader.submission.finding import read_source
from grader.submission.names import IMPORT_BY_NAME
from grader.submission.published import solved_in
from grader.submission.source import Source, Submission, by_import_name
from grader.submission.statements import Statement, statements_of
from grader.submission.windows_paths import as_spelled_in
from grader.worker.imports import KIT_FOLDER

# Of files that no code names. They count towards what a trial may leave in its folder.
_MAX_UNNAMED_FILES = 60
_MAX_UNNAMED_BYTES = 12 * 2**20


class Neighbours:
    """`modules` has the copy that counts of each of the course's modules."""

    def __init__(self, submission: Submission, home: Source, modules: Mapping[str, Source]) -> None:
        self.home, self._submission, self._modules = home, submission, modules
        self.course = submission.course
        self._files, self._sources = submission.files, submission.sources
        if home.writes:
            self._files, self._sources = dict(self._files), dict(self._sources)
        for file in home.writes:
            self._files[file.path] = file.data
            with suppress(ValueError):
                self._sources |= {file.path: read_source(file)} if is_code(file.path) else {}
        self._statements: dict[Source, Sequence[Statement]] = {}
        self.aliases: dict[str, Source] = {}
        self.sources = [home]  # with all that it may import, directly or not
        seen = {home}
        for source in self.sources:  # the list grows meanwhile
            for other in (each for s in self.statements_of(source) for each in self.imported_by(s)):
                if other not in seen:
                    seen.add(other)
                    self.sources.append(other)

    def statements_of(self, source: Source) -> Sequence[Statement]:
        if source not in self._statements:
            self._statements[source] = statements_of(source, self.course.exercise_names)
        return self._statements[source]

    def imported_by(self, statement: Statement) -> list[Source]:
        """All that it could be, since only running it would tell."""
        if not (statement.imported_names or statement.imports):
            return []
        found = [each for word in sorted(statement.imported_names) for each in self._called(word)]
        # A published file has a module's name, but only an import of its folder means it.
        found = [
            each
            for each in found
            if not solved_in(each)
            or each in self.aliases.values()
            or not statement.imported_names.isdisjoint(folder_of(each.name).split("/")[-2:])
        ]
        is_relative = any(getattr(node, "level", 0) for node in statement.imports)
        folders = [folder_of(each.name) for each in [*found, *[statement.source] * is_relative]]
        packages = (self._sources.get(f"{folder}__init__.py") for folder in folders)
        return [*found, *filter(None, packages)]

    @cached_property
    def importable(self) -> set[str]:
        """The first words of the imports that lead into the hand-in."""
        folders = {part for each in self.sources for part in folder_of(each.name).split("/")}
        return {*self.aliases, *folders, KIT_FOLDER, "grader", "__main__"}

    @cached_property
    def helpers(self) -> set[Source]:
        """The files that it may import, but for the course's modules and empty packages."""
        others = (each for each in self.sources[1:] if each not in self._modules.values())
        return {
            s for s in others if any(each.binds or each.computes for each in self.statements_of(s))
        }

    @cached_property
    def all_sources(self) -> list[Source]:
        """Also those that an import by a computed name could reach."""
        if not any(
            each.uses & IMPORT_BY_NAME for s in self.sources for each in self.statements_of(s)
        ):
            return self.sources
        others = [self._sources[path] for path in self._own_paths() if path in self._sources]
        return list(dict.fromkeys([*self.sources, *others]))

    @cached_property
    def named_files(self) -> dict[str, bytes]:
        """The data files whose names stand in the code."""
        paths = (path for path in self._files if path not in self._sources)
        return {path: self._files[path] for path in paths if self.mentions(path)}

    @cached_property
    def all_files(self) -> dict[str, bytes]:
        return {path: self._files[path] for path in self._own_paths()} | self.named_files

    def mentions(self, path: str) -> bool:
        name = path.rpartition("/")[2]
        if (is_code(path) or "." not in name) and stem(path) in self._imported_stems:
            return True
        endings = (f"{name}'", f'{name}"', f"'{name}/", f'"{name}/')
        return any(ending.lower() in self._lowered_code for ending in endings)

    def laid_out(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """A trial runs in the answer's folder. Code may expect to be run from one further up."""
        own = folder_of(self.home.name)
        seen_from_above = {}
        for path, content in self.named_files.items():
            shared = folder_of(commonprefix([own, path]))
            while True:
                seen_from_above[own + path.removeprefix(shared)] = content
                if not shared:
                    break
                shared = folder_of(shared[:-1])
            seen_from_above[f"{own}{KIT_FOLDER}/{path.removeprefix(own)}"] = content
        if not seen_from_above:
            return files
        code = (each.node for source in self.sources for each in self.statements_of(source))
        return as_spelled_in(code, seen_from_above | files, own) | seen_from_above | files

    def _called(self, word: str) -> list[Source]:
        """The files that this word of an import may mean. The nearest becomes its alias."""
        found = self._by_name.get(word.lower(), [])
        if word in self._modules:
            self.aliases[word] = self._modules[word]
            found = [each for each in found if each.name not in self._submission.from_kit]
        elif found:
            self.aliases[word] = max(found, key=self._nearness)
        return [*found, self.aliases[word]] if word in self.aliases else []

    @cached_property
    def _by_name(self) -> dict[str, list[Source]]:
        return (
            by_import_name(self._sources) if self.home.writes else self._submission.by_import_name
        )

    @cached_property
    def _lowered_code(self) -> str:
        return "\n".join(each.text for each in self.sources).lower()

    @cached_property
    def _imported_stems(self) -> set[str]:
        statements = (each for source in self.sources for each in self.statements_of(source))
        return {stem(word) for each in statements for word in each.imported_names}

    def _nearness(self, source: Source) -> tuple[int, int, int, str]:
        """Of two in one folder, `utils-2.py` is likelier to be current than `utils.py`."""
        folder = folder_of(source.name)
        shared = folder_of(commonprefix([folder, folder_of(self.home.name)]))
        is_renamed = not source.name.removeprefix(folder).removesuffix(".py").isidentifier()
        length = len(source.name) if is_renamed else -len(source.name)
        return len(shared), -len(folder), length, source.name

    def _own_paths(self) -> Iterator[str]:
        paths = sorted(self._files.keys() - self._submission.from_kit)
        room = _MAX_UNNAMED_BYTES
        for path in sorted(paths, key=lambda path: len(self._files[path]))[:_MAX_UNNAMED_FILES]:
            room -= len(self._files[path])
            if room >= 0:
                yield path
