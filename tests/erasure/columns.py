"""Every column that can hold text, by whether a customer's can get into it. A history table counts as its model's."""

PLANTED = {
    "runs.Case": "key",
    "runs.Run": "source",
    "runs.Payload": "document",
    "runs.Assessment": "findings",
    "ingest.Arrival": "spans",
    "evaluation.Result": "evaluation",
    "replay.FrozenItem": "spec",
    "replay.Batch": "reason",
    "replay.KeptAnswers": "answers",
    "replay.Trial": "misses error",
    "investigations.Investigation": "summary flag_reason facts_requested",
    "investigations.Review": "reason",
    "investigations.Candidate": "title tags",
    "diagnosis.Diagnosis": "record",
    "datasets.Item": "title tags",
    "datasets.DatasetVersion": "note",
    "releases.Comparison": "terms verdict disclosures",
    "releases.Remediation": "summary",
    "releases.ReleaseCandidate": "exit_reason",
    "releases.WriteBack": "reason",
    "kernel.LedgerEntry": "reason",
}
"""The marker test finds its marker in each of these before the erasure."""

UNREADABLE = {"ingest.Source": "spans"}
"""Compressed against the run's payload, so the test checks that the rows go."""

NO_CUSTOMER_TEXT = {
    # Hashes, salts and keys, and words that the product chooses.
    "kernel.LedgerEntry": "actor event agent subject reason_salt reason_hash content_hash details previous_hash hash",
    "kernel.QueuedEntry": "event agent subject content_hash",
    "kernel.Schedule": "task",
    "runs.Payload": "salt",
    "runs.ErasedSpend": "by_model",
    "runs.TrafficHour": "model durations",
    "evaluation.ItemTest": "subject mistakes",
    "evaluation.Recheck": "answers basis",
    "replay.FrozenItem": "digest kind",
    "replay.Batch": "purpose limits faults dataset changed",
    "replay.Trial": "token runner tools writes tool_uses lines spent extra_spent",
    "investigations.Investigation": "signature layer",
    "diagnosis.Diagnosis": "problem model evidence_hash layer",
    "datasets.DatasetVersion": "digest",
    "releases.Comparison": "evaluators code_changes tool_settings",
    "releases.SigningKey": "key_id public_pem",
    "releases.Evidence": "digest envelope",
    "webhooks.Delivery": "result",
    # The ids of runs, tasks and traces, which stay so that an erased run is known when it is sent again.
    "runs.Run": "key task customer_hash content_hash",
    "ingest.Arrival": "trace agent",
    # The team's names, settings and code.
    "runs.Agent": "name rules trusted_signs",
    "runs.Tool": "name",
    "runs.Revision": "name fingerprint source",
    "runs.Scenario": "name",
    "runs.ScenarioVersion": "truth digest",
    "evaluation.Evaluator": "name",
    "evaluation.EvaluatorVersion": "definition",
    "replay.SourceTree": "digest archive",
    "replay.KeptFolder": "agent stamp",
    "investigations.Candidate": "key quarantine_owner dataset row",
    "datasets.Dataset": "name",
    "datasets.Item": "key quarantine_owner digest",
    "datasets.Experiment": "tag",
    "releases.ReleaseCandidate": "branch tag changes tested rollback_plan",
    "releases.WriteBack": "evidence_digest reference flag",
    "releases.PolicyVersion": "policy",
    "webhooks.Webhook": "url events agent nonce passed_limits",
    # The team's accounts and processes.
    "kernel.User": "password username first_name last_name email agents",
    "kernel.Token": "prefix digest agent",
    "auth.Permission": "name codename",
    "auth.Group": "name",
    "contenttypes.ContentType": "app_label model",
    "sessions.Session": "session_key session_data",
    "operations.WorkerProcess": "name slots",
    "operations.SignInAttempt": "name address",
    "operations.ExternalIdentity": "issuer subject",
    "operations.Installation": "folder_id",
    # Nothing writes to it.
    "admin.LogEntry": "object_id object_repr change_message",
}


def listed(*tables):
    return {f"{model}.{name}" for table in tables for model, names in table.items() for name in names.split()}
