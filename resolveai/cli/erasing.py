import click

from resolveai.cli.local import open_data
from resolveai.cli.output import json_option, notes, out, print_json
from resolveai.kernel.documents import parse
from runs.ingest.services import erasure
from runs.selectors import agent_named


@click.command()
@click.option("--customer", help="Every run of this customer, and the other turns of their cases.")
@click.option("--case", help="Every run of this case.")
@click.option("--run", "runs", multiple=True, help="This run, by its whole id.")
@click.option("--agent", help="Only this agent's runs.")
@click.option("--reason", required=True, help="For the ledger, which keeps it for good.")
@click.option("--dry-run", is_flag=True, help="Only count the runs.")
@json_option
def erase(dry_run: bool, as_json: bool, **wanted: object) -> None:
    """Erase content for good, with its copies in reviews and datasets. Hashes and the ledger stay valid."""
    operator, request = open_data(), parse(wanted, erasure.Erasure)
    if request.agent:
        agent_named(request.agent, operator)
    count = erasure.concerned(request, operator).count() if dry_run else erasure.erase(request, by=operator)
    if as_json:
        print_json({"runs": count})
    else:
        out.print(f"Runs {'to erase' if dry_run else 'erased'}: {count}.")
    if request.runs and not count:
        notes.print("Erasing cannot be undone, so --run takes only a whole id.")
