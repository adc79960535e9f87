import json
import sys
import traceback

from frontdesk.chat import respond

for line in sys.stdin:
    try:
        reply = respond(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
