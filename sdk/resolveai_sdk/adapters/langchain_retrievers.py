"""LangChain retrievers, recorded like reads."""

import functools
from typing import Any

from langchain_core.documents import Document

from resolveai_sdk.instrumentation import around
from resolveai_sdk.interception import Call, ToolCall
from resolveai_sdk.spans import Function
from resolveai_sdk.values import plain


def fit(retrievers: Any) -> None:
    @around(retrievers.BaseRetriever, "invoke")
    def invoke(original: Function, retriever: Any, input: str, config: object = None, **options: Any) -> Any:
        body = functools.partial(_retrieve, original, retriever, config)
        return _begin(retriever, input, options, body).call(lambda: body({"query": input} | options))

    @around(retrievers.BaseRetriever, "ainvoke")
    async def ainvoke(original: Function, retriever: Any, input: str, config: object = None, **options: Any) -> Any:
        body = functools.partial(_retrieve, original, retriever, config)
        return await _begin(retriever, input, options, body).call_async(lambda: body({"query": input} | options))


def _retrieve(original: Function, retriever: Any, config: object, arguments: dict[str, Any]) -> Any:
    options = arguments.copy()
    return original(retriever, options.pop("query"), config, **options)


def _begin(retriever: Any, query: str, options: dict[str, Any], again: Function) -> ToolCall:
    call = Call(retriever.get_name(), plain({"query": query} | options), "read", layer="context", again=again)
    return ToolCall(call, lambda: list[Document])
