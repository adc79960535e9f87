"""Model fields that hold typed documents, byte for byte the same on SQLite and PostgreSQL."""

import json
from typing import Any, TypeVar

import msgspec
import zstandard
from django.db import models

from resolveai.kernel.documents import dumps

T = TypeVar("T")


class DocumentField(models.Field[T, T]):
    """A typed value kept as ASCII JSON text. A JSON column would refuse NUL and NaN, and round numbers."""

    empty_strings_allowed = False

    def __init__(self, kind: Any = Any, **options: Any) -> None:
        # Migrations never see `kind`, so they stay valid when a type moves or grows.
        self.kind = kind
        options.setdefault("editable", False)
        super().__init__(**options)

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | bytes | None:
        return None if value is None else self.encode(value)

    def from_db_value(self, stored: Any, *_: object) -> T | None:
        return None if stored is None else msgspec.convert(self.decode(stored), self.kind)

    def encode(self, value: T) -> str | bytes:
        return dumps(value)

    def decode(self, stored: Any) -> object:
        return json.loads(stored)


class CompressedDocumentField(DocumentField[T]):
    """A `DocumentField` for large values, compressed with Zstandard."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def encode(self, value: T) -> bytes:
        return zstandard.compress(dumps(value).encode())

    def decode(self, stored: Any) -> object:
        return json.loads(zstandard.decompress(stored))
