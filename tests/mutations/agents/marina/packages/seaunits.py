METRES = {"m": 1, "ft": 0.3048}


def metres(text):
    """A length such as "34 ft", in metres."""
    figure, unit = text.split()
    return round(float(figure) * METRES[unit], 2)
