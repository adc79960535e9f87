from lettings import property_api, repairs
from lettings.registry import Param, Tool


class ListJobs(Tool):
    """List the repair jobs of this tenancy."""

    name = "list_jobs"
    desk = "repairs"

    async def run(self):
        return await repairs.list_jobs()


class BookRepair(Tool):
    """Send a contractor. Set use_key only if the tenant lets us in with our key."""

    name = "book_repair"
    desk = "repairs"
    params = (
        Param("trade", choices=("plumbing", "electrical", "heating")),
        Param("priority", choices=("urgent", "routine")),
        Param("summary"),
        Param("use_key", bool, required=False),
    )

    async def run(self, **arguments):
        return await repairs.book_repair(**arguments)


class RentAccount(Tool):
    """Get the rent balance in pounds, and the next due date. A negative balance means credit."""

    name = "rent_account"
    desk = "rent"

    async def run(self):
        account = await property_api.read("rent")
        return {"balance": account["balance_pence"] / 100, "next_due": account["next_due"]}
