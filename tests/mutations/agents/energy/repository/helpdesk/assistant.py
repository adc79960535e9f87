import os
from pathlib import Path
from string import Template
from typing import Literal

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.structured_output import ToolStrategy
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

from helpdesk import text
from helpdesk.billing import Billing
from helpdesk.safety import EmergencyCheck
from helpdesk.tools import Customer, build_tools


class Answer(BaseModel):
    """The reply to the customer."""

    topic: Literal["bill", "meter", "plan", "other"]
    text: str


def chat_model(name, temperature):
    return ChatOpenAI(model=name, temperature=temperature, base_url=os.environ["OPENAI_BASE_URL"])


class Assistant:
    def __init__(self, config):
        self.config = config
        self.emergency = EmergencyCheck(**config["emergency"])
        prompt = Template(Path(__file__).with_name("prompt.md").read_text())
        middleware = [ModelCallLimitMiddleware(run_limit=6, exit_behavior="error")]
        self.graph = create_agent(
            chat_model(**config["model"]),
            build_tools(Billing(**config["billing"]), config["plans"]),
            system_prompt=prompt.safe_substitute(config["plans"]),
            response_format=ToolStrategy(Answer),
            context_schema=Customer,
            middleware=middleware,
        )

    def reply(self, account, message, history):
        message = text.clean(message)
        if self.emergency.matches(message):
            return self.emergency.advice
        recent = history[-self.config["chat"]["history"] :]
        messages = [*recent, {"role": "user", "content": message}]
        state = self.graph.invoke({"messages": messages}, context=Customer(account))
        return text.render(state["structured_response"], self.config["notices"])
