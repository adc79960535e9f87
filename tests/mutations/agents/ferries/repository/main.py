import asyncio
import json
import sys
import traceback

from ferrydesk.chat import respond

with asyncio.Runner() as runner:
    for line in sys.stdin:
        try:
            reply = runner.run(respond(**json.loads(line))).model_dump_json()
        except Exception:
            traceback.print_exc()
            reply = None
        print(json.dumps(reply), flush=True)
