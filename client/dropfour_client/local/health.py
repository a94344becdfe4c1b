"""The container's health check: exits with 0 if the server beside it says that it is well."""

import os
import ssl
import sys
from http.client import HTTPConnection, HTTPSConnection


def is_healthy() -> bool:
    port = int(os.environ["DROPFOUR_PORT"])
    connection = HTTPConnection("127.0.0.1", port, timeout=4)
    if os.environ.get("DROPFOUR_TLS_CERT"):
        # The certificate names the public host, and nothing secret is sent.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        connection = HTTPSConnection("127.0.0.1", port, timeout=4, context=tls)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(not is_healthy())
