import click

from resolveai.cli.output import json_option, print_json, print_table
from resolveai.kernel.accounts import local_operator
from resolveai.kernel.setup import ensure_database
from resolveai.operations.doctor import examine
from resolveai.operations.installation import adopt_keys


@click.command()
@click.option("--adopt-keys", "adopt", is_flag=True, help="Accept this data folder's keys in place of lost ones.")
@json_option
def doctor(adopt: bool, as_json: bool) -> None:
    """Name what is wrong with this installation. Exits with 1 if there is a fault."""
    if adopt:
        ensure_database()
        adopt_keys(by=local_operator())
    found = list(examine())
    healthy = all(each.status != "fault" for each in found)
    if as_json:
        print_json({"healthy": healthy, "checks": found})
    else:
        print_table(["Check", "Status", "Detail"], [(each.subject, each.status, each.detail) for each in found])
    raise SystemExit(0 if healthy else 1)
