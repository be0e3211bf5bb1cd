"""The providers that `kin model` offers. Any other OpenAI-compatible address works as well."""

from typing import NamedTuple

from config.models import DEEPSEEK_MODEL, DEEPSEEK_URL


class Provider(NamedTuple):
    label: str
    base_url: str
    international_url: str | None = None  # for accounts opened outside mainland China
    usual_model: str | None = None  # names go out of date, so the rest come from the server
    is_local: bool = False


PROVIDERS = {
    "deepseek": Provider("DeepSeek", DEEPSEEK_URL, usual_model=DEEPSEEK_MODEL),
    "openai": Provider("OpenAI", "https://api.openai.com/v1"),
    "anthropic": Provider("Anthropic", "https://api.anthropic.com/v1"),
    "gemini": Provider("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    "openrouter": Provider("OpenRouter", "https://openrouter.ai/api/v1"),
    "qwen": Provider(
        "Qwen",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    ),
    "glm": Provider("GLM", "https://open.bigmodel.cn/api/paas/v4", "https://api.z.ai/api/paas/v4"),
    "kimi": Provider("Kimi", "https://api.moonshot.cn/v1", "https://api.moonshot.ai/v1"),
    "siliconflow": Provider(
        "SiliconFlow", "https://api.siliconflow.cn/v1", "https://api.siliconflow.com/v1"
    ),
    "ollama": Provider("Ollama", "http://127.0.0.1:11434/v1", is_local=True),
    "llama-server": Provider("llama-server", "http://127.0.0.1:8080/v1", is_local=True),
}


def provider_at(base_url: str) -> Provider | None:
    known = PROVIDERS.values()
    return next((p for p in known if base_url in (p.base_url, p.international_url)), None)
