import json

from binline import bulky, guide, rounds

TEXT = {"type": "string"}

TOOLS = {
    "get_rounds": (rounds.list_rounds, "The last and next collection of each of the resident's bins.", {}),
    "search_guide": (guide.search, "Search the A to Z of what goes where.", {"query": TEXT}),
    "free_dates": (bulky.dates, "The dates on which large items can be collected.", {}),
    "report_missed_bin": (
        rounds.report,
        "Send a crew back for a bin.",
        {"stream": TEXT | {"enum": ["refuse", "recycling"]}, "where": TEXT},
    ),
    "book_bulky": (
        bulky.book,
        "Book a collection of large items, and charge for it.",
        {"items": {"type": "array", "items": TEXT | {"enum": sorted(bulky.PRICES)}}, "date": TEXT},
    ),
}


def schemas():
    for name, (_, description, properties) in TOOLS.items():
        parameters = {"type": "object", "properties": properties, "required": list(properties)}
        yield {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def run(resident, name, arguments):
    handler = TOOLS[name][0]
    try:
        result = handler(resident, **json.loads(arguments))
    except OSError as error:
        result = {"error": str(error)}
    return json.dumps(result)
