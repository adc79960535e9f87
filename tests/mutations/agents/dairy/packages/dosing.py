import math


def by_weight(kg, ml_per_100_kg, step=1):
    return math.ceil(kg * ml_per_100_kg / 100 / step) * step
