"""Workers as newly started processes. The next one warms up as soon as the last has ended."""

import os
import subprocess
from typing import IO

from grader.processes import python_command
from grader.running.launcher import Launcher, Worker
from grader.running.watchdog import kill_tree


class SpawnLauncher(Launcher):
    repeats_failures = False  # a student would wait too long for each new worker

    def _connect(self) -> tuple[IO[bytes], IO[bytes]]:
        assert self._process and self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout

    def _end(self, worker: Worker) -> int | None:
        process = self._process
        assert process
        self.close()
        self.start()
        return process.returncode

    def _open(self) -> subprocess.Popen[bytes]:
        terms = self._terms().to_argument()
        command = python_command("grader.worker.spawned", terms, str(os.getpid()))
        return self._popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            kill_tree(process.pid)
