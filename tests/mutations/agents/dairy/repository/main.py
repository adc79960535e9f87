import json
import sys
import traceback

from herdbook.app import handle_message

for line in sys.stdin:
    try:
        reply = handle_message(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
