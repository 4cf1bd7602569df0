"""A bounded store of results, shared by the threads of a process."""

from threading import Lock


class Memory:
    """Keeps at least the `size` entries that were used last, and at most twice as many."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, Lock()
        self._recent: dict[bytes, bytes] = {}
        self._older: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._recent) + len(self._older)

    def recall(self, key: bytes) -> bytes | None:
        entry = self._recent.get(key)
        if entry is None and (entry := self._older.get(key)) is not None:
            self.keep(key, entry)
        return entry

    def keep(self, key: bytes, entry: bytes) -> None:
        with self._lock:
            if len(self._recent) >= self._size:
                self._older, self._recent = self._recent, {}
            self._recent[key] = entry

    def clear(self) -> None:
        with self._lock:
            self._older, self._recent = {}, {}
