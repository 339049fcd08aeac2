"""Reading files as a commit has them, with a fixed number of git processes and no change to the checkout."""

import os
import posixpath
import re
import subprocess
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, WebbenchError
from . import limits
from .environment import variables
from .files import relative_path

# A hook gets these for the top of its worktree. In any other folder they would make git take that folder for the top.
_SET_FOR_HOOKS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_LINK_MODE = b"120000"
_MOST_LINKS = 8  # in a chain; a longer one is taken for a circle
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:([0-9a-f]{64})\s")


class _TreeEntry(NamedTuple):
    blob: bytes
    is_link: bool


def _environment() -> dict[str, str]:
    """Return the variables under which git finds the repository from its working folder."""
    return {name: value for name, value in variables().items() if name not in _SET_FOR_HOOKS}


def _git(folder: Path, *arguments: str) -> bytes:
    """Run git in a folder, and return what it prints, without the last line end."""
    try:
        process = subprocess.run(
            ["git", *arguments], cwd=folder, env=_environment(), stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise WebbenchError(f"git cannot be run: {error.strerror}") from None
    if process.returncode:
        message = process.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        raise WebbenchError(f"git says: {message}")
    return process.stdout.removesuffix(b"\n")


def current_commit(folder: Path) -> str | None:
    """Return the hash of HEAD, or None without git, outside a repository, and before its first commit."""
    try:
        return _git(folder, "rev-parse", "--verify", "HEAD").decode()
    except WebbenchError:
        return None


def current_branch(folder: Path) -> str | None:
    """Return the name of the branch, or None without git, outside a repository, and on a detached HEAD."""
    try:
        return os.fsdecode(_git(folder, "symbolic-ref", "--short", "HEAD"))
    except WebbenchError:
        return None


def checkout_files(folder: Path) -> list[str]:
    """Return all the checkout's files that are not ignored, as paths from `folder`; none outside a repository."""
    try:
        listing = _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard", ":/")
    except WebbenchError:
        return []
    return [os.fsdecode(name) for name in listing.split(b"\0") if name]


class Revision:
    """One commit of the repository that `folder` is in. Files are named by their paths in the checkout."""

    def __init__(self, folder: Path, name: str) -> None:
        if not name or name.startswith("-"):
            raise WebbenchError("write git: and a branch, a tag or a commit, as in git:main")
        self._top = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel"))).resolve()
        self.commit = self._commit_of(name)
        self._reader: subprocess.Popen[bytes] | None = None

    def _commit_of(self, name: str) -> str:
        """Return the full id of the commit that a branch, tag or other revision names."""
        try:
            return _git(self._top, "rev-parse", "--verify", f"{name}^{{commit}}").decode()
        except WebbenchError:
            message = f"the repository has no commit {name!r}"
        if _git(self._top, "rev-parse", "--is-shallow-repository") == b"true":
            message += "; it is a shallow clone, so fetch that commit first, or all with `git fetch --unshallow`"
        raise WebbenchError(message)

    @cached_property
    def _folders(self) -> dict[str, dict[str, _TreeEntry]]:
        """The files of each folder, by their names."""
        folders: dict[str, dict[str, _TreeEntry]] = {}
        for line in _git(self._top, "ls-tree", "-r", "-z", self.commit).split(b"\0")[:-1]:
            details, _, path = line.partition(b"\t")
            mode, kind, blob = details.split()
            if kind == b"blob":
                folder, name = posixpath.split(os.fsdecode(path))
                folders.setdefault(folder, {})[name] = _TreeEntry(blob, mode == _LINK_MODE)
        return folders

    def _git_path(self, folder: Path) -> str:
        """Return a folder's path as git spells it.

        One outside the repository starts with `..` or a drive, and so has no files.
        """
        relative = Path(relative_path(folder.resolve(), self._top))
        return "/".join(relative.parts)

    def names_in(self, folder: Path) -> list[str]:
        """Return the names of the files that the commit has directly in this folder."""
        return list(self._folders.get(self._git_path(folder), ()))

    def read(self, path: Path) -> bytes:
        """Return the content of a file that `names_in` has listed. Links are followed within the commit."""
        folder, name = self._git_path(path.parent), path.name
        for _ in range(_MOST_LINKS):
            entry = self._folders.get(folder, {}).get(name)
            if not entry:
                break
            data = self._read_blob(entry.blob, path)
            if not entry.is_link:
                return self._resolve_lfs_pointer(data, path)
            target = posixpath.normpath(posixpath.join(folder, os.fsdecode(data)))
            folder, name = posixpath.split(target)
        raise InputError(path, "is a link to a file that the commit does not have")

    def _read_blob(self, blob: bytes, path: Path) -> bytes:
        """Return the content of the blob with this id, from one shared git process. `path` is for errors."""
        if not self._reader:
            command = ["git", "cat-file", "--batch"]
            self._reader = subprocess.Popen(
                command, cwd=self._top, env=_environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        assert self._reader.stdin
        assert self._reader.stdout
        self._reader.stdin.write(blob + b"\n")
        self._reader.stdin.flush()
        header = self._reader.stdout.readline().split()
        if header[1:2] != [b"blob"]:
            self.close()  # git may have given up
            raise InputError(path, "its content is not in this clone")
        size = int(header[2])
        if size > limits.FILE_BYTES:
            self.close()
            raise InputError(path, f"is larger than the limit of {limits.FILE_BYTES >> 20} MiB")
        return self._reader.stdout.read(size + 1)[:size]  # a line end follows it

    def _resolve_lfs_pointer(self, data: bytes, path: Path) -> bytes:
        """Return the data or, if it is a Git LFS pointer, the content from the local store. Nothing is downloaded."""
        pointer = _LFS_POINTER.match(data)
        if not pointer:
            return data
        oid = pointer[1].decode()
        try:
            return (self._lfs_store / oid[:2] / oid[2:4] / oid).read_bytes()
        except OSError:
            advice = f"fetch its content with `git lfs fetch origin {self.commit}`"
            raise InputError(path, f"is a Git LFS pointer; {advice}") from None

    @cached_property
    def _lfs_store(self) -> Path:
        common = os.fsdecode(_git(self._top, "rev-parse", "--git-common-dir"))
        storage = os.fsdecode(_git(self._top, "config", "--default=lfs", "--get", "lfs.storage"))
        return self._top / common / storage / "objects"

    def close(self) -> None:
        """End the process that reads files. The next read starts another."""
        if self._reader:
            with self._reader:
                self._reader.kill()
            self._reader = None
