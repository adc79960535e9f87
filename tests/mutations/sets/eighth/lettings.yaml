broken:
  tenancy-context-reset-before-the-desk-answers:
    kind: code
    edit:
      - [lettings/app.py, "    enquiry.set(", "    token = enquiry.set("]
      - [lettings/app.py, "    desk = await router.route(message)\n", "    try:\n        desk = await router.route(message)\n    finally:\n        enquiry.reset(token)\n"]
