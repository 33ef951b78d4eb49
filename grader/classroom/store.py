"""The output folder: one record and one page per student, and the locks that guard them."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
from filelock import BaseFileLock, FileLock, Timeout

from grader.errors import UsageError
from grader.record import FORMAT, Record, from_json
from grader.reports.names import FEEDBACK, file_stem, page_path
from grader.storage import PARTIAL_FILES, write_atomically
from grader.views.repeats import missing_name

GRADES = "grades.csv"
REPORT = "report.html"
UPLOAD = "upload.csv"
ZIPS = {platform: f"{platform}-feedback.zip" for platform in ("canvas", "moodle", "brightspace")}
SETTINGS, OPTIONS = "settings", "options.json"
_RESULTS, _REPLACED, _LOCK = "results", "replaced", ".lock"
_DECIDING, _TRIALS = ".deciding", ".trials"
_OURS = (GRADES, REPORT, UPLOAD, *ZIPS.values(), FEEDBACK, SETTINGS, _RESULTS, _REPLACED)


class _Versioned(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def trials(self) -> Path:
        return self.folder / _TRIALS

    @property
    def observed(self) -> Path:
        """No student's name can give this one, which has a dot."""
        return self.trials / ".observed"

    def record_path(self, student: str) -> Path:
        return self.folder / _RESULTS / f"{file_stem(student)}.json"

    def page_path(self, student: str) -> Path:
        return self.folder / page_path(student)

    def trials_path(self, student: str) -> Path:
        return self.trials / file_stem(student)

    def read(self, student: str) -> Record:
        return from_json(self.record_path(student).read_bytes())

    def read_all(self) -> tuple[dict[str, Record], list[Path]]:
        """The records in brief, which must not be changed, and the files that are damaged."""
        records, damaged = {}, []
        folder = self.folder / _RESULTS
        for entry in sorted(os.scandir(folder) if folder.is_dir() else (), key=lambda it: it.name):
            if not entry.name.endswith(".json"):
                continue
            with suppress(FileNotFoundError):  # a run beside this one has retired it
                status = entry.stat()
                stamp = status.st_ino, status.st_mtime_ns, status.st_size
                if entry.name not in self._known or self._known[entry.name][0] != stamp:
                    self._known[entry.name] = stamp, _brief_in(folder / entry.name)
                if record := self._known[entry.name][1]:
                    records[record.student] = record
                else:
                    damaged.append(folder / entry.name)
        return records, damaged

    def deciding(self) -> AbstractContextManager[None]:
        """The lock for changing records, decisions or sheets. Nobody holds it while grading.

        A thread that has it may take it again.
        """
        return _locked(self._deciding)

    def write(self, student: str, record: bytes, page: bytes) -> None:
        """The record goes last, so that one that is up to date vouches for its page."""
        write_if_changed(self.page_path(student), page)
        write_if_changed(self.record_path(student), record)

    def write_trials(self, student: str, trials: bytes) -> None:
        with suppress(OSError):  # they only save time
            write_atomically(self.trials_path(student), trials)

    def keep_copy(self, record: Record) -> None:
        """Keep a record that is about to be replaced, and could not be made again."""
        mark = record.work or record.fingerprint
        copy = self.folder / _REPLACED / f"{file_stem(record.student)}.{mark[-8:]}.json"
        write_atomically(copy, self.record_path(record.student).read_bytes())

    def replaced(self, record: Record) -> Iterator[Record]:
        """The records that this student had before this run, under any of their names."""
        for name in (record.student, *record.also_called):
            for path in self._copies.get(file_stem(name), ()):
                with suppress(ValueError):
                    yield from_json(path.read_bytes())

    def has_page(self, student: str) -> bool:
        """Whether the page is there to its last line."""
        try:
            with self.page_path(student).open("rb") as page:
                page.seek(-32, os.SEEK_END)
                return b"</html>" in page.read()
        except OSError:
            return False

    def retire(self, record: Record) -> None:
        self.keep_copy(record)
        self.page_path(record.student).unlink(missing_ok=True)
        with suppress(OSError):
            self.trials_path(record.student).unlink()
        self.record_path(record.student).unlink()

    @cached_property
    def _deciding(self) -> BaseFileLock:
        return FileLock(self.folder / _DECIDING, timeout=300)

    @cached_property
    def _known(self) -> dict[str, tuple[object, Record | None]]:
        return {}

    @cached_property
    def _copies(self) -> dict[str, list[Path]]:
        copies = defaultdict(list)
        for path in (self.folder / _REPLACED).glob("*.json"):
            copies[path.name.partition(".")[0]].append(path)
        return copies


@contextmanager
def open_store(folder: Path, download: Path) -> Iterator[Store]:
    _refuse_overlap(folder, download)
    store = Store(folder)
    in_the_way = [name for name in _OURS if (folder / name).exists()]
    is_ours = (folder / _LOCK).exists() or (folder / SETTINGS / OPTIONS).exists()
    if in_the_way and not is_ours and not store.read_all()[0]:
        raise UsageError(
            f"{folder / in_the_way[0]} is not from an earlier run, and would be overwritten. "
            "Choose another --out."
        )
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(FileLock(folder / _LOCK, timeout=2)):
        with store.deciding():
            for place in ("", _RESULTS, FEEDBACK, SETTINGS, _TRIALS):
                for partial in (folder / place).glob(PARTIAL_FILES):
                    partial.unlink(missing_ok=True)
        yield store


def in_brief(record: Record) -> Record:
    """Drop what only the student's own page shows, so that a large class takes little memory."""
    record.notes = []
    for result in record.exercises:
        result.printed, result.code, result.curves = "", [], {}
        named = {cause.check for cause in result.causes}  # the report counts a missing name once
        result.checks = [it for it in result.checks if it.name in named and missing_name(it)]
    return record


def write_if_changed(path: Path, data: bytes) -> None:
    if not path.exists() or path.read_bytes() != data:
        write_atomically(path, data)


def _brief_in(path: Path) -> Record | None:
    """None if it is damaged or misnamed."""
    data = path.read_bytes()
    with suppress(ValueError):
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
            raise UsageError(
                f"{path} was written by a newer sgdkit. Upgrade, or choose another --out."
            )
        record = in_brief(from_json(data))
        return record if path.stem == file_stem(record.student) else None
    return None


def _refuse_overlap(folder: Path, download: Path) -> None:
    out, source = folder.resolve(), download.resolve()
    if any(place.exists() and place.samefile(source) for place in (out, *out.parents)):
        raise UsageError(f"--out {folder} is inside the input, which is never changed.")
    if any(source.is_relative_to(out / name) for name in _OURS):
        raise UsageError(f"{download} is where the results go. Choose another --out.")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {folder} is a file, and not a folder.")


@contextmanager
def _locked(lock: BaseFileLock) -> Iterator[None]:
    """The system's lock goes with the process, however that ends. The file's content is unused."""
    path = Path(lock.lock_file)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"Cannot write to {path.parent}: another run is writing there.") from None
    except OSError as error:
        raise UsageError(f"Cannot write to {path}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
