"""Who the user is: default names, and a token for each name on each server."""

import getpass
import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from dropfour_bots.spec import Spec
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import Refused, is_loopback
from dropfour_protocol.files import home, read_text, replacing
from dropfour_protocol.messages import DEFAULT_URL
from dropfour_protocol.names import name_key, nearest_name
from dropfour_protocol.safety import printable

PRIVATE = 0o600
_OPERATOR_FILE = "operator-token"


def new_token() -> str:
    # Letters and digits only, so that a spreadsheet or a shell leaves it alone.
    return "t" + secrets.token_hex(16)


def secret_in(text: str) -> str:
    """The token or code in a sign-in or join link, or the text itself if it is no link."""
    return re.sub(r"^\S*#/(?:signin|join)/", "", text.strip())


def user_name() -> str:
    with suppress(KeyError, OSError):
        return nearest_name(getpass.getuser())
    return "player"


def default_bot_name(spec: Spec) -> str:
    return nearest_name(f"{user_name()[:12]}-{spec.label}")


def given_token() -> str:
    return secret_in(os.environ.get("DROPFOUR_TOKEN", ""))


def token_for(url: str, name: str) -> str:
    """DROPFOUR_TOKEN, or the saved token, or a new one that is saved before it is used."""
    return given_token() or _read_or_make(_token_path(url, name))


@contextmanager
def explaining_token_refusals(name: str, url: str = DEFAULT_URL) -> Iterator[None]:
    """Add the cure as a command line has it, which the server cannot know."""
    try:
        yield
    except Refused as refusal:
        said = printable(str(refusal))
        if refusal.code in ("bad_token", "registration_closed"):
            said += f" ({token_advice(name, url)})"
        if refusal.code == "not_let_in":
            said += " (give a token in DROPFOUR_TOKEN, or the link with --join)"
        raise DropfourError(said) from refusal


def token_advice(name: str, url: str) -> str:
    advice = f"you came as {name}; give a name with --name, and its token in DROPFOUR_TOKEN"
    if others := addresses_knowing(name, url):
        return (
            f"{advice}. If this is the server that was at {others[0]}, run "
            f"`dropfour token --server {url} --moved-from {others[0]}`"
        )
    return f"{advice}. `dropfour token --name NAME` prints it on the machine that has it"


def saved_token(url: str, name: str) -> str | None:
    return _read(_token_path(url, name))


def save_token(url: str, name: str, token: str) -> None:
    _write(_token_path(url, name), token)


def names_at(url: str) -> list[str]:
    """Those with a token saved for this server, in lower case."""
    start = len(nearest_name(_server_of(url))) + 1
    names = {path: path.name.rpartition("-")[0][start:] for path in _token_files()}
    return sorted(name for path, name in names.items() if path.name == _token_path(url, name).name)


def addresses_knowing(name: str, besides: str) -> list[str]:
    """Where else the name has a token, the latest first. A long or odd address may be missed."""
    found = []
    for path in _token_files():
        words = path.name.rpartition("-")[0].removesuffix(f"-{nearest_name(name_key(name))}")
        address = re.sub(r"_(\d+)(?=_|$)", r":\1", words, count=1).replace("_", "/")
        if _token_path(f"//{address}", name).name == path.name:
            found.append(address)
    # Without a scheme, an address that has no port would be given ours.
    return [a if ":" in a else f"ws://{a}" for a in found if a != _server_of(besides)]


def carry_token(name: str, old_url: str, url: str) -> None:
    """A token that this replaces is kept beside it, in case the server is another after all."""
    token, before = saved_token(old_url, name), saved_token(url, name)
    if before not in (None, token):
        path = _token_path(url, name)
        replaced = path.with_name(f"{path.name}.replaced")
        _write(replaced, "\n".join(filter(None, [_read(replaced), before])))
    save_token(url, name, token or "")


def saved_operator_token() -> str | None:
    return _read(home() / _OPERATOR_FILE)


def operator_token_for(url: str) -> str | None:
    """The saved token is for our own servers, so it never leaves this machine."""
    given = os.environ.get("DROPFOUR_OPERATOR_TOKEN", "").strip()
    return given or (saved_operator_token() if is_loopback(urlsplit(url).hostname or "") else None)


def require_operator_token(url: str) -> str:
    if (token := operator_token_for(url)) is None:
        raise DropfourError(f"set DROPFOUR_OPERATOR_TOKEN to the operator's token of {url}")
    return token


def operator_token() -> str:
    """The token for servers started from this data folder, made on first use."""
    given = os.environ.get("DROPFOUR_OPERATOR_TOKEN", "").strip()
    return given or _read_or_make(home() / _OPERATOR_FILE)


def _token_files() -> list[Path]:
    return sorted((home() / "tokens").glob("*"), key=lambda path: -path.stat().st_mtime)


def _server_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.netloc.replace('localhost:', '127.0.0.1:')}{parts.path}"


def _token_path(url: str, name: str) -> Path:
    server = _server_of(url)
    # The digest tells entries apart; the words before it are for whoever looks in the folder.
    digest = hashlib.sha256(f"{server}\n{name_key(name)}".encode()).hexdigest()[:16]
    return home() / "tokens" / f"{nearest_name(server)}-{nearest_name(name_key(name))}-{digest}"


def _read(path: Path) -> str | None:
    return (read_text(path, limit_mb=1).strip() or None) if path.exists() else None


def _write(path: Path, token: str) -> None:
    with replacing(path, private=True) as file:
        file.write(f"{token}\n".encode())


def _read_or_make(path: Path) -> str:
    token = _read(path)
    if token is None:
        _write(path, token := new_token())
    return token
