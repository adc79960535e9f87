from vegbox import schemas, tools

FUNCTIONS = {
    "get_member": (schemas.GetMember, tools.get_member),
    "list_deliveries": (schemas.ListDeliveries, tools.list_deliveries),
    "find_product": (schemas.FindProduct, tools.find_product),
    "skip_delivery": (schemas.SkipDelivery, tools.skip_delivery),
    "add_extra": (schemas.AddExtra, tools.add_extra),
    "issue_credit": (schemas.IssueCredit, tools.issue_credit),
    "set_driver_note": (schemas.SetDriverNote, tools.set_driver_note),
}

TOOLS = [
    {"type": "function", "name": name, "description": model.__doc__, "parameters": model.model_json_schema()}
    for name, (model, _) in FUNCTIONS.items()
]


def call_function(member, name, arguments):
    model, function = FUNCTIONS[name]
    return function(member, **model.model_validate_json(arguments).model_dump())
