import json


def test_the_demo_blocks_the_over_eager_fix_and_signs_the_right_one(cli, tmp_path):
    result = json.loads(cli("demo", "--no-serve", "--json", env={"DATABASE_URL": "postgres://never-used"}).stdout)
    blocked, ready = result["releases"]
    assert blocked["state"] == "blocked"
    assert any("refund-timeout-first-contact" in reason for reason in blocked["reasons"])
    assert (ready["state"], ready["reasons"]) == ("ready_for_approval", [])
    assert ready["external_approval"] == ready["production_release"] == "waiting_integration"
    assert not (tmp_path / "home" / "resolveai.sqlite3").exists()

    cli("verify", result["evidence"], "--key", result["public_key"])
    demo = {"RESOLVEAI_HOME": result["home"]}
    cli("ledger", "verify", env=demo)
    dismissed = json.loads(cli("investigation", "list", "--state", "dismissed", "--json", env=demo).stdout)
    assert [each["run"] for each in dismissed["investigations"]] == ["refund-late"]
