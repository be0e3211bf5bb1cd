"""Model servers that differ from each other as the real ones do.

Statuses, codes and wording follow each provider's documents and source, or its users' reports.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from os.path import commonprefix

from tests.support.fakes.model import FakeModel, completion
from tests.support.fakes.server import Response

KEY = "sk-right-key"
KEY_NAME = "MODEL_KEY"
UNGROUNDED = "Written without the front of the prompt."
EMPTY_PROMISE = "Consider it done."  # said in place of a call that cannot be made
THOUGHT = "Let me think about this."
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def error(status, message, /, **fields):
    return Response(status, {"error": {"message": message, **fields}})


def invalid(message, status=400, code=None, param=None):
    return error(status, message, type="invalid_request_error", param=param, code=code)


def google(status, name, message):
    return Response(status, [error(status, message, code=status, status=name).body])


def silicon(status, code, message):
    return Response(status, {"code": code, "message": message, "data": None})


def ended(finish_reason, **fields):
    return Response(body={"choices": [{"index": 0, "finish_reason": finish_reason, **fields}]})


# What a provider may find wrong with a request's body.


def has(name):
    return lambda body: name in body


def asks_for(kind):
    return lambda body: body.get("response_format", {}).get("type") == kind


def json_mode_without_the_word(body):
    return asks_for("json_object")(body) and "json" not in str(body["messages"]).lower()


def odd_temperature(body):
    return body.get("temperature", 1) != 1


def tools_with_reasoning(body):
    return "tools" in body and body.get("reasoning_effort") != "none"


def thinking_unstreamed(body):
    return body.get("enable_thinking", True) and not body.get("stream")


def loose_schema(body):
    return asks_for("json_schema")(body) and not body["response_format"]["json_schema"].get(
        "strict"
    )


def open_schema(body):
    objects = (each for each in _tables(body.get("response_format")) if "properties" in each)
    return any(each.get("additionalProperties") is not False for each in objects)


def unanchored_pattern(body):
    return any(not (each.startswith("^") and each.endswith("$")) for each in _patterns(body))


def class_in_pattern(body):
    return any(re.search(r"\\[dswDSW]", each) for each in _patterns(body))


def unsigned_call(body):
    return any(turn["tool_calls"][0].get("extra_content") != SIGNATURE for turn in _calling(body))


def call_without_reasoning(body):
    thinks = body.get("thinking") != {"type": "disabled"}
    return thinks and any("reasoning_content" not in turn for turn in _calling(body))


def call_with_empty_reasoning(body):
    thinks = body.get("thinking") != {"type": "disabled"}
    return thinks and not all(turn.get("reasoning_content") for turn in _calling(body))


def _calling(body):
    return [turn for turn in body["messages"] if turn.get("tool_calls")]


def _patterns(body):
    schemas = _tables([body.get("tools"), body.get("response_format")])
    return [each["pattern"] for each in schemas if isinstance(each.get("pattern"), str)]


def _tables(data):
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    for each in data if isinstance(data, list) else ():
        yield from _tables(each)


@dataclass(frozen=True)
class Provider:
    """How one provider answers. Where a failure is None, it has no such failure."""

    model: str
    path: str = "/v1"
    wrong_key: Response | None = None
    wrong_name: Response | None = None
    no_balance: Response | None = None
    filtered: Response | None = None
    too_long: Response | None = None  # without it, a prompt that outgrows the window is cut
    refusals: tuple[tuple[Callable[[dict], bool], Response], ...] = ()
    window: int = 128_000
    reasoning: str | None = None  # the field in which it shows its reasoning
    cached: str | None = "prompt_tokens_details"  # the field of `usage` that counts cache hits
    signs_calls: bool = False
    has_grammar: bool = False  # which holds it to `response_format`, so that it can call no tool


PROVIDERS = {
    "llama-server": Provider(
        "qwen3-8b.gguf",  # it answers to any name
        wrong_key=error(401, "Invalid API Key", type="authentication_error", code=401),
        too_long=error(
            400,
            "the request exceeds the available context size, try increasing it",
            type="exceed_context_size_error",
            code=400,
        ),
        refusals=(
            (
                unanchored_pattern,
                invalid(
                    "JSON schema conversion failed:\nPattern must start with '^' and end with '$'",
                    code=400,
                ),
            ),
            (
                class_in_pattern,
                invalid("Failed to initialize samplers: failed to parse grammar", code=400),
            ),
        ),
        reasoning="reasoning_content",
        has_grammar=True,
    ),
    "openai": Provider(
        "gpt-5.6-luna",
        wrong_key=invalid("Incorrect API key provided: sk-wrong-key.", 401, "invalid_api_key"),
        wrong_name=invalid(
            "The model `misspelt` does not exist or you do not have access to it.",
            404,
            "model_not_found",
        ),
        no_balance=error(
            429,
            "You exceeded your current quota, please check your plan and billing details.",
            type="insufficient_quota",
            code="insufficient_quota",
        ),
        filtered=invalid(
            "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
            code="invalid_prompt",
        ),
        refusals=(
            (
                has("max_tokens"),
                invalid(
                    "Unsupported parameter: 'max_tokens' is not supported with this model. "
                    "Use 'max_completion_tokens' instead.",
                    code="unsupported_parameter",
                    param="max_tokens",
                ),
            ),
            (
                has("stop"),
                invalid(
                    "Unsupported parameter: 'stop' is not supported with this model.",
                    code="unsupported_parameter",
                    param="stop",
                ),
            ),
            (
                tools_with_reasoning,
                invalid(
                    "Function tools with reasoning_effort are not supported for gpt-5.6-luna in "
                    "/v1/chat/completions. To use function tools, use /v1/responses or set "
                    "reasoning_effort to 'none'.",
                    param="reasoning_effort",
                ),
            ),
            (
                odd_temperature,
                invalid(
                    "Unsupported value: 'temperature' does not support 0.7 with this model. "
                    "Only the default (1) value is supported.",
                    code="unsupported_value",
                    param="temperature",
                ),
            ),
        ),
    ),
    "ollama": Provider(
        "qwen3",
        wrong_name=error(404, "model 'misspelt' not found", type="not_found_error", code=None),
        window=4096,
        reasoning="reasoning",
        cached=None,
        has_grammar=True,
    ),
    "gemini": Provider(
        "gemini-3.5-flash",
        path="/v1beta/openai",
        wrong_key=google(400, "INVALID_ARGUMENT", "Please pass a valid API key"),
        wrong_name=google(
            404,
            "NOT_FOUND",
            "models/misspelt is not found for API version v1main, or is not supported for "
            "generateContent.",
        ),
        no_balance=google(
            429,
            "RESOURCE_EXHAUSTED",
            "Your prepayment credits are depleted. Please go to AI Studio to manage your project "
            "and billing.",
        ),
        filtered=ended("content_filter: PROHIBITED_CONTENT"),
        refusals=(
            (
                unsigned_call,
                google(
                    400,
                    "INVALID_ARGUMENT",
                    "Function call is missing a thought_signature in functionCall parts. This is "
                    "required for tools to work correctly.",
                ),
            ),
        ),
        signs_calls=True,
    ),
    "anthropic": Provider(
        "claude-haiku-4-5",
        wrong_key=invalid("Invalid Anthropic API Key", 401, "authentication_error"),
        wrong_name=invalid("model: misspelt", 404, "not_found_error"),
        no_balance=invalid(
            "Your credit balance is too low to access the Anthropic API. Please go to Plans & "
            "Billing to upgrade or purchase credits.",
            code="invalid_request_error",
        ),
        filtered=invalid(
            "Output blocked by content filtering policy", code="invalid_request_error"
        ),
        refusals=(
            (
                asks_for("json_object"),
                invalid("response_format.type: Input should be 'json_schema'"),
            ),
            (loose_schema, invalid("response_format.json_schema.strict: Field required")),
            (
                open_schema,
                invalid(
                    "response_format.json_schema.schema: For 'object' type, "
                    "'additionalProperties' must be explicitly set to false"
                ),
            ),
        ),
        cached=None,
    ),
    "openrouter": Provider(
        "deepseek/deepseek-v4-flash",
        path="/api/v1",
        wrong_key=error(401, "User not found.", code=401),
        wrong_name=error(400, "misspelt is not a valid model ID", code=400),
        no_balance=error(402, "Insufficient credits. Add more to go on.", code=402),
        filtered=error(
            403,
            'This model requires moderation on OpenRouter. Your input was flagged for "violence".',
            code=403,
            metadata={"reasons": ["violence"], "flagged_input": "..."},
        ),
        reasoning="reasoning",
    ),
    "qwen": Provider(
        "qwen3-32b",
        path="/compatible-mode/v1",
        wrong_key=invalid("Incorrect API key provided. ", 401, "invalid_api_key"),
        wrong_name=invalid(
            "The model `misspelt` does not exist or you do not have access to it.",
            404,
            "model_not_found",
        ),
        no_balance=error(
            400,
            "Access denied, please make sure your account is in good standing.",
            type="Arrearage",
            code="Arrearage",
        ),
        filtered=error(
            400,
            "Input data may contain inappropriate content.",
            type="data_inspection_failed",
            code="data_inspection_failed",
        ),
        refusals=(
            (
                thinking_unstreamed,
                invalid(
                    "parameter.enable_thinking must be set to false for non-streaming calls",
                    code="invalid_parameter_error",
                ),
            ),
            (
                json_mode_without_the_word,
                invalid(
                    "'messages' must contain the word 'json' in some form, to use "
                    "'response_format' of type 'json_object'.",
                    code="invalid_parameter_error",
                ),
            ),
        ),
        reasoning="reasoning_content",
    ),
    "glm": Provider(
        "glm-5",
        path="/api/paas/v4",
        wrong_key=error(401, "令牌已过期或验证不正确", code="401"),
        wrong_name=error(400, "模型不存在，请检查模型代码。", code="1211"),
        no_balance=error(429, "余额不足或无可用资源包,请充值。", code="1113"),
        filtered=error(400, "系统检测到输入或生成内容可能包含不安全或敏感内容", code="1301"),
        reasoning="reasoning_content",
    ),
    "kimi": Provider(
        "kimi-k2.6",
        wrong_key=error(401, "Invalid Authentication", type="invalid_authentication_error"),
        wrong_name=error(
            404,
            "Not found the model misspelt or Permission denied",
            type="resource_not_found_error",
        ),
        no_balance=error(
            429,
            "Your account is suspended due to insufficient balance, please recharge your account",
            type="exceeded_current_quota_error",
        ),
        filtered=error(
            400,
            "The request was rejected because it was considered high risk",
            type="content_filter",
        ),
        refusals=(
            (odd_temperature, invalid("invalid temperature: only 1 is allowed for this model")),
            (
                call_with_empty_reasoning,
                invalid(
                    "thinking is enabled but reasoning_content is missing in assistant tool call "
                    "message at index 2"
                ),
            ),
        ),
        reasoning="reasoning_content",
        cached="cached_tokens",
    ),
    "siliconflow": Provider(
        "Qwen/Qwen3-32B",
        wrong_key=Response(401, "Api key is invalid"),
        wrong_name=silicon(400, 20012, "Model does not exist. Please check it carefully."),
        no_balance=silicon(403, 30001, "Sorry, your account balance is insufficient"),
        reasoning="reasoning_content",
    ),
    "deepseek": Provider(
        "deepseek-flash",
        path="",
        wrong_key=error(
            401,
            "Authentication Fails, Your api key: ****-key is invalid",
            type="authentication_error",
        ),
        wrong_name=invalid(
            "The supported API model names are deepseek-flash, deepseek-v4-pro, but you passed "
            "misspelt.",
            code="invalid_request_error",
        ),
        no_balance=error(402, "Insufficient Balance", type="unknown_error"),
        filtered=invalid("Content Exists Risk", code="invalid_request_error"),
        refusals=(
            (asks_for("json_schema"), invalid("This response_format type is unavailable now")),
            (
                json_mode_without_the_word,
                invalid(
                    "Prompt must contain the word 'json' in some form to use 'response_format' of "
                    "type 'json_object'."
                ),
            ),
            (
                call_without_reasoning,
                invalid(
                    "The `reasoning_content` in the thinking mode must be passed back to the API."
                ),
            ),
        ),
        reasoning="reasoning_content",
        cached="prompt_cache_hit_tokens",
    ),
}


class FakeProvider(FakeModel):
    """A scripted model behind one provider's server. A chat app's turn is the task `chat`."""

    def __init__(self, provider):
        super().__init__()
        self.provider = provider
        self.window = provider.window
        self.cuts_to_half = False  # as newer versions of Ollama do
        self.reasoning_tokens = 200
        self.has_balance = True
        self.banned = None  # it filters a request that holds this word
        self.refused = []  # the message of each of the provider's `refusals` that was given
        self.cached_tokens = 0  # in all
        self.defaults |= {"chat": "I am here.", "compact": {"summary": "a summary"}}
        self._prompts = [""]

    @property
    def settings(self):
        return (
            f'[model]\nbase_url = "{self.url}{self.provider.path}"\n'
            f'name = "{self.provider.model}"\napi_key_env = "{KEY_NAME}"\n'
        )

    def handle(self, request):
        if refusal := self.outage or self._failure(request) or self._refusal(request.body):
            return refusal
        body, prompt = request.body, _prompt(request.body)
        if self.banned and self.banned in prompt:
            return _delivered(self.provider.filtered, body)
        if _tokens(prompt) <= self.window:
            response, read = self._answer(request), _tokens(prompt)
        elif self.provider.too_long:
            return self.provider.too_long
        else:
            response = completion(_as_asked(UNGROUNDED, body))
            read = self.window // 2 + 2 if self.cuts_to_half else self.window
        if not (isinstance(response.body, dict) and "usage" in response.body):
            return _delivered(response, body)
        choice = self._choice(response.body["choices"][0], body)
        usage = {"prompt_tokens": read, "completion_tokens": self._written(choice, body)}
        whole = {"choices": [choice], "usage": usage | self._cache_hits(prompt)}
        return _delivered(Response(body=whole), body)

    def _failure(self, request):
        provider = self.provider
        if request.path != f"{provider.path}/chat/completions":
            return Response(404, b"404 page not found")
        failures = (
            (request.headers.get("authorization") != f"Bearer {KEY}", provider.wrong_key),
            (request.body["model"] != provider.model, provider.wrong_name),
            (not self.has_balance, provider.no_balance),
        )
        return next((response for failed, response in failures if failed and response), None)

    def _refusal(self, body):
        if "tools" in body and not self.takes_tools:
            return invalid(f"{self.provider.model} does not support tools")
        for is_wrong, response in self.provider.refusals:
            if is_wrong(body):
                self.refused.append(str(response.body))
                return response
        return None

    def _answer(self, request):
        if _limit(request.body) < 20:  # too few for any scripted answer
            return completion("Well", "length")
        first = request.body["messages"][0]["content"]
        if "# Your task" in first and "chat app" not in first:
            return super()._answer(request)
        script = self._scripts["chat"]
        answer = script.popleft() if script else self.defaults["chat"]
        return answer if isinstance(answer, Response) else completion(answer)

    def _choice(self, scripted, body):
        """The scripted answer as this provider would give it."""
        provider, finish_reason = self.provider, scripted["finish_reason"]
        said = {"role": "assistant", "content": scripted["message"]["content"]}
        if made := scripted["message"].get("tool_calls"):
            if "tools" not in body or (provider.has_grammar and "response_format" in body):
                said["content"], finish_reason = json.dumps({"bubbles": [EMPTY_PROMISE]}), "stop"
            elif provider.signs_calls:
                said["tool_calls"] = [made[0] | {"extra_content": SIGNATURE}, *made[1:]]
                finish_reason = "stop"
            else:
                said["tool_calls"] = made
        if self._thinks(body):
            if self.reasoning_tokens >= _limit(body):
                said, finish_reason = {"role": "assistant", "content": ""}, "length"
            said[provider.reasoning] = THOUGHT
        return {"index": 0, "message": said, "finish_reason": finish_reason}

    def _thinks(self, body):
        off = {
            "reasoning_effort": "none",
            "enable_thinking": False,
            "thinking": {"type": "disabled"},
        }
        return self.provider.reasoning and all(body.get(name) != off[name] for name in off)

    def _written(self, choice, body):
        reasoning = self.reasoning_tokens if self._thinks(body) else 0
        return min(reasoning + _tokens(str(choice["message"])), _limit(body))

    def _cache_hits(self, prompt):
        field = self.provider.cached
        if field is None:
            return {}
        shared = (commonprefix([prompt, each]) for each in self._prompts)  # noqa: RUF071
        hits = max(map(_tokens, shared))
        self._prompts.append(prompt)
        self.cached_tokens += hits
        return {field: {"cached_tokens": hits} if field == "prompt_tokens_details" else hits}


def _prompt(body):
    """The text that the model reads. A `response_format` is no part of it."""
    tools = json.dumps(body["tools"], ensure_ascii=False) if "tools" in body else ""
    turns = (f"{turn['content']}{turn.get('tool_calls', '')}" for turn in body["messages"])
    return "\n".join([tools, *turns])


def _tokens(text):
    """Unlike any estimate of Kin's, as a real tokenizer is."""
    return len(re.findall(r" ?[A-Za-z]{1,9}|[!-/:-@\[-`{-~]{1,3}|\S", text))


def _limit(body):
    return body.get("max_tokens") or body.get("max_completion_tokens") or 32_000


def _as_asked(text, body):
    in_json = "tools" in body or "response_format" in body
    return json.dumps({"bubbles": [text]}) if in_json else text


def _delivered(response, body):
    """Streams a successful response if that was asked for, a few characters to an event."""
    if not body.get("stream") or response.status != 200:
        return response
    events = [response.body]
    if "usage" in response.body:
        [choice] = response.body["choices"]
        said = choice["message"]
        deltas = [{name: said[name] for name in said if name != "content"}]
        deltas += [{"content": piece} for piece in re.findall(r"(?s).{1,3}", said["content"] or "")]
        events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        events.append(ended(choice["finish_reason"], delta={}).body)
        if body.get("stream_options", {}).get("include_usage"):
            events.append({"choices": [], "usage": response.body["usage"]})
    lines = [*map(json.dumps, events), "[DONE]"]
    stream = "".join(f"data: {line}\n\n" for line in lines).encode()
    return Response(body=stream, headers={"Content-Type": "text/event-stream"})
