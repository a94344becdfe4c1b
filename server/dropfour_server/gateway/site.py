"""The browser client's files, read and compressed once."""

import base64
import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from html import escape
from io import BytesIO
from pathlib import Path
from string import Template

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
_IMPORT = re.compile(r'^import [^;"]*"(\.[^"]+)";', re.MULTILINE)
_POLICY = (
    "default-src 'none'; script-src 'self'{}; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


@dataclass(frozen=True)
class File:
    content_type: str
    body: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, suffix: str, body: bytes) -> "File":
        etag = f'W/"{hashlib.sha256(body).hexdigest()[:20]}"'
        return cls(_TYPES[suffix], body, gzip.compress(body, mtime=0), etag)


class Site:
    """`files` is by request path, so no request ever reaches the disk."""

    def __init__(self, folder: Path, join_url: str) -> None:
        self.files = {
            f"/{path.relative_to(folder).as_posix()}": File.of(path.suffix, path.read_bytes())
            for path in sorted(folder.rglob("*"))
            if path.suffix in _TYPES
        }
        # Named at the start, the modules load together and not each after its importer.
        modules = self._imported_by("/app.js")
        page = Template(self.files.pop("/index.html").body.decode()).substitute(
            join_url=escape(join_url),
            preloads="".join(f'<link rel="modulepreload" href=".{path}">' for path in modules),
        )
        self.files["/"] = File.of(".html", page.encode())
        inline = re.findall(r"<script>(.*?)</script>", page)
        self._policy = _POLICY.format("".join(map(_script_source, inline)))

    def _imported_by(self, first: str) -> list[str]:
        """It, and all that it needs to start. A screen that is loaded on demand is left out."""
        found = [first] if first in self.files else []
        for path in found:
            for relative in _IMPORT.findall(self.files[path].body.decode()):
                needed = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
                if needed not in found:
                    found.append(needed)
        return found

    def headers_for(self, file: File) -> dict[str, str]:
        headers = {
            "ETag": file.etag,
            "Cache-Control": "no-cache",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        if file.content_type in (_TYPES[".html"], _TYPES[".svg"]):  # What can open as a page.
            headers |= {"Content-Security-Policy": self._policy, "Referrer-Policy": "no-referrer"}
        return headers


def qr_code(text: str) -> File:
    import segno  # Most servers never draw one, and the import is slow.

    # Choosing the best of the eight masks would take most of the time, and games wait meanwhile.
    code = segno.make_qr(text, mask=2)
    code.save(image := BytesIO(), kind="svg", light="#fff", omitsize=True)
    return File.of(".svg", image.getvalue())


def _script_source(script: str) -> str:
    return f" 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
