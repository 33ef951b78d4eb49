"""Names a run by all that decides what it does, so that the next Python can recognise it."""

import marshal
from types import CodeType

import msgspec

from grader.hashing import digest
from grader.worker.protocol import Request


def key_of(*parts: object) -> str:
    return digest(msgspec.msgpack.encode(parts, order="deterministic"), 64)


def key_of_request(request: Request) -> str:
    """The same in every Python, unlike marshal's output, which depends on what is shared."""
    recipes = [
        (
            msgspec.structs.replace(recipe, steps={}),
            [
                (path, step.id, _described(marshal.loads(step.code)))
                for path, steps in recipe.steps.items()
                for step in steps
            ],
        )
        for recipe in (request.answer, *request.stand_ins)
    ]
    return key_of(recipes, request.probes)


def _described(code: object) -> object:
    if not isinstance(code, CodeType):
        return f"{code:x}" if type(code) is int else ascii(code)
    names = code.co_names, code.co_varnames, code.co_freevars
    constants = [_described(each) for each in code.co_consts]
    return code.co_code, names, constants, code.co_firstlineno, code.co_linetable
