"""Writing snapshots through syrupy."""

import os

from syrupy.data import Snapshot as Stored
from syrupy.data import SnapshotCollection
from syrupy.extensions.single_file import SingleFileSnapshotExtension

from ..extraction import Extraction
from ..judging.snapshots import Snapshot


def write_snapshot(snapshot: Snapshot, extraction: Extraction) -> None:
    """Only syrupy's atomic storage is used. Its discovery would delete the files beside ours as unknown snapshots."""
    files = snapshot.files_for(extraction)
    snapshot.folder.mkdir(parents=True, exist_ok=True)
    os.umask(mask := os.umask(0))
    for path, text in files.items():
        collection = SnapshotCollection(location=str(path))
        collection.add(Stored(name=path.stem, data=text.encode()))
        SingleFileSnapshotExtension.write_snapshot_collection(snapshot_collection=collection)
        path.chmod(0o666 & ~mask)  # syrupy leaves it readable by its owner alone
    for stale in set(snapshot.existing()) - set(files):
        stale.unlink()
