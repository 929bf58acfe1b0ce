"""The flags that choose a language model, the same for every command that can ask one."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from harness.cli.output import note
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.chat.call import Json
    from harness.llm import LiveSettings


def _flag(name: str, metavar: str, help: str, show_default: bool = False) -> Any:
    return Option(name, metavar=metavar, help=help, show_default=show_default)


@dataclass(frozen=True)
class ModelFlags:
    model: Annotated[str | None, _flag("--model", "NAME", "The model, as its server names it.")] = (
        None
    )
    alias: Annotated[
        str | None, _flag("--as", "NAME", "A name for the model with these settings.")
    ] = None
    base_url: Annotated[
        str | None, _flag("--base-url", "URL", "An OpenAI-compatible server; OpenAI's by default.")
    ] = None
    api_key_env: Annotated[
        str | None, _flag("--api-key-env", "NAME", "The variable that holds this server's key.")
    ] = None
    temperature: Annotated[
        str | None,
        _flag("--temperature", "T|none", "The model's, in place of 0.7; `none` sends none."),
    ] = None
    max_tokens: Annotated[
        int | None, _flag("--max-tokens", "N", "In place of the limit of 2,048 tokens a reply.")
    ] = None
    option: Annotated[
        list[str] | None,
        _flag("--option", "KEY=VALUE", "A field for each request, as JSON or text. Repeatable."),
    ] = None
    token_field: Annotated[
        str | None, _flag("--token-field", "FIELD", "max_tokens or max_completion_tokens.")
    ] = None
    max_cost: Annotated[
        float | None, _flag("--max-cost", "USD", "Stop before spending more than this.")
    ] = None
    max_calls: Annotated[
        int | None, _flag("--max-calls", "N", "Stop after this many new calls.")
    ] = None
    prices: Annotated[
        Path | None, _flag("--prices", "FILE", "Prices to use in place of genai-prices'.")
    ] = None
    concurrency: Annotated[int, _flag("--concurrency", "N", "Calls in flight at once.", True)] = 4
    timeout: Annotated[
        float, _flag("--timeout", "SECONDS", "The wait for one whole reply.", True)
    ] = 900
    retries: Annotated[
        int, _flag("--retries", "N", "Further tries after a passing fault.", True)
    ] = 8
    remark: Annotated[
        str | None, _flag("--note", "TEXT", "A remark to store with the cassettes.")
    ] = None

    def __post_init__(self) -> None:
        from harness.llm.key_variables import note_key_variable

        note_key_variable(self.api_key_env)  # Before any method's file is loaded.

    @property
    def name(self) -> str | None:
        """What folders, records and `replay --model` call the model."""
        from harness.llm.recording.model_names import named_edition

        if self.alias is not None and not (self.alias.strip() and self.model):
            raise InputError("--as needs a name, and --model to say which model gets it.")
        if self.alias and "," in self.alias:
            raise InputError("--as cannot hold a comma, which parts the names in a list of models.")
        if self.alias and named_edition(str(self.model)):
            raise InputError(
                "With --as, --model is the server's name for the model; put the edition after the "
                "other name, as in --as NAME.edition3."
            )
        return self.alias or self.model

    def required_name(self) -> str:
        if self.name is None:
            raise InputError("Name the model, as its server does, with --model.")
        return self.name

    def live(self) -> LiveSettings:
        from harness.llm import LiveSettings

        return LiveSettings(
            base_url=self.base_url,
            api_key_env=self.api_key_env,
            concurrency=self.concurrency,
            max_cost=self.max_cost,
            max_calls=self.max_calls,
            prices=self.prices,
            temperature=_temperature(self.temperature),
            max_tokens=self.max_tokens,
            token_field=self.token_field,
            timeout=self.timeout,
            retries=self.retries,
            note=self.remark,
            options=_options(self.option or []),
            served_model=self.model if self.name != self.model else None,
            notify=note,
        )


def _temperature(text: str | None) -> float | Literal["none"] | None:
    try:
        return None if text is None else "none" if text == "none" else float(text)
    except ValueError:
        raise InputError(f"--temperature cannot be {text}; give a number or none.") from None


def _options(pairs: list[str]) -> dict[str, Json]:
    options: dict[str, Json] = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not (name and equals and text):
            raise InputError(f"--option cannot be {pair!r}; give KEY=VALUE, such as top_p=0.9.")
        if name in options:
            raise InputError(f"--option sets {name} twice; give it once.")
        options[name] = _value(name, text)
    return options


def _value(name: str, text: str) -> Json:
    try:
        value: Json = json.loads(text)
    except ValueError:
        # Sent as text, these would be ignored by many servers, or "False" taken for true.
        if text[0] in "{[" or text in ("True", "False", "None"):
            raise InputError(
                f"--option {name} is not valid JSON; write true, false and null in lower case, "
                f"""and quote an object whole, as in '{name}={{"key": false}}'."""
            ) from None
        return text
    return value
