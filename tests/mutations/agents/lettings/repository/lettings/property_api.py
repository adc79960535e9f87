from lettings.context import enquiry
from lettings.settings import settings
from lettings.transport import request

URL = settings["property_api"]["url"]


async def read(resource):
    return await request("GET", f"{URL}/tenancies/{enquiry.get().tenancy}/{resource}")


async def create(resource, **fields):
    return await request("POST", f"{URL}/{resource}", json={"tenancy": enquiry.get().tenancy} | fields)
