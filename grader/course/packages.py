"""What is installed for the packages that a course lets its answers import."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata

from grader.errors import UsageError
from grader.worker.imports import PROVIDED

_SGDKIT = "sgdkit"


@dataclass(frozen=True)
class Installed:
    """Some packages, with all that they depend on."""

    names: tuple[str, ...] = ()  # as they are imported
    paths: tuple[str, ...] = ()  # their files and folders, with the compiled libraries beside them


def requirements_for(imports: Iterable[str]) -> list[str]:
    """What pip must install, such as `scikit-learn>=1.5` for `sklearn`.

    The bound is the release that is installed here, with which the course was proven.
    """
    found = (each.metadata for each in _distributions(imports))
    return sorted({f"{it['Name']}>={'.'.join(it['Version'].split('.')[:2])}" for it in found})


def installed_for(imports: Iterable[str]) -> Installed:
    waiting, paths = _distributions(imports), dict[str, str]()
    seen = {each.name for each in waiting}
    while waiting:
        distribution = waiting.pop()
        for file in distribution.files or ():
            top = file.parts[0]
            is_code = file.suffix in (".py", ".so", ".pyd") and top.partition(".")[0].isidentifier()
            if is_code or top.endswith(".libs"):
                paths[top] = str(distribution.locate_file(top))
        needed = [each for each in _dependencies(distribution) if each.name not in {*seen, _SGDKIT}]
        seen.update(each.name for each in needed)
        waiting += needed
    names = {top.partition(".")[0] for top in paths if not top.endswith(".libs")}
    return Installed(tuple(sorted(names - PROVIDED)), tuple(sorted(paths.values())))


def _distributions(imports: Iterable[str]) -> list[metadata.Distribution]:
    wanted = [name for name in imports if name not in PROVIDED]
    known = metadata.packages_distributions() if wanted else {}  # slow, so only if needed
    for name in wanted:
        if name not in known:
            raise UsageError(
                f"This course's `imports` has {name!r}, but no installed package has that name. "
                "Install it with pip. The name is the one after `import`: sklearn for scikit-learn."
            )
        if _SGDKIT in known[name]:
            raise UsageError(f"`imports` may not have {name!r}, which is a part of {_SGDKIT}.")
    return [metadata.distribution(each) for name in wanted for each in known[name]]


def _dependencies(distribution: metadata.Distribution) -> list[metadata.Distribution]:
    from packaging.requirements import Requirement

    needs = map(Requirement, distribution.requires or ())
    names = (it.name for it in needs if not it.marker or it.marker.evaluate({"extra": ""}))
    return [each for name in names for each in list(metadata.distributions(name=name))[:1]]
