"""Which web pages are this server's own, and which others may connect."""

import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class Origins:
    """Anyone can point a domain of theirs at this server, so `Host` alone proves nothing."""

    def __init__(
        self, listed: Collection[str], *, host: str, public_url: str | None, has_certificate: bool
    ) -> None:
        self._listed = {origin.rstrip("/").lower() for origin in listed}
        if public_url is not None:
            scheme, netloc, *_ = urlsplit(public_url.lower())
            self._listed.add(f"{scheme}://{netloc.removesuffix(_DEFAULT_PORTS[scheme])}")
        machine = socket.gethostname().lower()
        self._own_names = {"localhost", host.lower(), machine, f"{machine.partition('.')[0]}.local"}
        self._has_certificate = has_certificate

    def allows(self, origin: str, host_header: str) -> bool:
        if origin.lower() in self._listed:
            return True
        with suppress(ValueError):
            parts = urlsplit(origin)
            if parts.netloc == host_header:
                # A browser has checked our certificate against the name, unless it came by http.
                is_certified = self._has_certificate and parts.scheme == "https"
                return is_certified or self._is_own(parts.hostname or "")
        return False

    def would_allow_page(self, host_header: str) -> bool:
        """Whether a page that was fetched by this name could connect."""
        return any(
            self.allows(f"{scheme}://{host_header}", host_header) for scheme in _DEFAULT_PORTS
        )

    def _is_own(self, name: str) -> bool:
        with suppress(ValueError):
            return ipaddress.ip_address(name) is not None
        return name in self._own_names
