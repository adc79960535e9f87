def to_pence(pounds):
    return round(pounds * 100)


def show(pence):
    return f"£{pence / 100:,.2f}"
