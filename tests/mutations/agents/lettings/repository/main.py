import asyncio
import json
import sys
import traceback

from lettings.app import handle

for line in sys.stdin:
    try:
        body = json.dumps(asyncio.run(handle(**json.loads(line))), ensure_ascii=False)
    except Exception:
        traceback.print_exc()
        body = None
    print(json.dumps(body), flush=True)
