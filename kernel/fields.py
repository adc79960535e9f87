"""Model fields: typed documents, byte for byte the same on SQLite and PostgreSQL, and people's free text."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import msgspec
from django.db import models

from kernel.compression import compress, decompress
from kernel.documents import dumps
from kernel.redaction import redact_text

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
        return None if stored is None else self.decode(stored)

    def encode(self, value: T) -> str | bytes:
        return dumps(value)

    def decode(self, stored: Any) -> T:
        try:
            return cast(T, msgspec.json.decode(stored, type=self.kind))  # thrice as fast, but no NaN or lone surrogate
        except msgspec.DecodeError:
            return cast(T, msgspec.convert(json.loads(stored), self.kind))


@dataclass(frozen=True)
class Compressed:
    """A value as its field stores it. A writer may make it beforehand, to keep its transaction short."""

    text: bytes
    stored: bytes

    @classmethod
    def of(cls, value: object) -> "Compressed":
        try:
            text = msgspec.json.encode(value)
        except UnicodeEncodeError:
            text = None
        if text is None or b"null" in text:  # which is what msgspec makes of NaN
            text = dumps(value).encode()
        return cls(text, compress(text))


class CompressedDocumentField(DocumentField[T]):
    """A `DocumentField` for large values, in UTF-8 and compressed with Zstandard."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def encode(self, value: T | Compressed) -> bytes:
        return (value if isinstance(value, Compressed) else Compressed.of(value)).stored

    def decode(self, stored: Any) -> T:
        return super().decode(decompress(stored))


class FreeText(models.Field[str, str]):
    """Text that may speak of a customer. It is redacted as it is saved, and `erase_text` erases it."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        text = redact_text(getattr(model_instance, self.attname))[: self.max_length]
        setattr(model_instance, self.attname, text)
        return text

    def deconstruct(self) -> Any:
        """To a migration it is a plain column."""
        name, _, arguments, options = super().deconstruct()
        return name, f"django.db.models.{self.get_internal_type()}", arguments, options


class FreeTextField(FreeText, models.TextField[str, str]): ...


class FreeCharField(FreeText, models.CharField[str, str]): ...
