"""What must hold once the faults stop."""

from tests.faults.servers import wait_for

UNFINISHED = {
    "traces": "SELECT trace FROM ingest_arrival",
    "batches": "SELECT id FROM replay_batch WHERE state = 'running'",
    "trials": """SELECT t.id FROM replay_trial t JOIN replay_batch b ON b.id = t.batch_id
        WHERE t.state = 'leased' OR t.state = 'pending' AND b.state = 'finished'""",
    "comparisons": "SELECT id FROM releases_comparison WHERE finished_at IS NULL",
    "releases": "SELECT id FROM releases_releasecandidate WHERE state IN ('draft', 'evaluating')",
}
WRONG = {
    "a run stored twice": "SELECT key FROM runs_run GROUP BY key HAVING count(*) > 1",
    "a run without its payload": "SELECT id FROM runs_run WHERE id NOT IN (SELECT run_id FROM runs_payload)",
    "a failed run without exactly one investigation": """SELECT r.id FROM runs_run r
        LEFT JOIN investigations_investigation i ON i.run_id = r.id
        WHERE r.origin = 'recorded' AND r.verdict = 'fail' GROUP BY r.id HAVING count(i.id) <> 1""",
    "two reviews": "SELECT investigation_id FROM investigations_review GROUP BY investigation_id HAVING count(*) > 1",
    "a slot with two standing trials": """SELECT batch_id FROM replay_trial WHERE state <> 'replaced'
        GROUP BY batch_id, item_id, revision_id, number HAVING count(*) > 1""",
    "a batch that miscounts": """SELECT id FROM replay_batch b WHERE done <>
        (SELECT count(*) FROM replay_trial WHERE batch_id = b.id AND state IN ('judged', 'lost'))""",
    "a replay without its trial": """SELECT id FROM runs_run WHERE origin = 'replay'
        AND id NOT IN (SELECT run_id FROM replay_trial WHERE run_id IS NOT NULL)""",
    "an event recorded twice": """SELECT event, subject FROM kernel_ledgerentry
        WHERE event LIKE 'release.%' OR event LIKE 'replay.%' GROUP BY event, subject HAVING count(*) > 1""",
    "a verdict without evidence": """SELECT id FROM releases_releasecandidate
        WHERE state IN ('blocked', 'ready_for_approval') AND id NOT IN (SELECT release_id FROM releases_evidence)""",
    "an outage taken for the agent's failure": """SELECT t.id, t.verdict, t.error FROM replay_trial t
        JOIN runs_revision r ON r.id = t.revision_id
        WHERE r.name = 'right-fix' AND t.state = 'judged' AND t.verdict IN ('fail', 'degraded')""",
}


def found(deployment, queries):
    return {name: rows[:5] for name, query in queries.items() if (rows := deployment.sql(query))}


def audit(deployment, load):
    """Returns the revision and state of each verdict."""
    wait_for(lambda: not found(deployment, UNFINISHED), lambda: found(deployment, UNFINISHED), seconds=240, pause=0.5)

    def column(query):
        return {value for (value,) in deployment.sql(query)}

    assert load.runs - column("SELECT key FROM runs_run") == set()
    assert load.dismissed - column("SELECT id FROM investigations_investigation WHERE state = 'dismissed'") == set()
    assert load.releases - column("SELECT id FROM releases_releasecandidate") == set()
    assert max(load.created.values()) == 1
    wrong = found(deployment, WRONG)
    assert not wrong, wrong
    verdicts = [tuple(each) for each in deployment.call("tests.faults.inside:check_evidence")]
    assert {revision for revision, state in verdicts if state == "ready_for_approval"} <= {"right-fix"}, verdicts
    return verdicts
