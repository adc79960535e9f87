import pytest

from kernel.documents import dumps, loads
from replay.sources.discovery import likely_launchers
from replay.sources.providers import model_access

OPENAI = ["api.openai.com", "$OPENAI_BASE_URL"]


@pytest.mark.parametrize(
    ("source", "models", "hosts"),
    [
        ('"""Spans in the GenAI conventions, as for Gemini."""\nimport openai', [], OPENAI),
        ('from langchain.agents import create_agent\ncreate_agent("gpt-5")', [], OPENAI),
        ("import openai, anthropic", ["gpt-5"], OPENAI),
        ('DEFAULT = "anthropic/claude-sonnet-4-5"', ["gpt-5"], ["api.anthropic.com", "$ANTHROPIC_BASE_URL", *OPENAI]),
        ("import openai", ["meta-llama/Llama-4"], OPENAI),
        ("import litellm", ["gpt-5"], OPENAI),
        ("import openai", ["our-own-model"], OPENAI),
        (
            'from anthropic import AnthropicBedrock\nAnthropicBedrock(aws_region="eu-west-1")',
            ["eu.anthropic.claude-sonnet-4-5-v1:0"],
            ["bedrock-runtime.eu-west-1.amazonaws.com"],
        ),
        (
            'from google import genai\ngenai.Client(vertexai=True, location="europe-west4")',
            [],
            ["europe-west4-aiplatform.googleapis.com", "oauth2.googleapis.com"],
        ),
        ('import openai\nURL = "https://openrouter.ai/api/v1"', ["anthropic/claude-sonnet-4.5"], ["openrouter.ai"]),
    ],
)
def test_the_hosts_are_those_of_the_provider_that_the_agent_really_uses(source, models, hosts):
    assert model_access({"agent.py": source}, models).model_hosts == hosts


@pytest.mark.parametrize("models", [[], ["our-own-model"]])
def test_a_key_that_only_the_framework_reads_is_listed(models):
    source = "from pydantic_ai import Agent\nagent = Agent(settings.model)"
    assert model_access({"agent.py": source}, models) == (["$OPENAI_BASE_URL"], ["OPENAI_API_KEY"])


@pytest.mark.parametrize(
    ("code", "launcher"),
    [
        ({"agent.py": "def _trim(message): ...\ndef handle(message): ..."}, {"entry": "agent:handle"}),
        ({"tools.mjs": "", "agent.mjs": "await json(process.stdin)"}, {"command": ["node", "agent.mjs"]}),
        (
            {
                "package.json": '{"scripts": {"build": "tsc", "start": "node dist/server.js"}}',
                "src/server.ts": "app.post('/chat', () => { const { messages } = req.body }).listen(port)",
            },
            {
                "command": ["node", "dist/server.js"],
                "build": ["npm", "run", "build"],
                "request": {"path": "/chat"},
                "input": {"messages": "{{messages}}"},
            },
        ),
    ],
)
def test_the_launcher_is_found_for_an_agent_with_no_line_of_ours(code, launcher):
    assert loads(dumps(likely_launchers(code))) == [launcher]
