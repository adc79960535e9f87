import json
import sys
import traceback

from donorline.assistant import reply_to

for line in sys.stdin:
    try:
        reply = reply_to(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
