"""Form fields for a flat document, with the types and bounds that it declares."""

from django import forms
from msgspec import Struct, inspect

from resolveai.console.fields import LinesField
from resolveai.console.vocabulary import label_of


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
