"""Taking the port, before anything else is touched."""

import errno
import ipaddress
import socket
import ssl
from pathlib import Path

import psutil

from dropfour_protocol import DropfourError
from dropfour_protocol.messages import DEFAULT_HOST

BACKLOG = 4096
_FIRST_OPEN_PORT = 1024


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        raise DropfourError(_why_not(host, port, error)) from error
    # Accepted sockets inherit this. Without it, a turn could wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _why_not(host: str, port: int, error: Exception) -> str:
    """A bare `dropfour` shows these too, and it has --port but no --host."""
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            near = DEFAULT_HOST if host in ("", "0.0.0.0", "::") else host
            address = f"'[{near}]:{port}'" if ":" in near else f"{near}:{port}"
            return (
                f"port {port} is in use by another program; choose another with --port, "
                f"or if that is an arena, join it with `dropfour play --server {address}`"
            )
        case errno.EACCES if 0 < port < _FIRST_OPEN_PORT:
            return f"port {port} needs root; choose one from {_FIRST_OPEN_PORT} up with --port"
    cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
    flags = "--port" if host == DEFAULT_HOST else "--host and --port"
    return f"cannot listen on {host}:{port} ({cause}); check {flags}"


def reachable_host(host: str) -> str:
    """The address to give to other people, for a server that listens on `host`."""
    if host not in ("", "0.0.0.0", "::"):
        return host
    states = psutil.net_if_stats()
    addresses = [
        ipaddress.ip_address(entry.address)
        for interface, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and interface in states and states[interface].isup
    ]
    usable = [str(one) for one in addresses if not (one.is_loopback or one.is_link_local)]
    # On a bridge to its own containers or virtual machines, this machine is the first address.
    return min(usable, key=lambda address: address.endswith(".1"), default=DEFAULT_HOST)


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
