import json
import sys
import traceback

from rounds.app import handle_report

for line in sys.stdin:
    try:
        reply = handle_report(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
