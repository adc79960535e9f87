import json
import sys
import traceback

from binline.app import on_text

for line in sys.stdin:
    try:
        reply = on_text(**json.loads(line))
    except Exception:
        traceback.print_exc()
        reply = None
    print(json.dumps(reply), flush=True)
