"""Kombu's filesystem transport, with messages that appear whole.

Its own writes a message in place, so a consumer can take an empty file and crash on it.
"""

from pathlib import Path
from time import time_ns
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem
from kombu.utils.json import dumps

from webapp import store


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:  # type: ignore[override]
        name = f"{time_ns()}_{uuid4().hex}.{queue}.msg"
        with store.writing(Path(self.data_folder_out, name)) as file:
            file.write(dumps(message).encode())


class Transport(filesystem.Transport):
    Channel = Channel
