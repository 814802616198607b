"""The scratch folder. Its contents are untrusted, and may be nested too deep for `shutil.rmtree` and `os.walk`."""

import os
import uuid
from contextlib import suppress

_ENTRY_BYTES = 4096  # so that empty files count too


def exceeds(folder: str, limit: int) -> bool:
    used, pending = 0, [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    used += max(entry.stat(follow_symlinks=False).st_size, _ENTRY_BYTES)
                    if used > limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # what cannot be measured could hide any amount
            return True
    return False


def empty(folder: str) -> None:
    """Delete the contents, lifting each nested folder to the top so that no path grows long."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                os.rename(inner.path, os.path.join(folder, uuid.uuid4().hex))
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    with suppress(OSError):
        empty(folder)
        os.rmdir(folder)
