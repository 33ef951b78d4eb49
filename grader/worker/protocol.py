"""The messages between the judge and a worker, the same under every launcher.

The worker says `Ready`, once. It answers each `Request` with `Running` before each top-level
statement that is not a definition, `Loaded`, one `Tried` per probe, and `Done`. In a long trial
it says now and then where it is `Busy`. A trial with an oracle is `Asking`, and is `Told`.
A worker in WebAssembly also reports its `Usage`, what it is `Lacking`, and the errors it `Met`.
"""

from collections.abc import Callable
from typing import IO, TYPE_CHECKING

import msgspec

MAX_MESSAGE_BYTES = 8 * 2**20


class Step(msgspec.Struct, array_like=True):
    """One top-level statement: the judge's bytecode or, for another Python, its syntax tree."""

    id: int
    code: bytes
    binds: list[str]
    is_definition: bool
    calls: list[str] = []  # names that it calls, and that top-level code may have overwritten


class Recipe(msgspec.Struct):
    """The statements that give `name` its value in the file `home`. Paths are the hand-in's."""

    home: str
    name: str
    steps: dict[str, list[Step]]  # by file
    aliases: dict[str, str] = {}  # the file that a name stands for, wherever that lies
    data: dict[str, bytes] = {}  # the files that it may open
    imports: tuple[str, ...] = ()  # the packages that its course adds to the usual ones
    is_notebook: bool = False
    is_plain: bool = False  # to be run just as Python would, with no repairs
    has_trees: bool = False  # in place of bytecode


class Planned(Recipe, dict=True):
    """A recipe on the judge's side. It can give a step's syntax tree, which is not sent."""

    if TYPE_CHECKING:  # or it would be a field
        tree_of: Callable[[int], bytes] = bytes


class Probe(msgspec.Struct):
    trial: tuple[str, str]  # its module and its name
    cases: list[bytes]
    may_ask: bool = False


class Request(msgspec.Struct):
    answer: Recipe
    stand_ins: list[Recipe]  # the reference of earlier exercises
    probes: list[Probe]


class Raised(msgspec.Struct, array_like=True):
    """An exception, and the innermost place in the student's code that it passed through."""

    kind: str
    text: str
    file: str | None = None
    line: int | None = None


class Outcome(msgspec.Struct, array_like=True):
    seen: bytes = b"\xc0"  # plain data, here None
    raised: Raised | None = None
    printed: str = ""


class Ready(msgspec.Struct, tag=True):
    pid: int


class Running(msgspec.Struct, tag=True):
    step: int


class Loaded(msgspec.Struct, tag=True):
    found: bool
    failed_steps: dict[int, Raised]


class Busy(msgspec.Struct, tag=True):
    file: str
    line: int


class Usage(msgspec.Struct, tag=True):
    """Seconds since the last such message, and the state of the scratch folder."""

    looping: float = 0  # in Python, and not in long calls of compiled code
    asleep: float = 0
    is_overfull: bool = False
    is_new_call: bool = False  # of the answer, since the last such message


class Lacking(msgspec.Struct, tag=True):
    what: str  # that the answer relied on, and that only a native worker has


class Met(msgspec.Struct, tag=True):
    error: str  # that came up in the answer's code, whether or not it was caught


class Asking(msgspec.Struct, tag=True):
    case: int  # of the probe that is being tried
    question: bytes


class Told(msgspec.Struct, array_like=True):
    value: bytes = b"\xc0"
    refusal: str | None = None


class Tried(msgspec.Struct, tag=True):
    outcomes: list[Outcome]


class Done(msgspec.Struct, tag=True):
    tainted: bool = False
    out_of_memory: bool = False
    tampered: bool = False  # the answer changed the code that tries it


Reply = Ready | Running | Loaded | Busy | Usage | Lacking | Met | Asking | Tried | Done
REPLIES = msgspec.msgpack.Decoder(Reply)
TOLD = msgspec.msgpack.Decoder(Told)
REQUESTS = msgspec.msgpack.Decoder(Request)


def send(stream: IO[bytes], message: Request | Told | Reply) -> None:
    data = msgspec.msgpack.encode(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes], limit: int = MAX_MESSAGE_BYTES) -> bytes:
    header = stream.read(4)
    length = int.from_bytes(header)
    if length > limit:
        raise ValueError("the message is too long")
    data = stream.read(length)
    if len(header) < 4 or len(data) < length:
        raise EOFError
    return data
