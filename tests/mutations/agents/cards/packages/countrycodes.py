COUNTRIES = {"france": ("FR", "FRA"), "japan": ("JP", "JPN"), "spain": ("ES", "ESP")}


def code(name):
    return COUNTRIES[name.lower()][0]
