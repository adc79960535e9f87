LINES = ("flat", "street", "town")


def one_line(address):
    lines = [address[key] for key in LINES if address.get(key)]
    return ", ".join([*lines, address["postcode"].upper()])
