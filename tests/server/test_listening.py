import errno
import socket

import pytest

from dropfour_protocol import DropfourError
from dropfour_server.listening import listen
from tests.support import dropfour


@pytest.mark.parametrize("command", [[], ["serve"]], ids=["bare", "serve"])
def test_a_port_in_use_is_named_in_the_command_that_joins_it(command):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = dropfour(*command, f"--port={port}")

    assert (done.returncode, done.stderr) == (
        1,
        f"Error: port {port} is in use by another program; choose another with --port, "
        f"or if that is an arena, join it with `dropfour play --server 127.0.0.1:{port}`\n",
    )


@pytest.mark.parametrize(
    ("host", "port", "code", "ending"),
    [
        ("127.0.0.1", 80, errno.EACCES, "port 80 needs root; choose one from 1024 up with --port"),
        ("127.0.0.1", 8080, errno.EACCES, "127.0.0.1:8080 (No); check --port"),
        ("192.0.2.1", 80, errno.EADDRNOTAVAIL, "192.0.2.1:80 (No); check --host and --port"),
        ("0.0.0.0", 80, errno.EADDRINUSE, "--server 127.0.0.1:80`"),
        ("::1", 80, errno.EADDRINUSE, "--server '[::1]:80'`"),
    ],
)
def test_each_refusal_of_the_system_gets_its_own_cure(monkeypatch, host, port, code, ending):
    def refuse(*arguments, **options):
        raise OSError(code, "No")

    monkeypatch.setattr(socket, "create_server", refuse)

    with pytest.raises(DropfourError) as error:
        listen(host, port)
    assert str(error.value).endswith(ending)
