from datetime import date, timedelta


def compare(cents, order):
    over = (cents - order["cents"]) / order["cents"] * 100
    return {"percent_over": round(over, 1), "received": order["received"]}


def due_date(issued, supplier):
    return (date.fromisoformat(issued) + timedelta(days=supplier["terms_days"])).isoformat()
