"""Unpacks the npm archives of this library and its dependencies into the user's cache, once, and prints the folder."""

import contextlib
import hashlib
import json
import os
import shutil
import sys
import tarfile
import tempfile
import time
from pathlib import Path

LIBRARY = "cdk-kube-stacks"
UNUSED_SECONDS = 30 * 24 * 3600


def installed_archives() -> dict[str, Path]:
    """By npm name without its scope. They are found by path, as importing their packages would start jsii."""
    archives: dict[str, Path] = {}
    for folder in [Path(__file__).parent.parent, *map(Path, sys.path)]:
        for package in ["cdk_kube_stacks", "constructs", "aws_cdk", "aws_cdk/*"]:
            for archive in folder.glob(f"{package}/_jsii/*.jsii.tgz"):
                archives.setdefault(archive.name.partition("@")[0], archive)
    return archives


def unpack(name: str, archives: dict[str, Path], folder: Path) -> None:
    target = folder / "node_modules" / name
    if target.exists():
        return
    archive = archives.get(name.rpartition("/")[2])
    if archive is None:
        sys.exit(f"The Python package of {name} is missing; install {LIBRARY} again, with its dependencies")
    with tarfile.open(archive, "r|gz") as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        # Only jsii reads those files, and they are large.
        tar.extractall(folder, (member for member in tar if not member.name.startswith("package/.jsii")))
    target.parent.mkdir(parents=True, exist_ok=True)
    (folder / "package").rename(target)
    manifest = json.loads((target / "package.json").read_bytes())
    for dependency in [*manifest.get("dependencies", {}), *manifest.get("peerDependencies", {})]:
        if not (target / "node_modules" / dependency).exists():
            unpack(dependency, archives, folder)


def unpack_inside(parent: Path | None, archives: dict[str, Path]) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="kube-stacks-", dir=parent))
    try:
        unpack(LIBRARY, archives, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder


def cached(archives: dict[str, Path]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "kube-stacks" / "python"
    # The names hold the versions, but two builds of this library may share one.
    names = " ".join(sorted(archive.name for archive in archives.values()))
    folder = cache / hashlib.sha256(names.encode() + archives[LIBRARY].read_bytes()).hexdigest()[:16]
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        remove_unused(cache)
        # It appears whole or not at all, and another run may get there first.
        staged = unpack_inside(cache, archives)
        try:
            staged.rename(folder)
        except OSError:
            shutil.rmtree(staged)
    with contextlib.suppress(OSError):
        os.utime(folder)
    # Fails for a folder that this user cannot read.
    (folder / "node_modules").stat()
    return folder


def remove_unused(cache: Path) -> None:
    for folder in cache.iterdir():
        with contextlib.suppress(OSError):
            if folder.stat().st_mtime < time.time() - UNUSED_SECONDS:
                # Renamed first, so that what an interruption leaves is never taken for a whole one.
                shutil.rmtree(folder.rename(folder.with_suffix(".unused")))


def main() -> None:
    archives = installed_archives()
    try:
        folder, temporary = cached(archives), False
    except (OSError, RuntimeError):
        # The cache is read-only, or the user has no home.
        folder, temporary = unpack_inside(None, archives), True
    print(json.dumps({"folder": str(folder), "temporary": temporary}))


if __name__ == "__main__":
    main()
