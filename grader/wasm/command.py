"""How Deno is started: in an image, with permission to read that and nothing else."""

import os
from pathlib import Path

from grader.wasm.fetching import QUIET, deno

_PAGE_BYTES, _MAX_PAGES = 2**16, 2**16
_ISOLATING = ("--no-config", "--no-lock", "--no-npm", "--no-remote", "--no-prompt", "--deny-import")
_V8_FLAGS = (
    "--disallow-code-generation-from-strings",
    "--stack-size=3000",  # in kB: enough to reach Python's own limit on recursion, through C too
    # A worker lives for a second or two, in which eager optimising costs more than it saves.
    *("--no-wasm-inlining", "--wasm-tiering-budget=100000000"),
)


def deno_command(task: str, memory_bytes: float = _PAGE_BYTES * _MAX_PAGES) -> list[str]:
    pages = min(int(memory_bytes // _PAGE_BYTES), _MAX_PAGES)
    flags = [f"--wasm-max-mem-pages={pages}", *_V8_FLAGS]
    options = [*_ISOLATING, "--no-code-cache", "--allow-read=.", f"--v8-flags={','.join(flags)}"]
    return [str(deno()), "run", *options, "main.mjs", task]


def deno_environment(home: Path) -> dict[str, str]:
    """Deno writes to some folders unasked. All are in `home`, which serves one process."""
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        **dict.fromkeys(("DENO_DIR", "HOME", "TMPDIR", "TEMP", "TMP"), str(home)),
        **QUIET,
        "TZ": "UTC",
    }
