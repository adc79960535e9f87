def show(amount):
    """Pence, as a price."""
    return f"£{amount / 100:.2f}"
