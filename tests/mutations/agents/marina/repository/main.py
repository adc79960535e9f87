import asyncio
import json
import logging
import sys

from harbour.agent import reply

with asyncio.Runner() as runner:
    for line in sys.stdin:
        try:
            text = runner.run(reply(**json.loads(line)))
        except Exception:
            logging.exception("No reply")
            text = None
        print(json.dumps(text), flush=True)
