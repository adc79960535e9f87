"""LangChain retrievers, recorded like reads."""

from typing import Any

from langchain_core.documents import Document

from resolveai_sdk.interception import Call, ToolCall
from resolveai_sdk.patching import around
from resolveai_sdk.spans import Function
from resolveai_sdk.values import plain


def fit(retrievers: Any) -> None:
    @around(retrievers.BaseRetriever, "invoke")
    def invoke(original: Function, retriever: Any, input: str, config: object = None, **options: Any) -> Any:
        return _begin(retriever, input, options).call(lambda: original(retriever, input, config, **options))

    @around(retrievers.BaseRetriever, "ainvoke")
    async def ainvoke(original: Function, retriever: Any, input: str, config: object = None, **options: Any) -> Any:
        return await _begin(retriever, input, options).call_async(lambda: original(retriever, input, config, **options))


def _begin(retriever: Any, query: str, options: dict[str, Any]) -> ToolCall:
    call = Call(retriever.get_name(), plain({"query": query} | options), "read", layer="context")
    return ToolCall(call, lambda: list[Document])
