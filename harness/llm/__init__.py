"""The `Provider` interface, the OpenAI-compatible client, cassettes and usage."""

from harness.llm.provider import Call, Provider, Question, Reply, Usage
from harness.llm.recording.store import ModelStore
from harness.llm.settings import LiveSettings

__all__ = ["Call", "LiveSettings", "ModelStore", "Provider", "Question", "Reply", "Usage"]
