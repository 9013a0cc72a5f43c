"""Starts ministack with every module of the `extension` folder, prints its endpoint, and ends when stdin closes."""

import asyncio
import importlib
import logging
import os
import pkgutil
import socket
import sys
import threading


def configure(port):
    """ministack reads these while it is imported."""
    os.environ.update(
        GATEWAY_PORT=str(port),
        MINISTACK_HOST="127.0.0.1",
        LAMBDA_EXECUTOR="local",
        LOG_LEVEL=os.environ.get("EMULATOR_LOG_LEVEL", "CRITICAL").upper(),
    )


def load_extension():
    import extension

    for module in pkgutil.walk_packages(extension.__path__, "extension."):
        importlib.import_module(module.name)


def exit_with_parent():
    sys.stdin.read()
    os._exit(0)


async def serve(listener):
    from hypercorn.asyncio import serve
    from hypercorn.config import Config

    from kit.gateway import application

    config = Config()
    config.bind = [f"fd://{listener.fileno()}"]
    config.loglevel = "ERROR"
    # A client that reuses a connection while the server closes it sees a reset.
    config.keep_alive_timeout = 3600
    config.keep_alive_max_requests = sys.maxsize
    await serve(application, config)


def main():
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    configure(port)
    logging.basicConfig(level=os.environ["LOG_LEVEL"])
    load_extension()
    threading.Thread(target=exit_with_parent, daemon=True).start()
    print(f"http://127.0.0.1:{port}", flush=True)
    asyncio.run(serve(listener))


if __name__ == "__main__":
    main()
