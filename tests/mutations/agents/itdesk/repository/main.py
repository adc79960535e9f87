import json
import sys
import traceback

from itdesk.bot import on_message

for line in sys.stdin:
    try:
        reply = on_message(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
