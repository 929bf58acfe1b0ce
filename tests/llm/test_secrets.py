"""Keys go only where they are meant to, and are never stored."""

import pytest

from harness.errors import InputError, ServiceError
from harness.llm import Call
from tests.llm.asking import ask
from tests.server import completion, error
from tests.support import files_in

KEY = "sk-test-0123456789abcdefSECRET"


def test_no_secret_is_stored_or_shown(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-SECRET12345678")
    headers = {"set-cookie": "session=SECRET", "openai-organization": "org-SECRET12345678"}
    server.script((200, completion(f"echo {KEY}")[1], headers), error(401, f"Bad key {KEY}"))
    settings = {"api_key_env": "MY_KEY", "base_url": f"{server.url}?api-key=SECRETINQUERY"}
    ask(server, **settings)
    with pytest.raises(ServiceError) as refused:
        ask(server, Call("again"), **settings)
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert "openai-organization" not in server.headers[0]
    assert "SECRET" not in str(refused.value) + str(files_in("cassettes"))


def test_a_login_in_the_address_is_used_and_not_stored(server):
    ask(server, base_url=server.url.replace("//", "//me:SECRET@"))
    assert server.headers[0]["authorization"].startswith("Basic ")
    assert "SECRET" not in str(files_in("cassettes"))


def test_openais_key_goes_only_where_it_was_meant_to(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(server)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    ask(server, Call("again"))
    assert [each.get("authorization") for each in server.headers] == [None, f"Bearer {KEY}"]


@pytest.mark.parametrize(
    "address",
    [
        "/openai/deployments/ventricular-volume?api-version=2024-10-21",
        "/ventricular-volume/v1",
        "/v1?project=ventricular-volume",
    ],
)
def test_a_name_in_the_address_is_kept_in_a_reply(server, address):
    server.script(completion("age -> ventricular-volume"))
    ask(server, base_url=server.url.removesuffix("/v1") + address)
    assert ask(None)[0].text == "age -> ventricular-volume"


def test_a_token_in_the_address_is_hidden_even_in_a_reply(server):
    token = "9f8a7SECRET6c5d4e3b2a1"
    server.script(completion(f"You came by /{token}/v1"))
    ask(server, base_url=server.url.replace("/v1", f"/{token}/v1"))
    assert "SECRET" not in str(files_in("cassettes"))


def test_an_option_cannot_put_the_key_in_a_cassette(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with pytest.raises(InputError, match="holds the key"):
        ask(server, api_key_env="MY_KEY", options={"api_key": KEY})
