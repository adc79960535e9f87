import json
import sys
import traceback

from cardhelp.service import handle

for line in sys.stdin:
    try:
        reply = handle(json.loads(line)["request"])
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
