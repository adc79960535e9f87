from replay.runner import host, warm_pool
from replay.sources.loader import load
from replay.sources.revisions import settings_of

WATCHED = """
from pydantic_ai import Agent
from resolveai_sdk import hooks

seen, run = [], Agent.run
Agent.run = lambda *args, **options: seen.append(args) or run(*args, **options)
importer = os.getpid()

def handle(message):
    return [len(seen), sorted(hooks.hooked), "pydantic_ai.models.function" in sys.modules, importer != os.getpid()]
"""


def test_a_framework_is_rehearsed_before_the_fork_and_unseen_by_the_agent(project):
    project.write(WATCHED)
    assert project.replies() == [[0, ["create_ticket", "list_tickets"], True, True]]


def test_packages_are_read_again_only_for_a_source_that_no_idle_host_has_loaded(project, monkeypatch):
    project.write("def handle(message): return 'Hello'")
    settings, installed, reads = settings_of("support"), host.installed, []
    warm_pool.warm_up(settings, host.program_of(settings, *load(settings)))
    monkeypatch.setattr(host, "installed", lambda *arguments: reads.append(arguments) or installed(*arguments))
    assert (project.replies(), len(reads)) == (["Hello"], 0)
    project.write("def handle(message): return 'Goodbye'")
    assert (project.replies(), len(reads)) == (["Goodbye"], 1)
