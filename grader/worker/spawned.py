"""The worker where there is no fork. It talks over its standard input and output."""

import os

from grader.processes import exit_with
from grader.worker.serving import Server
from grader.worker.warmup import warm_up


def main(judge: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    exit_with(int(judge))
    warm_up()
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    Server().serve(requests, replies)
