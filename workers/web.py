"""The production web server."""

import socket
from collections.abc import Callable

from django.core.wsgi import get_wsgi_application
from gunicorn.app.base import BaseApplication

from glint.parallel import cores


class WebServer(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.listener.fileno()}",
            "workers": min(cores(), 4),
            "worker_class": "gthread",
            "threads": 8,
            "keepalive": 30,
            "graceful_timeout": 3,
            "loglevel": "warning",
            "preload_app": True,
            "control_socket_disable": True,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Callable:
        return get_wsgi_application()
