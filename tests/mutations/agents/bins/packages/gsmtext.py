SUBSTITUTES = {"\u2018": "'", "\u2019": "'", "\u2013": "-"}


def simplify(text):
    return text.translate(str.maketrans(SUBSTITUTES))
