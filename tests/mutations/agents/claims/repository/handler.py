import json

import unmark
from desk import ClaimsDesk

import resolveai_sdk as resolveai

resolveai.declare(read=["get_policy", "latest_claim", "search_cover"])


def respond(status, body):
    headers = {"content-type": "application/json"}
    return {"statusCode": status, "headers": headers, "body": json.dumps(body, ensure_ascii=False)}


@resolveai.agent("claims")
def post_chat(event):
    headers = event["headers"]
    if "x-policy" not in headers:
        return respond(401, {"error": "Please sign in."})
    body = json.loads(event["body"])
    desk = ClaimsDesk(headers["x-policy"], headers.get("x-channel", "web"))
    reply = desk.chat(body["message"], body.get("history", []))
    return respond(200, {"reply": unmark.plain(reply)})
