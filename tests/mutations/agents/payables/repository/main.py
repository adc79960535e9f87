import json
import sys
import traceback

from payables.workflow import on_mail

for line in sys.stdin:
    try:
        reply = on_mail(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
