from dataclasses import asdict
from datetime import date
from typing import Literal

import dosing
import eartag

import resolveai_sdk as resolveai


class FarmTools:
    """What the model can do for one farm. It is offered every public method."""

    def __init__(self, herd, parlour, practice, merchant, formulary, feeds):
        self.herd = herd
        self.parlour = parlour
        self.practice = practice
        self.merchant = merchant
        self.formulary = formulary
        self.feeds = feeds

    @resolveai.tool(effect="read")
    def get_cow(self, tag: str) -> dict:
        """A cow's weight, and the days from which her milk and her meat are clear of medicines."""
        cow = self.herd.cow(eartag.normalise(tag))
        return {key: cow[key] for key in ("tag", "weight_kg", "milk_clear", "meat_clear")}

    @resolveai.tool(effect="read")
    def get_label(self, medicine: str) -> dict:
        """What a medicine's label says."""
        return asdict(self.formulary.find(medicine))

    @resolveai.tool(effect="read")
    def latest_milk_test(self) -> dict:
        """The latest test of the bulk tank."""
        return self.parlour.milk_tests()[-1]

    @resolveai.tool(effect="read")
    def find_feed(self, name: str) -> list:
        """Search the merchant's feeds by name."""
        return self.feeds.search(name)

    @resolveai.tool(effect="pure")
    def work_out_dose(self, weight_kg: float, ml_per_100_kg: float) -> dict:
        """The dose for a cow of this weight."""
        return {"ml": dosing.by_weight(weight_kg, ml_per_100_kg)}

    @resolveai.tool(effect="write")
    def record_treatment(self, tag: str, medicine: str, ml: float, given_on: str) -> dict:
        """Add a treatment to the medicine book. Dates are YYYY-MM-DD."""
        label, day = self.formulary.find(medicine), date.fromisoformat(given_on)
        entry = self.herd.add_treatment(eartag.normalise(tag), label.name, ml, given_on, str(label.meat_clear(day)))
        return {"entry": entry, "milk_clear": str(label.milk_clear(day))}

    @resolveai.tool(effect="write")
    def hold_milk(self, tag: str, until: str) -> dict:
        """Have the parlour keep a cow's milk out of the tank."""
        return {"held": self.parlour.hold(eartag.normalise(tag), until)}

    @resolveai.tool(effect="write")
    def call_vet(self, tag: str, urgency: Literal["emergency", "routine"], signs: str) -> dict:
        """Ask the practice for a visit."""
        return {"visit": self.practice.request_visit(eartag.normalise(tag), urgency, signs)}

    @resolveai.tool(effect="write")
    def register_birth(self, dam: str, sex: Literal["female", "male"], born_on: str) -> dict:
        """Register a calf, and apply for its passport."""
        return {"application": self.herd.add_birth(eartag.normalise(dam), sex, born_on)}

    @resolveai.tool(effect="write")
    def order_feed(self, sku: str, kg: int) -> dict:
        """Order feed on the farm's account."""
        total = self.feeds.price(sku, kg)
        made = self.merchant.order(sku, kg)
        return {"order": made["order"], "delivery_on": made["delivery_on"], "total": f"£{total:.2f}"}

    @resolveai.tool(effect="write")
    def enter_for_sale(self, tag: str, day: str) -> dict:
        """Enter a cow for the cull sale on a day."""
        return {"lot": self.herd.enter_for_sale(eartag.normalise(tag), day)}
