"""A paid run that its store cannot take waits in the temporary folder, which is often another disk."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from xolo.store.runs import Store


def shelter_for(store: Store) -> Store:
    return Store(Path(tempfile.mkdtemp(prefix=_prefix(store))))


def bring_home(store: Store) -> None:
    """Move this store's rescued runs into it."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_prefix(store)}*"):
        # Anyone can write to the temporary folder.
        if not store.folder.exists() or folder.stat().st_uid != store.folder.stat().st_uid:
            continue
        shelter = Store(folder)
        for run in shelter.runs():
            if not store.folder_of(run).exists():
                store.save(run, shelter.evidence(run), shelter.key(run))
                shutil.rmtree(folder, ignore_errors=True)


def _prefix(store: Store) -> str:
    return f"xolo-rescued-{hashlib.sha256(os.fsencode(store.folder.resolve())).hexdigest()[:12]}-"
