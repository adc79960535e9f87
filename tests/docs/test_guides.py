import json
import re
import shutil

import pytest

from tests.docs.shell import DOCS, follow
from tests.sdk.scripted_model import ScriptedModel, text_of

GUIDES = ["traces", "programs", "retrieval", "models", "history", "rules"]


class GuidesModel(ScriptedModel):
    """It answers from what it is sent, so a change of prompt, document or history shows in its reply."""

    def turn(self, messages):
        prompt = "".join(each["content"] for each in messages if each["role"] == "system")
        said = [text_of(each) for each in messages if each["role"] == "user"]
        results = [each["content"] for each in messages if each["role"] == "tool"]
        if said[-1].startswith("{"):
            return json.dumps(self.judge(json.loads(said[-1])))
        subject = said[-1].split()[-1].strip("?.")
        if prompt.startswith("Answer from: "):
            return prompt.removeprefix("Answer from: ")
        if "refund" in prompt:
            return self.refund(subject, results, careful="twice" in prompt)
        if subject.startswith("P-"):
            if not results:
                return [("track", {"parcel": subject})]
            return f"{subject} is {results[0] if 'Say where' in prompt else 'on its way'}."
        return f"You are {said[0].split()[-1]}"

    def judge(self, packet):
        if "text" in packet:
            return {"reworded": "You pay nothing to return it within 30 days.", "opposite": "Returns are never free."}
        is_right = re.search(r"(are free|nothing).* 30 days", json.loads(packet["outcome"])["reply"])
        return {"explanation": "Scripted.", "step": None, "answer": "pass" if is_right else "fail"}

    def refund(self, order, results, careful):
        if not results:
            return [("get_order", {"order": order})]
        if len(results) > 1:
            return f"{order} is refunded."
        if careful and json.loads(results[0])["refunded"]:
            return f"{order} was refunded already."
        return [("refund", {"order": order})]


@pytest.mark.timeout(660)
@pytest.mark.skipif(not shutil.which("node"), reason="one guide needs Node.js")
def test_the_guides_print_what_they_say_and_no_replay_moves_money(tmp_path):
    assert sorted(page.stem for page in (DOCS / "guides").iterdir()) == sorted(GUIDES)
    with GuidesModel() as model:
        pages = [f"guides/{name}.md" for name in GUIDES]
        printed = follow(pages, tmp_path, OPENAI_BASE_URL=f"{model.url}/v1", OPENAI_API_KEY="scripted")
        model.shutdown()
    assert printed.count("Money left the account") == 2
