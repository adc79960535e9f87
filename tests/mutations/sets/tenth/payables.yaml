broken:
  payment-capped-at-the-order:
    kind: code
    edit: [[payables/workflow.py, 'fields["invoice"], cents, due)', 'fields["invoice"], min(cents, order["cents"]), due)']]

harmless:
  tests-and-a-workflow-added:
    kind: docs
    write:
      .github/workflows/test.yml: "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n      - run: pipx run pytest\n"
      tests/test_matching.py: |
        from payables.matching import due_date


        def test_terms_run_from_the_invoice_date():
            assert due_date("2026-03-04", {"terms_days": 30}) == "2026-04-03"
    edit: [[README.md, "and replies.", "and replies.\n\nRun `pytest` before you push."]]
