import csv
import math

import imposer
import papersizes

from pressroom.settings import ROOT, SHOP

PRESS, PRICES = SHOP["press"], SHOP["prices"]

with (ROOT / "data" / "stocks.csv").open() as rows:
    STOCKS = {row["code"]: row for row in csv.DictReader(rows)}


def sheets_for(size, quantity):
    sheet, piece = papersizes.millimetres(PRESS["sheet"]), papersizes.millimetres(size)
    return math.ceil(quantity / imposer.per_sheet(sheet, piece, SHOP["artwork"]["bleed_mm"])) + PRESS["spoil_sheets"]


def cost(product, size, quantity, stock, sides, terms):
    sheets = sheets_for(size, quantity)
    paper = sheets * int(STOCKS[stock]["pence_per_1000"]) / 1000
    listed = PRICES["setup_pence"] + paper + sheets * sides * PRICES["click_pence"]
    net = round(listed * (100 - terms["discount_percent"]) / 100)
    vat = 0 if product in PRICES["zero_rated"] else round(net * PRICES["vat_percent"] / 100)
    return {"sheets": sheets, "vat": vat, "total": net + vat}


def pounds(pence):
    return f"£{pence / 100:,.2f}"
