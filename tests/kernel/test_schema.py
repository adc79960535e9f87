import jsonschema_rs


def test_the_openapi_schema_is_one_that_other_validators_accept(client, db):
    components = client.get("/api/v1/schema/").json()["components"]
    run = jsonschema_rs.validator_for({"components": components, "$ref": "#/components/schemas/RunDocument"})
    assert run.is_valid({"id": "r-1", "agent": "support", "input": "Hello"})
    assert not run.is_valid({"id": "two\nlines", "agent": "support", "input": "Hello"})


def test_any_unknown_api_path_gets_a_problem_document(client):
    reply = client.get("/api/v1/two%0Alines/")
    assert (reply.status_code, reply.json()["code"]) == (404, "not_found")
