from pydantic_ai import ModelMessage, ModelRequest, ModelResponse, TextPart, UserPromptPart


def to_messages(turns: list[dict]) -> list[ModelMessage]:
    return [
        ModelRequest(parts=[UserPromptPart(turn["content"])])
        if turn["role"] == "user"
        else ModelResponse(parts=[TextPart(turn["content"])])
        for turn in turns
    ]
