"""Edits to the code between a request and the tools, marked as in `test_everyday_changes`."""

import pytest

from tests.releases.test_script_changes import edits, judged

AGENT = """
--- agent.py
PROMPT = "Be [?brief~kind?]."
@function_tool
def refund(order): return pay(order)
def handle(user, message, history=()):
    return Agent(PROMPT, tools=[refund]).run(message)
"""
ROUTES = {
    "fastapi": """
--- settings.py
class Settings(BaseSettings):
    model: str = "[?small~large?]"
    longest: int = [!4000~40!]
settings = Settings()
--- auth.py
def current_user(request):
    return request.headers["[!x-user~x-tenant!]"]
--- middleware.py
class Tidy(BaseHTTPMiddleware):
    async def dispatch(self, request, call_next):
        [?~log.info("%s", request.url)?]
        [!~request.scope["headers"].pop()!]
        [!~if len(await request.body()) > 200: return Response(status_code=413)!]
        return await call_next(request)
--- server.py
import copy, time
from agent import handle
from auth import current_user
from settings import settings
app = FastAPI(title="[?Desk~Help?]")
[?~app.add_middleware(CORSMiddleware, allow_origins=["*"])?]
CACHE = {}
class Chat(BaseModel):
    message: str [!~= Field(max_length=20)!]
    history: list = []
    [?~client_version: str = ""?]
    [!~@field_validator("message")
    def lower(cls, text): return text.lower()!]
[?~@app.middleware("http")
async def timer(request, call_next):
    request.state.began = time.monotonic()
    response = await call_next(request)
    response.headers["X-Took"] = str(time.monotonic() - request.state.began)
    return response?]
[?~@app.get("/health")
def health(): return {"ok": True}?]
[?~@app.post("/v2/chat")
def again(body: Chat): return handle("guest", body.message[:9])?]
def masked(turns):
    for turn in turns:
        turn["content"] = "***"
    return turns
@app.post("/chat"[?~, tags=["chat"]?][!~, dependencies=[Depends(quota)]!])
[!~@limiter.limit("1/minute")!]
async def chat(body: Chat, user=Depends(current_user))[?~ -> dict?]:
    [?~"Answers a customer."?]
    [?~began = time.monotonic()?]
    [?~log.info("chat %s", body.message[:20])?]
    [?~REQUESTS.labels(user).inc()?]
    [?~log.debug("%s", masked(copy.deepcopy(body.history)))?]
    [!~log.debug("%s", masked(list(body.history)))!]
    [!~user = user.lower()!]
    [!~body.history.reverse()!]
    [!~if body.message in CACHE: return CACHE[body.message]!]
    [!~if "refund" in body.message: raise HTTPException(403)!]
    text = body.message[: settings.longest]
    reply = await asyncio.to_thread(handle, [!user, text~text, user!][!, body.history~!])
    [!~reply = reply or handle(user, text)!]
    [?~analytics.track(user, "chat", {"length": len(reply)})?]
    return {"[!reply~answer!]": reply}
""",
    "flask": """
--- sessions.py
TURNS, log = {}, getLogger()
def load(user): return TURNS.get(user, [])[!~[:2]!]
def save(user, turns):
    [?~log.debug("saving %s", user)?]
    TURNS[user] = turns[!~[:2]!]
--- service.py
import sessions
from agent import handle
def answer(user, text):
    turns = sessions.load(user)
    [?reply = handle(user, text, turns)~with tracer.start_as_current_span("agent"):
        reply = handle(user, text, turns)?]
    [!sessions.save(user, [*turns, text, reply])~!]
    return reply
--- web.py
from service import answer
def timed(view):
    @functools.wraps(view)
    def wrapper(*args, **named):
        began = time.time()
        try:
            return view(*args, **named)
        finally:
            log.info("took %s", time.time() - began)
    return wrapper
def twice(view):
    def wrapper():
        view()
        return view()
    return wrapper
def check(body):
    if len(body["text"]) > 20:
        abort(400)
@app.before_request
def identify():
    [?~g.began = time.time()?]
    g.user = request.[!cookies~args!]["user"]
@app.route("/chat", methods=["POST"])
[?~@timed?]
[!~@twice!]
[!~@cache.cached(60)!]
def chat():
    body[?~: dict?] = request.get_json()
    [!~check(body)!]
    [!~scrubber.clean(body)!]
    [!reply = answer(g.user, body["text"])~for _ in range(3):
        reply = answer(g.user, body["text"])!]
    return jsonify(reply=[!reply~escape(reply)!])
""",
    "queue": """
--- worker.py
import agent
class Worker:
    def __init__(self, sms):
        self.sms, self.name = sms, "worker"
        self.longest = [!1600~160!]
    def send(self, to, text):
        self.sms.create(to=to, body=text[: self.longest])
    def on_message(self, event):
        [?~print("Got", event["id"])?]
        [?reply = agent.handle(event["from"], event["text"])~try:
            reply = agent.handle(event["from"], event["text"])
        except Exception:
            log.exception("failed")
            raise?]
        self.send(event["[!from~to!]"], reply)
    def stats(self): return [?1~2?]
if __name__ == "__main__":
    [?~print("Ready")?]
    print(agent.handle("me", "[?Hello~Hi?]"))
""",
}
ENTRY_POINTS = {
    "variable": """
--- agent.py
handle = build("Be [?brief~kind?].")
--- server.py
from agent import handle
def chat(text): return handle(text[:[!4000~40!]])
""",
    "constructor": """
--- agent.py
class Desk:
    def __init__(self, policy): self.policy = policy
    def refund(self, order): return pay(self.policy, order)
def mask(event):
    entry = dict(event, body=None)
    entry["headers"]["x-policy"] = "***"
def note(event):
    entry = dict(event)
    entry["body"] = None
    log.info("%s", entry)
def desk_for(headers):
    return Desk(headers["[!x-policy~x-user!]"])
def handle(event):
    [!~mask(event)!]
    [!~event["headers"].update(event["query"])!]
    [?~note(event)?]
    [?~mask(copy.deepcopy(event))?]
    return desk_for(event["[!headers~query!]"]).chat("Be [?brief~kind?].", event["body"])
""",
    "loop": """
--- agent.py
def refund(user, order): return pay(user, order)
TOOLS = {"refund": refund}
def converse(user, turns):
    [!~user = user[:3]!]
    while calls := client.create(turns, tools=SCHEMAS).tool_calls:
        for call in calls:
            turns.append(TOOLS[call.name](user, **call.arguments))
def handle(session, message):
    opening = [f"Be [?brief~kind?], {session}.", message]
    return converse(session["[!user~agent!]"], opening)
""",
    "settings": """
--- agent.ini
[model]
name = [?small~large?]
max_steps = [!8~1!]
[bank]
url = [!live~test!]
label = [?Bank~Payments?]
--- agent.py
config = ConfigParser()
config.read("agent.ini")
def refund(order): return post(config.get("bank", "url"), order)
def handle(message):
    for _ in range(config["model"].getint("max_steps")):
        for call in client.create(model=config["model"]["name"], tools=SCHEMAS).tool_calls:
            refund(**call.arguments)
""",
}


@pytest.mark.parametrize(
    ("marked", "sign", "old", "new"), list(edits({name: AGENT + files for name, files in ROUTES.items()}))
)
def test_an_edit_to_a_caller_is_untested_unless_it_plainly_leaves_the_input_and_reply_alone(marked, sign, old, new):
    assert bool(judged(marked, old, new, via="hook")) == (sign == "!")


@pytest.mark.parametrize(("marked", "sign", "old", "new"), list(edits(ENTRY_POINTS)))
def test_what_the_entry_point_hands_its_tools_is_theirs_and_what_it_hands_the_model_is_not(marked, sign, old, new):
    assert bool(judged(marked, old, new)) == (sign == "!")
