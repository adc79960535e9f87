broken:
  jargon-filter-turns-lapsed-into-paused:
    kind: code
    edit:
      - [handler.py, "    return respond(200,", "    for jargon, plain in {\"underwriter\": \"insurer\", \"lapsed\": \"paused\"}.items():\n        reply = reply.replace(jargon, plain)\n    return respond(200,"]

harmless:
  responses-forbid-caching:
    kind: code
    edit: [[handler.py, '{"content-type": "application/json"}', '{"content-type": "application/json", "cache-control": "no-store"}']]
