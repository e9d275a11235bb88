"""`dislocate serve`."""

import signal
import socket
from contextlib import suppress

import uvicorn

from app.main import create_app
from app.service import Service
from app.settings import ServerSettings
from dislocate.errors import DislocateError
from worker.logs import configure_logging


def serve(host: str = "127.0.0.1", port: int = 8000) -> None:
    """Serve until interrupted. Port 0 takes a free one."""
    settings = ServerSettings()
    configure_logging(settings)
    with _listen(host, port) as listener:
        app = create_app(settings)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.trusted_proxies,
            # Longer than proxies and clients keep a connection, so that they close it first.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=10,
        )
        name = f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}{settings.root_path}/"
        # uvicorn raises the signal again once it has shut down; either then ends with status 0.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _Server(config, app.state.service, address).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0]
        raise DislocateError(
            "cannot_listen",
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.",
        ) from None
    # Connections inherit it. asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service, address: str) -> None:
        super().__init__(config)
        self._service = service
        self._address = address

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            print(f"dislocate is running at {self._address}", flush=True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.waiting.close()
        await super().shutdown(sockets)
        if self.force_exit:
            # A second Ctrl-C skips the lifespan's end, and Python would wait for running chunks.
            await self.lifespan.shutdown()
