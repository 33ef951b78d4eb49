"""Workers in WebAssembly: Pyodide under Deno, each a new process that starts from an image."""

import subprocess
from pathlib import Path

from grader.running.conversation import SEGMENTATION_FAULT, STACK_OVERFLOW
from grader.running.launcher import Worker
from grader.running.spawning import SpawnLauncher
from grader.wasm.command import deno_command, deno_environment
from grader.wasm.image import image_of
from grader.worker.protocol import Ready

_CRASHES = {139: SEGMENTATION_FAULT, 140: STACK_OVERFLOW}  # by the statuses in python.mjs


class WasmLauncher(SpawnLauncher):
    repeats_failures, is_native = True, False
    _made: tuple[object, Path] | None = None  # the last image, and what it was made for

    def prepare(self) -> None:
        self._image()

    def _image(self) -> Path:
        contents = self._course, self._trials, self._imports, self._rules
        if not (self._made and self._made[0] == contents and self._made[1].is_dir()):
            self._made = contents, image_of(*contents)
        return self._made[1]

    def _open(self) -> subprocess.Popen[bytes]:
        image = self._image()
        memory = (image / "memory").stat().st_size + self.limits.memory_mb * 2**20
        return subprocess.Popen(
            deno_command("serve", memory),
            cwd=image,
            env=deno_environment(self.scratch),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def _pid(self, ready: Ready) -> int:
        assert self._process
        return self._process.pid

    def _end(self, worker: Worker) -> int | None:
        status = super()._end(worker)
        return _CRASHES.get(status or 0, status)
