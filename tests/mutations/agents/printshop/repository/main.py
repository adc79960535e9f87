import json
import sys
import traceback

from pressroom.app import handle

for line in sys.stdin:
    try:
        reply = handle(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
