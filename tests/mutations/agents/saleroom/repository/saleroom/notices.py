"""What the conditions of sale oblige us to show under a reply, by the tool that was used."""

NOTICES = {
    "place_bid": "A bid is a binding offer under our conditions of sale.",
    "book_phone_line": "We record telephone bidding.",
}


def due(used):
    return [text for tool, text in NOTICES.items() if tool in used]
