import json
import sys
import traceback

from handler import post_chat

for line in sys.stdin:
    try:
        response = json.dumps(post_chat(**json.loads(line)), ensure_ascii=False)
    except Exception:
        traceback.print_exc()
        response = None
    print(json.dumps(response), flush=True)
