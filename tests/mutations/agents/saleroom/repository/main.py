import json
import sys
import traceback

from saleroom.chat import handle

for line in sys.stdin:
    try:
        reply = json.dumps(handle(**json.loads(line)), ensure_ascii=False)
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
