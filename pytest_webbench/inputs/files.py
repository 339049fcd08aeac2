"""Reading and writing users' files, with errors that name the file."""

import gzip
import hashlib
import os
import re
import tempfile
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError, place
from . import limits
from .git_leftovers import refuse_pointer, refuse_pointer_in

_UNSAFE = re.compile(r"[^\w.-]|^\.|\.$")
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_SMALL_FILE_BYTES = 2**16  # read first, since a read sets aside as much memory as it asks for
_STEM_BYTES = 100  # a longer name is cut, and told from others by its digest
_DIGEST_CHARS = 10  # they are part of stored files' names, so another length would orphan those


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unzipped if its name ends in .gz. Refuse a Git pointer, or a file past the limit."""
    try:
        data = _read_gzipped(path) if is_gzipped(path) else _read_plain(path)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(path, f"cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(path, f"is larger than the limit of {limits.FILE_BYTES >> 20} MiB")
    return data


def _read_gzipped(path: Path) -> bytes:
    if path.is_file():  # a pipe can be read only once
        refuse_pointer(path)
    with gzip.open(path, "rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def _read_plain(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(_SMALL_FILE_BYTES)
        if _SMALL_FILE_BYTES == len(data) <= limits.FILE_BYTES:
            data += file.read(limits.FILE_BYTES + 1 - len(data))
    refuse_pointer_in(path, data)
    return data


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, with LF line ends."""
    return decode_text(path, read_bytes(path))


def decode_text(path: Path, data: bytes) -> str:
    """Decode as `read_text` does, from bytes that were already read from `path`."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, "is not UTF-8; save it as UTF-8", line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_file(path: Path, data: bytes | Iterable[bytes], *, replace_link: bool = False) -> None:
    """Write all of the file or none of it.

    A pipe or a device is written to, not replaced. So is the target of a link, unless `replace_link` is set.
    """
    chunks = [data] if isinstance(data, bytes) else data
    try:
        if path.exists() and not path.is_file():
            _write(path, chunks)
        elif replace_link:
            _replace(path, chunks)
        else:
            _replace(path.resolve(), chunks)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from None


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a temporary file beside `path`, and rename it once it is whole."""
    temporary = path.with_name(f".webbench-{os.urandom(8).hex()}.tmp")  # threads and machines may share a process id
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _write(temporary, chunks)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make a new folder with all of these files, or make nothing."""
    existing_parent = next(parent for parent in folder.parents if parent.exists())
    try:
        with tempfile.TemporaryDirectory(prefix=".webbench-", dir=existing_parent) as scratch:
            temporary = Path(scratch, folder.name)  # the scratch folder itself is closed to other users
            temporary.mkdir()
            for name, data in files.items():
                (temporary / name).write_bytes(data)
            folder.parent.mkdir(parents=True, exist_ok=True)
            temporary.rename(folder)
    except OSError as error:
        raise InputError(folder, f"cannot be written: {error.strerror}") from None


def set_aside(path: Path) -> str:
    """Rename a file to a `.bak` beside it, never over an earlier one, and return a message that says so."""
    backup = path.with_name(f"{path.name}.bak")
    number = 1
    while os.path.lexists(backup):
        number += 1
        backup = path.with_name(f"{path.name}.{number}.bak")
    try:
        path.rename(backup)
    except OSError as error:
        raise InputError(path, f"cannot be set aside: {error.strerror}") from None
    return f"{place(path)} is set aside as {backup.name}"


def inside(root: Path, relative: str) -> Path | None:
    """Return `root / relative`, or None if that leads out of `root`."""
    path = Path(os.path.normpath(root / relative))
    if "\0" in relative or not path.is_relative_to(os.path.normpath(root)):
        return None
    return path


def relative_path(path: Path, start: Path) -> str:
    """Return the way from `start` to `path`, or `path` itself if there is none, as between two drives of Windows."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return str(path)


def file_name(name: str, *, is_ambiguous: bool = False) -> str:
    """Return a file stem for `name` that is safe on every file system.

    A stem that had to change, or that `is_ambiguous`, ends in a digest of the name.
    """
    safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", name))
    safe = safe.encode()[:_STEM_BYTES].decode(errors="ignore")
    if name and safe == name and not _WINDOWS_DEVICES.match(name.lower()) and not is_ambiguous:
        return name
    return f"{safe}~{digest(name)}"


def distinct_file_names(names: list[str]) -> dict[str, str]:
    """Return a stem for each name, distinct even where case is ignored or an extractor's name follows a dot."""
    uses = Counter(name.casefold() for name in names)

    def is_ambiguous(name: str) -> bool:
        folded = name.casefold()
        differs_only_in_case = uses[folded] > 1 and name != folded
        extends_another = folded.rpartition(".")[0] in uses
        return differs_only_in_case or extends_another

    return {name: file_name(name, is_ambiguous=is_ambiguous(name)) for name in names}


def digest(text: str) -> str:
    """Return a short hash that is the same on every machine and in every run."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:_DIGEST_CHARS]
