"""A limit on what a PDF's streams unpack to, since PDFium holds each one whole."""

import mmap
import os
import re
import zlib
from contextlib import suppress

from repro.errors import InputError

MAX_STREAM = 100  # megabytes

_STEP = 1 << 14  # packed bytes, which unpack to a thousand times as many at most
_STREAM = re.compile(rb"stream(?<!endstream)\r?\n?")
_IMAGE = re.compile(rb"/Subtype\s*/(?:Image|\w+#2F)|/EmbeddedFile")  # these are never unpacked


def _is_too_large(file: mmap.mmap, start: int) -> tuple[bool, int]:
    """For the deflated stream that starts here, if one does. Also gives how far it was read."""
    unpacker, size, end = zlib.decompressobj(), 0, start
    with suppress(zlib.error):
        while end < len(file) and not unpacker.eof and size <= MAX_STREAM << 20:
            size += len(unpacker.decompress(file[end : end + _STEP]))
            end += _STEP
    return size > MAX_STREAM << 20, max(start, end - _STEP)


def check_streams(path: str) -> None:
    with open(path, "rb") as opened:
        if not os.fstat(opened.fileno()).st_size:
            return
        with mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as file:
            position = 0
            while stream := _STREAM.search(file, position):
                position = stream.end()
                dictionary = file[max(position - 1000, 0) : position].rpartition(b" obj")[2]
                if not _IMAGE.search(dictionary):
                    is_too_large, position = _is_too_large(file, position)
                    if is_too_large:
                        raise InputError(
                            f"{path}: too large, since a part unpacks to over {MAX_STREAM} MB"
                        )
