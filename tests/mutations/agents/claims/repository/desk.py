import json
from pathlib import Path

import config
import insurer
import llm
import sterling
from prompt import INSTRUCTIONS

HERE = Path(__file__).parent
TOOLS = json.loads((HERE / "tools.json").read_text())
PLANS = json.loads((HERE / "knowledge" / "plans.json").read_text())


class ClaimsDesk:
    def __init__(self, policy, channel):
        self.policy = policy
        self.channel = channel

    def chat(self, message, history):
        items = [*history, {"role": "user", "content": message}]
        for _ in range(config.MAX_STEPS):
            output = llm.create_response(instructions=INSTRUCTIONS, input=items, tools=TOOLS)
            calls = [item for item in output if item["type"] == "function_call"]
            if not calls:
                return llm.text_of(output)
            items += output
            for call in calls:
                result = self.run_tool(call["name"], json.loads(call["arguments"]))
                items.append({"type": "function_call_output", "call_id": call["call_id"], "output": json.dumps(result)})
        return "Sorry, I could not finish that. Please call us."

    def run_tool(self, name, arguments):
        if name not in {tool["name"] for tool in TOOLS}:
            return {"error": f"There is no tool {name}."}
        try:
            return getattr(self, name)(**arguments)
        except OSError as error:
            return {"error": str(error)}

    def get_policy(self):
        return insurer.call(f"/policies/{self.policy}")

    def latest_claim(self):
        claims = insurer.call(f"/policies/{self.policy}/claims")["claims"]
        return max(claims, key=lambda claim: claim["opened"], default={})

    def search_cover(self, query):
        words = set(query.lower().split())
        passages = []
        for section in (HERE / "knowledge" / "cover.md").read_text().split("\n## ")[1:]:
            title, _, text = section.partition("\n")
            if words & set(title.lower().split()):
                passages.append({"title": title, "text": text.strip()})
        return {"passages": passages}

    def open_claim(self, treated_on, amount, summary):
        policy = self.get_policy()
        billed = sterling.to_pence(amount)
        payable = max(billed - policy["excess_pence"], 0) * PLANS[policy["plan"]]["percent"] // 100
        claim = {"policy": self.policy, "channel": self.channel, "treated_on": treated_on, "summary": summary}
        made = insurer.call("/claims", claim | {"billed_pence": billed, "payable_pence": payable})
        return {"claim": made["claim"], "billed": sterling.show(billed), "payable": sterling.show(payable)}

    def refer_to_assessor(self, reason):
        made = insurer.call("/referrals", {"policy": self.policy, "team": config.REFERRAL_TEAM, "reason": reason})
        return {"referral": made["referral"]}
