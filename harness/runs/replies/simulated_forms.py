"""The simulated expert's answer as JSON, as a tool call, or with log-probabilities."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from harness.chat.call import Call, Reply
from harness.graph import Edge

CONFIDENCE = 0.9
REASON = "This sentence stands for a model's reasoning. "
# About 70 tokens, so that an estimate of a method's cost counts its reasoning.
_SHORT_REASONING = REASON * 6
_EFFECT_KEYS = re.compile(r"effect|target|child|^to$|dst|head", re.IGNORECASE)
_CAUSE_KEYS = re.compile(r"cause|source|parent|^from$|src|tail", re.IGNORECASE)
_COMMENT_KEYS = re.compile(r"reason|expla|rationale|justif|thought|note|step", re.IGNORECASE)
_DEEPEST_SCHEMA = 8


@dataclass(frozen=True)
class SimulatedAnswer:
    text: str
    edges: Sequence[Edge] = ()
    names: Sequence[str] = ()
    rivals: Sequence[str] = ()
    """The other answers to a multiple-choice question."""


def in_requested_form(call: Call, answers: Sequence[SimulatedAnswer]) -> Reply | None:
    """A tool call or JSON, if the call asks for one. There are several answers for `graphs`."""
    options: Mapping[str, Any] = call.options
    answer = answers[0]
    choice = options.get("tool_choice")
    tools = [tool["function"] for tool in options.get("tools", ()) if "function" in tool]
    if tools and choice != "none" and call.messages[-1]["role"] != "tool":
        named = choice.get("function", {}).get("name") if isinstance(choice, dict) else None
        tool = next((each for each in tools if each["name"] == named), tools[0])
        arguments = json.dumps(_Filler(tool.get("parameters", {}), answer).value())
        function: Any = {"name": tool["name"], "arguments": arguments}
        return Reply("", tool_calls=[{"id": "simulated", "type": "function", "function": function}])
    form = options.get("response_format", {})
    if form.get("type") not in ("json_schema", "json_object"):
        return None
    if schema := form.get("json_schema", form).get("schema"):
        if graph := schema.get("properties", {}).get("graphs", {}).get("items"):
            return Reply(json.dumps({"graphs": [_Filler(graph, each).value() for each in answers]}))
        return Reply(json.dumps(_Filler(schema, answer).value()))
    if answer.rivals:
        return Reply(json.dumps({"answer": answer.text}))
    return Reply(json.dumps({"edges": answer.edges, "variables": answer.names}))


def token_chances(text: str, answer: SimulatedAnswer, most_rivals: int) -> list[dict[str, float]]:
    """Each token is certain, but for the choice, which leaves a little to the other options."""
    chances = []
    for token in re.findall(r"\w+|\W", text):
        if token.lower() == answer.text.lower() and answer.rivals:
            rest = math.log((1 - CONFIDENCE) / len(answer.rivals))
            rivals = dict.fromkeys(answer.rivals[: max(0, most_rivals - 1)], rest)
            chances.append({token: math.log(CONFIDENCE), **rivals})
        else:
            chances.append({token: 0.0})
    return chances


class _Filler:
    """Builds a value that fits a JSON schema, with the answer where its keys suggest."""

    def __init__(self, schema: Mapping[str, Any], answer: SimulatedAnswer) -> None:
        self._root, self._answer = schema, answer

    def value(self) -> Any:
        return self._fill(self._root, "", next(iter(self._answer.edges), None), 0)

    def _fill(self, schema: Mapping[str, Any], key: str, edge: Edge | None, depth: int) -> Any:
        schema = self._resolved(schema)
        kind = _kind(schema)
        if "const" in schema or depth > _DEEPEST_SCHEMA:
            return schema.get("const")
        if kind == "object":
            fields = schema.get("properties", {}).items()
            return {name: self._fill(each, name, edge, depth + 1) for name, each in fields}
        if kind == "array":
            return self._array(self._resolved(schema.get("items") or {}), key, edge, depth + 1)
        if kind == "boolean":
            return edge is not None
        if kind in ("number", "integer"):
            share = CONFIDENCE if edge or "confiden" in key else 1 - CONFIDENCE
            low, high = schema.get("minimum", 0), schema.get("maximum", 1)
            return round(low + share * (high - low), 2 if kind == "number" else None)
        return self._string(key, edge, schema.get("enum"))

    def _array(
        self, items: Mapping[str, Any], key: str, edge: Edge | None, depth: int
    ) -> list[Any]:
        edges, kind = self._answer.edges, _kind(items)
        if _COMMENT_KEYS.search(key) or re.search("remov|reject|exclu", key):
            return []
        if kind == "object":
            return [self._fill(items, key, each, depth) for each in edges]
        if kind == "array":
            return [list(each) for each in edges]
        if re.search("edges|relations|links", key):
            return [" -> ".join(each) for each in edges]
        if edge and re.search("pair|edge|ends|link", key):
            return list(edge)
        return list(self._answer.names) if kind == "string" else []

    def _string(self, key: str, edge: Edge | None, allowed: Sequence[Any] | None) -> Any:
        said = (
            _SHORT_REASONING
            if key == "reasoning"
            else "Simulated."
            if _COMMENT_KEYS.search(key)
            else self._answer.text
        )
        if edge and _EFFECT_KEYS.search(key):
            said = edge[1]
        elif edge and _CAUSE_KEYS.search(key):
            said = edge[0]
        if not allowed:
            return said
        matching = (
            each
            for text in (said, self._answer.text)
            for each in allowed
            if str(each).lower() == text.lower()
        )
        return next(matching, allowed[0])

    def _resolved(self, schema: Any) -> Mapping[str, Any]:
        if not isinstance(schema, Mapping):
            return {}
        if "$ref" in schema:
            target: Any = self._root
            for step in schema["$ref"].split("/")[1:]:
                target = target.get(step, {})
            return dict(target)
        variants = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
        return self._resolved(variants[0]) if variants else schema


def _kind(schema: Mapping[str, Any]) -> str:
    kind = schema.get("type", "object" if "properties" in schema else "string")
    return str(kind[0] if isinstance(kind, list) else kind)
