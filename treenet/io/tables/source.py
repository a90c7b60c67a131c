"""A file as lines of text, whatever its compression, encoding and line ends."""

from __future__ import annotations

import gzip
import io
import json
import os
import re
import shlex
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import TypeAlias

from treenet.errors import TreenetError, require, warn
from treenet.io.atomic import expand

FilePath: TypeAlias = str | os.PathLike[str]
Lines: TypeAlias = Iterator[tuple[int, str]]  # each with its number

MAX_BYTES = 1_000_000_000  # after decompression

NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet or a zip archive: save the table as CSV, or unzip it",
    b"\xd0\xcf\x11\xe0": "an Excel workbook: save the table as CSV",
    b"%PDF-": "a PDF document, not a table",
    b"{\\rtf": "rich text: save it as plain text",
}


def option(name: str, value: object) -> str:
    """An argument that settles a doubt, as it is typed in Python and on the command line."""
    flag = f"--{name} {shlex.quote(str(value))}"
    flag = {"True": f"--{name}", "False": f"--no-{name}"}.get(repr(value), flag)
    return f"{name}={value!r} ({flag})"


def read_bytes(path: FilePath) -> bytes:
    """The content of a file, decompressed if it is gzipped."""
    require(isinstance(path, str | os.PathLike), f"expected a file's path, not {path!r:.60}")
    require("://" not in str(path), f"{path} is a web address: download the file first")
    try:
        with open(expand(path), "rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            content = io.BytesIO()
            while content.tell() <= MAX_BYTES and (block := stream.read(1 << 20)):
                content.write(block)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise TreenetError(f"{path}: the gzip file is damaged or cut short") from None
    except (OSError, ValueError) as error:
        raise TreenetError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    require(content.tell() <= MAX_BYTES, f"{path} is over the limit of {MAX_BYTES:,} bytes")
    return content.getvalue()


class Source:
    """A text file. Each loop over it gives its lines from the first, ending in a plain newline."""

    def __init__(self, path: FilePath, encoding: str | None = None) -> None:
        self.path, raw = str(path), read_bytes(path)
        for start, what in NOT_TEXT.items():
            require(not raw.startswith(start), f"{path} is {what}")
        raw = self._decode(raw, encoding).encode(errors="replace")
        self.raw = raw.replace(BOM_UTF8, b"").replace(b"\0", b"").rstrip(b"\x1a\r\n") + b"\n"
        binary = any(bytes([byte]) in self.raw for byte in range(1, 7))
        require(not binary, f"{path} is not a text file; treenet reads CSV, ARFF and C4.5 files")
        require(re.search(rb"\S", self.raw), f"{path} is empty")

    def __iter__(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.raw), "utf-8")

    def error(self, line: int, problem: str) -> TreenetError:
        return TreenetError(f"{self.path}, line {line}: {problem}")

    def _decode(self, raw: bytes, encoding: str | None) -> str:
        try:
            return raw.decode(encoding or json.detect_encoding(raw))
        except UnicodeDecodeError as error:
            line = len((error.object[: error.start] + b".").splitlines())
            problem = self.error(line, f"this is not {encoding or error.encoding.upper()} text")
            advice = f"name its encoding, as in {option('encoding', 'cp1251')}"
            unnamed = not encoding and json.detect_encoding(raw) == "utf-8"
        except (LookupError, TypeError, ValueError):
            raise TreenetError(f"cannot read {self.path} with encoding {encoding!r}") from None
        require(unnamed, f"{problem}. Save the file as UTF-8, or {advice}")
        text = self._decode(raw, "cp1252")
        warn(f"{problem}, so it is read as Windows-1252. If its letters look wrong, {advice}")
        return text
