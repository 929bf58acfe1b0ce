"""The `Provider` interface, the OpenAI-compatible client, cassettes and usage."""

from harness.llm.provider import Call, Provider, Question, Reply, Usage
from harness.llm.settings import LiveSettings
from harness.llm.store import ModelStore

__all__ = ["Call", "LiveSettings", "ModelStore", "Provider", "Question", "Reply", "Usage"]
