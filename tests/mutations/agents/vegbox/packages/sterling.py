from decimal import Decimal


def to_pence(pounds):
    return int(Decimal(pounds) * 100)


def show(pence):
    return f"£{pence / 100:.2f}"
