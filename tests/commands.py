"""Runs commands as a user would."""

import os
import subprocess
import sys


def run(*command, **options):
    return subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", **options)


def run_pytest(*arguments, **options):
    return run(
        sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments, **options
    )


def output_of(done, status=0):
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def environment_without(*names):
    return {name: value for name, value in os.environ.items() if name not in names}


def scripts_of(venv):
    return venv / ("Scripts" if os.name == "nt" else "bin")
