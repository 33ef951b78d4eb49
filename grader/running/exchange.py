"""Carries a conversation over the pipes to a worker's process."""

from typing import IO

from grader.running.conversation import Conversation
from grader.running.shortfalls import shortfall_behind
from grader.running.watchdog import WasmWatchdog, Watchdog
from grader.worker import protocol
from grader.worker.protocol import Asking, Lacking, Met, Usage


def exchange(
    conversation: Conversation, requests: IO[bytes], replies: IO[bytes], watchdog: Watchdog
) -> None:
    run = conversation.run
    try:
        protocol.send(requests, conversation.request)
        while not conversation.is_over:
            match protocol.REPLIES.decode(protocol.receive(replies)):
                case Usage() as usage if isinstance(watchdog, WasmWatchdog):
                    watchdog.add(usage)
                case Lacking(what) if isinstance(watchdog, WasmWatchdog):
                    run.lacking = run.lacking or what[:100]
                case Met(error) if isinstance(watchdog, WasmWatchdog):
                    run.lacking = run.lacking or shortfall_behind(error[:200])
                case Asking() as asking:
                    with watchdog.answering():
                        told = conversation.take(asking)
                    if told:
                        protocol.send(requests, told)
                case reply:
                    conversation.take(reply)
    except (EOFError, OSError):
        pass  # the worker is gone, and its exit status says why
    except (ValueError, RecursionError):
        run.garbled = True
