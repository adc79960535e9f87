import io
from datetime import datetime

import openpyxl
import pytest

from contracts.contract import Action, Contract
from datasets.inputs import as_arguments, parameters_of, plain_columns
from datasets.models import Dataset
from datasets.selectors import concerns, items_of
from datasets.services.item_changes import ItemChange, fill_miss, propose_stricter, retire_items, revise_items
from datasets.services.samples import from_run, propose
from datasets.services.uploads import plan_upload, propose_written
from datasets.services.versions import pending_changes, publish_dataset
from datasets.written_items import read_items
from investigations.models import Candidate
from investigations.services.candidates import approve_candidates
from kernel.errors import Invalid
from replay.items.drafts import with_contract
from replay.models import FrozenItem
from replay.runner.transcript import Miss
from replay.sources.discovery import entry_parameters
from runs.models import Agent
from tests.support import bad_run

SHEET = "title,input.message,forbidden,tags\nOne,Hi,refund,pr\nTwo,Hello,refund,\n"


def publish(desk, drafts=()):
    approve_candidates(list(drafts), by=desk.qa)
    return {item.key: item for item in items_of(publish_dataset(Dataset.objects.get(), by=desk.qa))}


def upload(desk, sheet):
    return publish(desk, propose_written(Agent.objects.get(), read_items(sheet.encode()), by=desk.qa))


def plan(desk, sheet):
    return plan_upload(Agent.objects.get(), read_items(sheet.encode()), by=desk.qa)


@pytest.fixture(params=["with rows", "as release 0.1.0 stored it"])
def cared_for(desk, request):
    items = upload(desk, SHEET)
    if request.param != "with rows":
        Candidate.objects.update(row={})
    change = ItemChange(critical=True, add_tags=("smoke",), contract={"reply_facts": ["sorry"]})
    revise_items([items["one"]], change, by=desk.qa, reason="It matters.")
    fill_miss(items["one"], Miss("recording", "", "look_up", {}), "found", by=desk.qa, reason="From staging.")
    retire_items([items["two"]], by=desk.qa, reason="Gone.")
    return publish(desk)


def test_uploading_again_keeps_what_was_done_to_the_unchanged_rows(desk, cared_for):
    longer = SHEET + "Three,Hey,refund,\n"
    assert [row.effect for row in plan(desk, longer)] == ["unchanged", "stays_retired", "added"]
    items = upload(desk, longer)
    assert (items.keys(), items["one"]) == ({"one", "three"}, cared_for["one"])


def test_a_changed_row_changes_only_what_it_says_anew(desk, cared_for):
    sheet = SHEET.replace("One,Hi,refund,pr", "One,Hi there,refund|delete,nightly")
    assert plan(desk, sheet)[0].changes.keys() == {"input", "contract.forbidden", "tags"}
    one = upload(desk, sheet)["one"]
    assert (one.critical, one.tags, one.frozen.spec.contract.reply_facts) == (True, ["nightly", "smoke"], ("sorry",))
    assert [each.output for each in one.frozen.spec.recordings] == ["found"]
    assert upload(desk, SHEET)["one"].frozen.spec.input == {"message": "Hi"}


def test_titles_with_one_slug_are_two_items_in_any_order(desk):
    head, less, more = "title,input,forbidden\n", "Refund < $100,a,refund\n", "Refund > $100,b,refund\n"
    upload(desk, head + more)
    assert len(upload(desk, head + less)) == 2
    assert {row.effect for row in plan(desk, head + less + more)} == {"unchanged"}


def test_a_title_cannot_take_the_key_of_a_confirmed_failure(desk):
    number = desk.confirmed().pk
    assert len(upload(desk, f"title,input,forbidden\nCase {number},a,refund\n")) == 2


def test_a_rows_checks_add_to_those_of_its_scenario(desk):
    [item] = upload(desk, "title,input,scenario,reply_facts,forbidden\nOne,Hi,refund-timeout,T-3,refund\n").values()
    contract = item.frozen.spec.contract
    assert (contract.outcome, contract.reply_facts) == ("waiting_on_ticket", ("T-3",))
    assert [action.name for action in contract.forbidden] == ["create_ticket", "refund"]


def test_a_preview_stores_nothing_and_a_pending_publication_is_shown(desk, cared_for):
    stored = Candidate.objects.count(), FrozenItem.objects.count()
    plan(desk, SHEET.replace("Hi", "Hey") + "Three,Hey,refund,\n")
    retire_items([cared_for["one"]], by=desk.qa, reason="Gone.")
    assert pending_changes(Dataset.objects.get()).counts() == {"added": 0, "revised": 0, "retired": 1}
    assert (Candidate.objects.count(), FrozenItem.objects.count()) == stored


def test_a_guard_that_checks_only_tool_names_is_marked_and_offered_a_stricter_form(desk):
    [run] = desk.record(bad_run("rightful", "C-3", scenario=None))
    guard = from_run(run, "guard")
    loose = guard._replace(spec=with_contract(guard.spec, Contract(actions=(Action("create_ticket"),))))
    publish(desk, propose(run.agent, "regressions", [loose], desk.qa))
    dataset = Dataset.objects.get()
    assert list(concerns(dataset.active).values()) == [["loose"]]
    [strict] = publish(desk, propose_stricter(dataset, by=desk.qa)).values()
    assert strict.frozen.spec.contract.actions[0].arguments["order"] == "C-3"
    assert (list(concerns(dataset.active).values()), propose_stricter(dataset, by=desk.qa)) == ([[]], [])


def arguments(sheet, tmp_path, signature=None, recorded=()):
    if signature:
        (tmp_path / "shop.py").write_text(f"def quote({signature}): ...")
    inputs = [case.input for case in read_items(sheet.encode())]
    parameters = parameters_of(recorded, entry_parameters(tmp_path, "shop:quote"))
    return as_arguments(inputs[0], parameters, plain_columns(inputs))


@pytest.mark.parametrize(
    "known",
    [
        {"signature": "quantity: int, zip_code: str, member: bool | None = None"},
        {"recorded": [{"quantity": 1, "zip_code": "10115", "member": True}]},
    ],
)
def test_cells_get_the_types_that_the_agent_takes(tmp_path, known):
    found = arguments("title,input.quantity,input.Member,input.Zip Code\nA,3,FALSE,12345", tmp_path, **known)
    assert repr(found) == repr({"quantity": 3, "member": False, "zip_code": "12345"})


def test_where_nothing_is_known_a_column_of_numbers_or_flags_is_typed(tmp_path):
    found = arguments("title,input.n,input.ok,input.zip,input.message\nA,3,false,1,4\nB,4,true,02134,5", tmp_path)
    assert found == {"n": 3, "ok": False, "zip": "1", "message": "4"}


@pytest.mark.parametrize(
    ("sheet", "known", "message"),
    [
        ("input.mesage\nA,Hi", {"recorded": [{"message": "Hi"}]}, "Did you mean `message`"),
        ("input.text,input.mood\nA,Hi,sad", {"signature": "text, locale='en'"}, "no argument `mood`"),
        ("input.quantity\nA,three", {"signature": "quantity: int"}, "takes a whole number"),
        ("input.quantity,input.member\nA,3,", {"signature": "quantity: int, member: bool"}, "needs the argument"),
    ],
)
def test_an_input_that_would_crash_every_trial_is_refused(tmp_path, sheet, known, message):
    with pytest.raises(Invalid, match=message):
        arguments(f"title,{sheet}", tmp_path, **known)


@pytest.mark.parametrize(
    ("sheet", "signature"),
    [("title;input.n\nA;1.200", "n: float"), ("title;input.n\nA;1.200", None), ("title,input.n\nA,2.000", "n: int")],
)
def test_a_point_that_may_group_thousands_is_refused(tmp_path, sheet, signature):
    with pytest.raises(Invalid, match="may group thousands"):
        arguments(sheet, tmp_path, signature)


def test_a_point_with_one_reading_is_kept(tmp_path):
    assert arguments("title,input.n\nA,1.200", tmp_path, "n: float") == {"n": 1.2}
    assert arguments("title;input.n;input.v\nA;1.2000;1.200", tmp_path, "n: float, v: str") == {"n": 1.2, "v": "1.200"}


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Cases")
    for row in (["Edge cases"], [], ["Title", "input.n", "input.on", "critical"], *rows):
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_workbook_reads_like_its_csv():
    saved = workbook(["Zürich", 3.0, datetime(2027, 3, 5), True], [])  # noqa: DTZ001
    assert read_items(saved) == read_items("title,input.n,input.on,critical\nZürich,3,2027-03-05,true".encode())


@pytest.mark.parametrize(
    ("saved", "message"),
    [(workbook(["A", "#N/A"]), "'Cases'.*B4"), (workbook()[:200], "no .xlsx")],
    ids=["cell", "cut"],
)
def test_a_bad_workbook_is_refused_with_its_cause(saved, message):
    with pytest.raises(Invalid, match=message):
        read_items(saved)
