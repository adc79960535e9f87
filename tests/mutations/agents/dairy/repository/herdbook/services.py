"""The co-operative's systems, each as one farm sees it."""

import json
from urllib.request import Request, urlopen


class Service:
    def __init__(self, api, farm):
        self.api = api
        self.farm = farm

    def get(self, path):
        with urlopen(f"{self.api.url}/farms/{self.farm}{path}", timeout=self.api.timeout) as response:
            return json.load(response)

    def post(self, path, **fields):
        data = json.dumps({"farm": self.farm} | fields).encode()
        request = Request(self.api.url + path, data, {"Content-Type": "application/json"})
        with urlopen(request, timeout=self.api.timeout) as response:
            return json.load(response)


class Herd(Service):
    def cow(self, tag):
        return self.get(f"/cows/{tag}")

    def add_treatment(self, tag, medicine, ml, given_on, meat_clear):
        made = self.post("/treatments", tag=tag, medicine=medicine, ml=ml, given_on=given_on, meat_clear=meat_clear)
        return made["entry"]

    def add_birth(self, dam, sex, born_on):
        return self.post("/births", dam=dam, sex=sex, born_on=born_on)["application"]

    def enter_for_sale(self, tag, day):
        return self.post("/sale-entries", tag=tag, day=day)["lot"]


class Parlour(Service):
    def milk_tests(self):
        return self.get("/milk-tests")["tests"]

    def hold(self, tag, until):
        return self.post("/parlour/holds", tag=tag, until=until)["held"]


class Practice(Service):
    def request_visit(self, tag, urgency, signs):
        return self.post("/vet/visits", tag=tag, urgency=urgency, signs=signs)["visit"]


class Merchant(Service):
    def __init__(self, api, farm, depot, packing):
        super().__init__(api, farm)
        self.depot = depot
        self.packing = packing

    def order(self, sku, kg):
        return self.post("/merchant/orders", sku=sku, kg=kg, depot=self.depot, packing=self.packing)
