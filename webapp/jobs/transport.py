"""Kombu's filesystem transport, made safe for several consumers.

Its own writes a message in place, and takes one by copying it to the temporary folder, so a
consumer can crash on an empty file or on one that another has just taken.
"""

from contextlib import suppress
from pathlib import Path
from queue import Empty
from time import time_ns
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

from webapp import store


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:  # type: ignore[override]
        name = f"{time_ns()}_{uuid4().hex}.{queue}.msg"
        with store.writing(Path(self.data_folder_out, name)) as file:
            file.write(dumps(message).encode())

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for file in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # Whoever removes the file has the message. A power cut can leave one empty.
            with suppress(FileNotFoundError, ValueError):
                text = file.read_text()
                file.unlink()
                return loads(text)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
