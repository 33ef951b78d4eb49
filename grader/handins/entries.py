"""A download as a tree of folders, archives and files, and what its shape says about them."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from grader.archives.decompressing import MB, Budget, Refused
from grader.archives.items import Item, by_first_name, inside, is_archive_name
from grader.archives.reading import checksum, list_archive, peek, starts_like_archive
from grader.course.course import EXERCISES
from grader.submission import answer_sheet
from grader.submission.files import is_code
from grader.words import words

Modules = dict[str, list[str]]  # the names of the exercises in each

_MAX_DEPTH = 8  # of the folders in which students are looked for
_MAX_CODE_BYTES = 50 * MB
_EXTENSION = re.compile(r"(?<=.)(?:\.(?:py|ipynb|tar))?\.[A-Za-z\d]{1,5}$")
_MAY_BE_ARCHIVE = re.compile(r"[^./]+|.+\.(?:gz|bz2|xz)")  # such as hw1 or hw1.gz
_DEFINITION = re.compile(rb"(?:def|class) +(\w+)")
_BOUNDARY = re.compile(r"(?<=[^\W_])(?=[\W_])|(?<=[^\W\d_])(?=\d)")


@dataclass(frozen=True, eq=False)
class Entry:
    name: str  # a folder's ends in a slash
    items: list[Item]  # their paths start with the name
    modules: Modules
    parent: str = ""  # the path from the top of the download
    budget: Budget | None = None  # shared by everything in the outermost archive around it

    @property
    def path(self) -> str:
        return self.parent + self.name

    @property
    def stem(self) -> str:
        return stem_of(self.name)

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")

    @property
    def is_file(self) -> bool:
        """Whether it is a single file, and not a container of files."""
        return not self.is_folder and not is_archive_name(self.name)

    @property
    def own_items(self) -> list[Item]:
        """What a hand-in of just this entry holds."""
        return self.contents if self.is_folder else self.items

    @cached_property
    def contents(self) -> list[Item]:
        if self.is_folder:
            return list(inside(self.name, self.items))
        with suppress(Refused, OSError):  # then it is a student's, whose record will say why
            return list_archive(self.items[0], self.budget) if self.items[0].is_archive else []
        return []

    @cached_property
    def children(self) -> list["Entry"]:
        if self.is_file or self.parent.count("/") >= _MAX_DEPTH:
            return []
        budget = self.budget or (None if self.is_folder else Budget())
        return entries_of(self.contents, self.modules, f"{self.path.rstrip('/')}/", budget)

    @cached_property
    def may_hold_work(self) -> bool:
        if any(_may_be_work(item) for item in self.items):
            return True
        with suppress(OSError):
            return bool(_MAY_BE_ARCHIVE.fullmatch(self.name)) and starts_like_archive(self.items[0])
        return False

    @cached_property
    def module_and_rest(self) -> tuple[str | None, str]:
        """`Ann - Learning Rates.py` has the module `learning_rates`, and the rest `ann`."""
        text = f" {' '.join(words(self.stem))} "
        for module in self.modules if self.is_file and is_code(self.name) else ():
            pattern = rf" {' ?'.join(words(module))}(?![a-z])"
            rest, count = re.subn(pattern, " ", text, count=1)
            if count:
                return module, " ".join(rest.split())
        return None, text.strip()

    @cached_property
    def has_course_name(self) -> bool:
        """Whether it has the name that the course gave it, which says nothing of whose it is.

        That is a module's file, at most with a copy's number, or the kit's folder of them.
        """
        if self.name == f"{EXERCISES}/":
            return any(child.is_file and child.has_course_name for child in self.children)
        module, rest = self.module_and_rest
        return module is not None and bool(re.fullmatch(r"\d?", rest))

    @cached_property
    def answers(self) -> frozenset[str]:
        """The exercises that it seems to answer. A file is read only if its name does not say."""
        if not self.is_file:
            released = [child for child in self.children if child.has_course_name]
            return frozenset().union(*(child.answers for child in released or self.children))
        module = self.module_and_rest[0]
        if module and self.has_course_name:
            return frozenset(self.modules[module])
        defined = set()
        if is_code(self.name):
            with suppress(Refused):
                (self.budget or Budget()).spend(self.items[0].size)
                text = peek(self.items[0], _MAX_CODE_BYTES)
                defined = {name.decode() for name in _DEFINITION.findall(text)}
        return frozenset(defined & {name for names in self.modules.values() for name in names})


def entries_of(
    items: list[Item], modules: Modules, parent: str = "", budget: Budget | None = None
) -> list[Entry]:
    """The top level of these items, without the folders that tools made."""
    return [
        Entry(name, own, modules, parent, budget)
        for name, own in sorted(by_first_name(items).items())
        if not (own[0].kind == "clutter" and own[0].path == name)
    ]


def code_in(items: list[Item]) -> set[tuple[str, str]]:
    """The names and checksums of code and written answers, be they in a folder or an archive."""
    if len(items) == 1 and items[0].is_archive:
        with suppress(Refused, OSError):
            items = list_archive(items[0])
    written = [it for it in items if it.kind == "file" and answer_sheet.is_named_so(it.name)]
    return {(it.name, checksum(it)) for it in (*filter(_may_be_work, items), *written)}


def stem_of(name: str) -> str:
    return name[:-1] if name.endswith("/") else _EXTENSION.sub("", name)


def by_different_students(
    entries: list[Entry], ignored: frozenset[str] = frozenset()
) -> list[Entry]:
    """The entries that answer the same exercise under unrelated names, as different students' do.

    `hw1`, `hw1.zip`, `hw1 (2)` and `Copy of hw1` are related. An entry that has the course's name
    for it does not count, and nor do the `ignored` exercises.
    """
    others = {
        each.stem: each for each in entries if each.may_hold_work and not each.has_course_name
    }
    unrelated = [
        each
        for stem, each in others.items()
        if others.keys().isdisjoint(_prefixes_and_suffixes(stem))
    ]
    if len(unrelated) < 2:
        return []
    counts = Counter(name for each in unrelated for name in each.answers - ignored)
    found = [each for each in unrelated if any(counts[name] > 1 for name in each.answers)]
    if len(found) == 2 and found[0].is_folder != found[1].is_folder:
        less, more = sorted((code_in(each.own_items) for each in found), key=len)
        return [] if less <= more else found  # one was packed from the other
    return found


def _prefixes_and_suffixes(stem: str) -> list[str]:
    """The shorter names that this one could have been made from."""
    cuts = [found.start() for found in _BOUNDARY.finditer(stem)]
    return [part for cut in cuts for part in (stem[:cut], stem[cut + 1 :])]


def _may_be_work(item: Item) -> bool:
    return is_code(item.path) or is_archive_name(item.path) or item.kind in ("link", "unreadable")
