"""Form fields: for users' values, which are typed as plain text, and for the fields of a flat document."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from msgspec import Struct, inspect

from kernel.console.vocabulary import label_of
from kernel.documents import Json, loads
from kernel.errors import Invalid


def read_value(text: str) -> Json:
    """A number, `true`, `null`, a list or a quoted text is that. Anything else is text."""
    try:
        return loads(text)
    except Invalid:
        return text.strip()


def write_value(value: Json) -> str:
    """One line that `read_value` reads back as the same value."""
    if isinstance(value, str) and value and value.isprintable() and read_value(value) == value:
        return value
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def write_pairs(pairs: Mapping[str, Json]) -> str:
    return "\n".join(f"{_write_name(name)} = {write_value(value)}" for name, value in pairs.items())


def _write_name(name: str) -> str:
    return name if "=" not in name and write_value(name) == name else json.dumps(name).replace("=", "\\u003d")


class LinesField(forms.CharField):
    """One entry on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2}), **options)

    def clean(self, value: Any) -> Any:
        return tuple(line.strip() for line in super().clean(value).splitlines() if line.strip())


class PairsField(LinesField):
    """`name = value` on each line."""

    def clean(self, value: Any) -> dict[str, Json]:
        pairs = {}
        for line in super().clean(value):
            written, equals, text = line.partition("=")
            name = read_value(written) if written.startswith('"') else written.strip()
            if not (equals and written):
                raise forms.ValidationError(_("Write “%(line)s” as name = value.") % {"line": line[:80]})
            if name in pairs:
                raise forms.ValidationError(_("“%(name)s” is given twice.") % {"name": name})
            pairs[name] = read_value(text)
        return pairs


class ReasonField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("label", gettext_lazy("Reason"))
        options.setdefault("help_text", gettext_lazy("Kept in the ledger for good, so leave out customers' details."))
        super().__init__(max_length=10_000, widget=forms.Textarea({"rows": 3}), **options)


class AgentField(forms.ChoiceField):
    """One of the user's agents, by name. Where it is optional, none means all."""

    def __init__(self, *, required: bool = True) -> None:
        label = gettext_lazy("Agent") if required else gettext_lazy("Limited to the agent")
        super().__init__(label=label, required=required)

    def offer(self, names: Iterable[str]) -> None:
        self.choices = [*([] if self.required else [("", _("All"))]), *((name, name) for name in names)]


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")


class Suggesting(forms.TextInput):
    """Free text, with known values to pick from."""

    template_name = "console/widgets/suggesting.html"
    choices: Iterable[str] = ()

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"suggestions": self.choices}


def fields_of(document: Struct) -> dict[str, forms.Field]:
    """Each starts with the document's value."""
    info = inspect.type_info(type(document))
    assert isinstance(info, inspect.StructType)
    fields = {each.name: _field(each.type) for each in info.fields}
    for name, field in fields.items():
        value = getattr(document, name)
        field.initial = "\n".join(value) if isinstance(value, tuple) else value
    return fields


def _field(kind: inspect.Type, *, required: bool = True) -> forms.Field:
    match kind:
        case inspect.UnionType(types=(given, inspect.NoneType())):
            return _field(given, required=False)
        case inspect.BoolType():
            return forms.BooleanField(required=False)
        case inspect.IntType():
            return forms.IntegerField(min_value=kind.ge, max_value=kind.le, required=required)
        case inspect.FloatType():
            return forms.FloatField(min_value=kind.ge, max_value=kind.le, required=required)
        case inspect.StrType():
            return forms.CharField(required=False)
        case inspect.LiteralType():
            return forms.ChoiceField(choices=[(each, label_of(str(each))) for each in kind.values], required=required)
        case inspect.VarTupleType(item_type=inspect.StrType()):
            return LinesField()
    raise TypeError(f"No form field is known for {kind}.")
