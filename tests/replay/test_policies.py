import json

from msgspec.structs import replace

from replay.items.spec import CustomerFact, FactSheet
from resolveai.cli.replay.batches import fill_from_staging
from tests.replay.items import assistant, item, read, user

SIMULATOR = """
class TrialQueue:
    def __init__(self, state):
        self.state = state

    def create_ticket(self, order):
        self.state["open"] += 1

    def list_tickets(self, order):
        return self.state["open"]
"""
TALKER = """
def handle(text, history):
    if not history:
        return "Which order is it?"
    if text.startswith("Order"):
        create_ticket(text.split()[1])
        return os.environ.get("LAST", "Ticket 42 is open.")
    return "Goodbye."
"""
SHEET = FactSheet("My refund is late.", facts=(CustomerFact("Order A-1", when=("which order",)),))
OPENS_TICKET = {"actions": [{"name": "create_ticket", "arguments": {"order": "A-1"}}], "reply_facts": ["42"]}


def test_a_static_tool_answers_anything_and_volatile_arguments_can_be_listed(project):
    project.write(
        'def handle(message): return [create_ticket("B-2"), list_tickets(time.time())]',
        """
        tools.create_ticket = {policy = "static", result = {for = "{{order}}"}}
        tools.list_tickets = {volatile = ["order"]}
        """,
    )
    spec = project.spec({"name": "create_ticket", "input": {"order": "B-2"}}, read(output="none", order=1))
    assert project.replies(spec) == [[{"for": "B-2"}, "none"]]


def test_a_simulator_starts_each_trial_from_the_items_state_and_has_the_last_word_on_it(project):
    project.write(
        'def handle(message): create_ticket("A-1"); return list_tickets("A-1")',
        """
        simulator = "desk:TrialQueue"
        tools.create_ticket.policy = "simulator"
        tools.list_tickets.policy = "simulator"
        """,
        desk=SIMULATOR,
    )
    trials = project.replay(project.spec(expect={"state": {"open": 5}}, starting_state={"open": 4}), trials=2)
    assert [(trial.verdict, trial.run.document.outcome.reply) for trial in trials] == [("pass", 5)] * 2


def test_passthrough_runs_a_read_live_never_a_write_and_does_not_count_in_a_gate(project, server):
    rates = server(lambda _: 7)
    project.write(
        f"""
        from urllib.request import urlopen

        @resolveai.tool(effect="read")
        def rate():
            return urlopen({rates.url!r}).read().decode()

        def handle(message):
            return rate() if message == "Hello" else create_ticket("A-1")
        """,
        f"""
        tools.rate = {{policy = "passthrough", hosts = ["{rates.url}"]}}
        tools.create_ticket.policy = "passthrough"
        """,
    )
    live, writing = project.replay(project.spec(), project.spec(input={"message": "Write"}))
    assert (live.run.document.outcome.reply, live.counts_in_gate) == ("7", False)
    assert (writing.verdict, project.marker.exists()) == ("inconclusive", False)


def test_only_a_listed_read_goes_to_the_staging_object(project):
    project.write(
        'def handle(message): return list_tickets("B-2") if message == "Hello" else create_ticket("B-2")',
        'staging = {entry = "staging:Tools", reads = ["list_tickets"]}',
        staging="class Tools:\n    def list_tickets(order): return [order]\n    def create_ticket(order): return 1",
    )
    reading, writing = project.replay(project.spec(), project.spec(input={"message": "Write"}))
    assert (reading.run.document.outcome.reply, writing.misses[0].tool) == (["B-2"], "create_ticket")


def test_a_miss_that_staging_fills_is_gone_in_the_next_version(project, desk, operator):
    project.write(
        'def handle(message): list_tickets("B-2"); resolveai.outcome("waiting_on_ticket"); return "Wait."',
        'staging = {entry = "staging:Tools", reads = ["list_tickets"]}',
        staging="class Tools:\n    def list_tickets(order): return []",
    )
    desk.confirmed()
    missed = project.one(desk.publish().items.first().frozen.spec)
    fill_from_staging(missed.batch, operator)
    assert (missed.verdict, project.one(desk.publish().items.first().frozen.spec).verdict) == ("inconclusive", "pass")


def test_a_turn_that_was_cut_from_a_conversation_gets_its_history(project):
    spec = item(user("Hi"), assistant("Which order?"), user("A-1"), assistant("Done."), turn=1)
    project.write("def handle(messages): return [message['content'] for message in messages]")
    assert project.replies(spec) == [["Hi", "Which order?", "A-1"]]
    project.write("def handle(message): return message")
    assert "`history`" in project.one(spec).misses[0].reason


def test_a_simulated_customer_answers_from_the_fact_sheet_and_no_further(project):
    project.write(TALKER, "config.LAST = 'Ticket 42 is open.'")
    spec = replace(project.spec(expect=OPENS_TICKET), kind="conversation", customer=SHEET)
    assert project.one(spec).verdict == "pass"
    astray = project.one(spec, revision=project.revision(LAST="Ticket 42 is open. What is your postcode?"))
    assert (astray.verdict, astray.misses[0].kind) == ("inconclusive", "customer")


def test_a_model_can_play_the_customer(project, server):
    moves = iter([{"say": "Order A-1"}, {"done": True}])
    scripted = server(lambda _: {"choices": [{"message": {"content": json.dumps(next(moves))}}]})
    project.write(TALKER, f'customer = {{base_url = "{scripted.url}", model = "scripted"}}')
    trial = project.one(replace(project.spec(expect=OPENS_TICKET), kind="conversation", customer=SHEET))
    assert trial.verdict == "pass"
    assert b"Order A-1" in scripted.requests[0]
