SIZES = {"A4": (210, 297), "A5": (148, 210), "A6": (105, 148), "SRA3": (320, 450)}


def millimetres(name):
    """Of a standard size, or of one written as 85x55."""
    return SIZES.get(name.upper()) or tuple(int(side) for side in name.lower().split("x"))
