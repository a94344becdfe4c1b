"""An invitation's link, which a browser opens and the lobby takes as a paste."""

import re


def invitation_link(server_url: str, code: str) -> str:
    return f"{server_url.replace('ws', 'http', 1)}/#/invite/{code}"


def invitation_code(text: str) -> str | None:
    found = re.search(r"#/invite/(\w{1,64})", text)
    return found[1] if found else None
