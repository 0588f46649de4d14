"""The zip that an Excel workbook or a Word document is."""

import io
import zipfile

from generator.errors import InputError

MAX_UNPACKED = 50_000_000
_ENCRYPTED = b"\xd0\xcf\x11\xe0"


def package_of(data: bytes) -> zipfile.ZipFile:
    if data.startswith(_ENCRYPTED):
        raise InputError("it is protected by a password, or in an old Office format")
    package = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in package.infolist()) > MAX_UNPACKED:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED // 10**6} MB")
    return package
