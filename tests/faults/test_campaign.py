from tests.faults.campaign import campaign


def test_one_round_of_faults_loses_nothing_repeats_nothing_and_approves_nothing_falsely(tmp_path):
    result = campaign(tmp_path, at_least=7, seed=1)

    assert all(result["acknowledged"].values())
    assert result["trials"]["replaced"]
