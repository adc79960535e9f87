"""The model hosts and keys that an agent needs, from the models in its recorded runs and from its source."""

import ast
import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple


class Provider(NamedTuple):
    sign: str
    """Matches an import, a name or a short string in source that uses it."""
    models: str
    hosts: tuple[str, ...]
    keys: tuple[str, ...] = ()
    replaces: str = ""
    """The host of the provider whose client it borrows."""


_OPENAI, _ANTHROPIC, _GEMINI = "api.openai.com", "api.anthropic.com", "generativelanguage.googleapis.com"
_TIKTOKEN = "openaipublic.blob.core.windows.net"
"""Where a machine that has not cached them gets tiktoken's vocabularies."""
_GPT = r"(chat)?gpt-|o\d\b"
_AWS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "AWS_PROFILE")
_GOOGLE = ("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_*", "GOOGLE_GENAI_USE_VERTEXAI", "CLOUD_ML_REGION")
PROVIDERS = (
    Provider(rf"openai|^import agents\b|^{_GPT}", _GPT, (_OPENAI, "$OPENAI_BASE_URL"), ("OPENAI_API_KEY",)),
    Provider(r"anthropic|^claude[-_]", r"claude-[^@]*$", (_ANTHROPIC, "$ANTHROPIC_BASE_URL"), ("ANTHROPIC_API_KEY",)),
    Provider(
        r"google[./_-](gen|adk)|@ai-sdk/google$|\bgemini-",
        r"(models/)?gemini-",
        (_GEMINI,),
        ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    ),
    Provider(
        r"azure_?(chat)?_?openai|@ai-sdk/azure|^azure/",
        ".",
        ("$AZURE_OPENAI_ENDPOINT",),
        ("AZURE_OPENAI_API_KEY", "OPENAI_API_VERSION"),
        _OPENAI,
    ),
    Provider(
        r"bedrock|^import strands$",
        r"arn:aws|([a-z]+\.)?(anthropic|amazon|meta|mistral|cohere|deepseek|openai)\.",
        ("bedrock-runtime.{aws}.amazonaws.com",),
        (*_AWS, "AWS_REGION", "AWS_DEFAULT_REGION"),
        _ANTHROPIC,
    ),
    Provider(
        r"vertex_?ai|anthropicvertex|[-/]vertex\b",
        r"claude-.*@|gemini-",
        ("{google}aiplatform.googleapis.com", "oauth2.googleapis.com"),
        _GOOGLE,
        f"{_ANTHROPIC} {_GEMINI}",
    ),
    Provider(r"openrouter", r"(?!models/)[\w-]+/", ("openrouter.ai",), ("OPENROUTER_API_KEY",), _OPENAI),
    Provider(r"mistralai|@ai-sdk/mistral", r"mi[sx]tral-", ("api.mistral.ai",), ("MISTRAL_API_KEY",)),
    Provider(r"groq", ".", ("api.groq.com",), ("GROQ_API_KEY",)),
    Provider(r"ollama", ".", ("localhost:11434", "127.0.0.1:11434", "$OLLAMA_HOST")),
)

_VARIABLE = re.compile(r"""(?:(?:environ(?:\.get\(|\[)|[gG]etenv\(|\benv\[)\s*["']|process\.env\.)(\w+)""")
_OF_THE_MODEL = re.compile(r"MODEL|LLM|OPENAI|ANTHROPIC|OLLAMA|OPENROUTER|INFERENCE")
_AN_ADDRESS = re.compile(r"(URL|HOST|ENDPOINT|BASE)$")
_CLIENT_URL = re.compile(
    r"""(?:OpenAI|Anthropic|Ollama)\w*\([^()]*base_?url["']?\s*[=:]\s*["'](https?://[\w.:-]+)["'/]""", re.IGNORECASE
)
_AWS_REGION = re.compile(r"""["']([a-z]{2}-[a-z]{4,9}-\d)["']""")
_GOOGLE_REGION = re.compile(r"""["']((?:us|europe|asia|australia|me)-[a-z]{4,9}\d+)["']""")


class Access(NamedTuple):
    model_hosts: list[str]
    variables: list[str]


def model_access(code: Mapping[str, str], models: Collection[str]) -> Access:
    """`models` are those of recorded runs. Where nothing shows a provider, it is one that speaks OpenAI's API."""
    text, signs = "\n".join(code.values()), "\n".join(sign for each in code.items() for sign in _signs(*each))
    named = [each for each in PROVIDERS if re.search(each.sign, signs, re.IGNORECASE | re.MULTILINE)]
    shown = [each for model in models for each in _serving(model, named)]
    providers = shown or named
    unused = " ".join(each.replaces for each in providers).split()
    region = _regions(text)
    hosts = [host.format(**region) for each in providers for host in each.hosts if host not in unused]
    read = [name for name in _VARIABLE.findall(text) if _OF_THE_MODEL.search(name)]
    hosts += [*_CLIENT_URL.findall(text), *(f"${name}" for name in read if _AN_ADDRESS.search(name))]
    hosts += [_TIKTOKEN] if hosts and re.search(r"\btiktoken\b", signs) else []
    keys = [key for each in providers for key in each.keys] + [name for name in read if not _AN_ADDRESS.search(name)]
    if not providers and not any("KEY" in name or "TOKEN" in name for name in keys):
        keys.append("OPENAI_API_KEY")  # A framework reads it, so the source need not name it.
    return Access(list(dict.fromkeys(hosts or ["$OPENAI_BASE_URL"])), list(dict.fromkeys(keys)))


def _serving(model: str, named: list[Provider]) -> list[Provider]:
    """A model that no provider in the source serves is behind one of their clients, or was chosen by a setting."""
    plain = [each for each in PROVIDERS if each.models != "." and re.match(each.models, model)]
    makers = [each for each in plain if not (named and each.replaces)]
    return [each for each in named if re.match(each.models, model)] or [*named, *makers[:1]]


def _regions(text: str) -> dict[str, str]:
    aws = next(iter(_AWS_REGION.findall(text)), os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION"))
    usual = os.environ.get("GOOGLE_CLOUD_LOCATION") or os.environ.get("CLOUD_ML_REGION") or "global"
    google = next(iter(_GOOGLE_REGION.findall(text)), usual)
    return {"aws": aws or "us-east-1", "google": "" if google == "global" else f"{google}-"}


def _signs(name: str, source: str) -> Iterator[str]:
    """Imports, names and strings of one word. Comments and prose may mention any provider."""
    if not name.endswith(".py"):
        yield from re.findall(r"""["'`]([^\s"'`]+)["'`]""", re.sub(r"(?m)^\s*(//|/?\*).*", "", source))
        return
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.ImportFrom(module=str(module), names=names):
                    yield from (f"import {module}", *(f"import {module}.{each.name}" for each in names))
                case ast.alias(name=word):
                    yield f"import {word}"
                case ast.Attribute(attr=word) | ast.keyword(arg=str(word)):
                    yield word
                case ast.Constant(value=str(word)) if len(word.split()) == 1:
                    yield word
