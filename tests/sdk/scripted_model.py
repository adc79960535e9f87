"""A scripted model on loopback that speaks Chat Completions, Responses and Anthropic's Messages."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

INPUT_TOKENS, OUTPUT_TOKENS = 11, 7


class ScriptedModel(ThreadingHTTPServer):
    """`script[message]` lists the turns that follow that user message: text, or a list of `(tool, arguments)`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.failures, self.requests = {}, [], []
        self.posted = []
        """What was posted to /back-end, which stands for any other service."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def turn(self, messages):
        texts = [text_of(each) for each in messages]
        last = max(index for index, text in enumerate(texts) if text in self.script)
        made = sum(map(calls_in, messages[last:]))
        for turn in self.script[texts[last]]:
            if made <= 0:
                return turn
            made -= len(turn)
        raise AssertionError("The script has run out.")


def calls_in(message):
    blocks = message["content"] if isinstance(message.get("content"), list) else [message]
    return len(message.get("tool_calls") or ()) + sum(
        each.get("type") in ("function_call", "tool_use") for each in blocks
    )


def text_of(message):
    content = message.get("content") if message.get("role") == "user" else None
    return "".join(part.get("text", "") for part in content) if isinstance(content, list) else content


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/back-end":
            self.server.posted.append(body)
            return self.reply(200, "application/json", "{}")
        self.server.requests.append(body)
        if self.server.failures:
            error = {"error": {"type": "rate_limit_error", "message": "Slow down."}}
            return self.reply(self.server.failures.pop(0), "application/json", json.dumps(error))
        messages = body.get("messages") or body["input"]
        turn = self.server.turn([{"role": "user", "content": messages}] if isinstance(messages, str) else messages)
        text, calls = (turn, []) if isinstance(turn, str) else (None, turn)
        speak = {"completions": chat, "responses": responses, "messages": anthropic_messages}[self.path.split("/")[-1]]
        whole, events = speak(text, [(f"call_{uuid4().hex}", name, arguments) for name, arguments in calls])
        if not body.get("stream"):
            return self.reply(200, "application/json", json.dumps(whole))
        lines = [f"event: {each.get('type', 'message')}\ndata: {json.dumps(each)}\n\n" for each in events]
        return self.reply(200, "text/event-stream", "".join(lines) + ("data: [DONE]\n\n" if speak is chat else ""))

    def reply(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def chat(text, calls):
    tool_calls = [
        {"index": index, "id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for index, (id, name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
    choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
    head = {"id": uuid4().hex, "object": "chat.completion", "created": 1, "model": "scripted-1"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS, "total_tokens": 18}
    deltas = [message] if calls else [{"role": "assistant", "content": letter} for letter in text]
    chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks += [{"choices": [choice | {"delta": {}}]}, {"choices": [], "usage": usage}]
    whole = head | {"choices": [choice | {"message": message}], "usage": usage}
    return whole, [head | {"object": "chat.completion.chunk"} | chunk for chunk in chunks]


def responses(text, calls):
    said = {"type": "output_text", "text": text, "annotations": []}
    output = [
        {"type": "function_call", "id": id, "call_id": id, "name": name, "arguments": json.dumps(arguments)}
        for id, name, arguments in calls
    ] or [{"type": "message", "id": uuid4().hex, "role": "assistant", "status": "completed", "content": [said]}]
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": 18}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    head = {"id": uuid4().hex, "object": "response", "created_at": 1, "model": "scripted-1", "output": []}
    whole = head | {"status": "completed", "output": output, "usage": usage}
    deltas = [{"type": "response.output_text.delta", "delta": letter} for letter in text or ""]
    return whole, [
        {"type": "response.created", "response": head},
        *deltas,
        {"type": "response.completed", "response": whole},
    ]


def anthropic_messages(text, calls):
    blocks = [{"type": "tool_use", "id": id, "name": name, "input": arguments} for id, name, arguments in calls]
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    usage = {"input_tokens": INPUT_TOKENS - 5, "cache_read_input_tokens": 5, "output_tokens": 1}
    head = {"id": "m", "type": "message", "role": "assistant", "model": "scripted-1", "content": [], "usage": usage}
    counted = {"output_tokens": OUTPUT_TOKENS}
    whole = head | stop | {"content": blocks or [{"type": "text", "text": text}], "usage": usage | counted}
    deltas = [{"type": "text_delta", "text": letter} for letter in text or ""]
    return whole, [
        {"type": "message_start", "message": head},
        {"type": "content_block_start", "index": 0, "content_block": (blocks or [{"type": "text", "text": ""}])[0]},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": counted},
        {"type": "message_stop"},
    ]
