"""Taking the port, before anything else is touched."""

import errno
import resource
import socket
import ssl
from contextlib import suppress
from pathlib import Path

from dropfour_protocol import DropfourError
from dropfour_server import limits

BACKLOG = 4096


def listen(host: str, port: int) -> socket.socket:
    _allow_many_sockets()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise DropfourError(
                f"port {port} is in use; if an arena is running there, join it with "
                "`dropfour play`, or else choose another with --port"
            ) from error
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise DropfourError(
            f"cannot listen on {host}:{port} ({cause}); check --host and --port"
        ) from error
    # Accepted sockets inherit this. Without it, a turn could wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise DropfourError(
            f"cannot use the certificate {certificate} ({error.strerror}); "
            "give a PEM certificate, and its unencrypted key with --tls-key"
        ) from error
    return context


def _allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * limits.CONNECTIONS
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
