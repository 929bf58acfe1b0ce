"""The `Provider` interface, the OpenAI-compatible client, cassettes and usage."""

from harness.chat.call import Call, Message, Reply
from harness.chat.question import Question
from harness.llm.provider import Provider, Usage
from harness.llm.recording.model_store import ModelStore
from harness.llm.settings import LiveSettings

__all__ = [
    "Call",
    "LiveSettings",
    "Message",
    "ModelStore",
    "Provider",
    "Question",
    "Reply",
    "Usage",
]
