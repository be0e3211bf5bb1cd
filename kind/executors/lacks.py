"""What an executor may lack, and how the owner can mend it."""

from config.language import Phrase

NO_BWRAP = Phrase("没有安装 bubblewrap（bwrap）", "bubblewrap (bwrap) is not installed")
BWRAP_FAILS = Phrase(
    "bubblewrap 在这里运行不了（{detail}）", "bubblewrap cannot run here ({detail})"
)
UNCONFINED = Phrase(
    "{cause}；请先解决它，或者打开 agents.allow_unconfined，让它带着你的全部权限运行",
    "{cause}; mend that, or set agents.allow_unconfined to run with all your rights",
)
NO_CODEX = Phrase(
    "找不到 Codex CLI；请安装 @openai/codex，或者在 agents.codex 写上它的路径",
    "Codex CLI is not found; install @openai/codex, or give its path in agents.codex",
)
NO_MODEL_FOR_CODEX = Phrase(
    "Codex 需要一个用来探索的模型；请运行 `kin model`",
    "Codex needs a model for the explore role; run `kin model`",
)
KIMI_NOT_ALLOWED = Phrase(
    "Kimi 用工具时不会先问你；能接受的话，请打开 agents.allow_kimi",
    "Kimi approves its own tools; set agents.allow_kimi if you accept that",
)
_INSTALL_KIMI = Phrase(
    "请安装 @moonshot-ai/kimi-code，或者在 agents.kimi 写上它的路径",
    "install @moonshot-ai/kimi-code, or give its path in agents.kimi",
)
NO_KIMI = Phrase(
    f"找不到 Kimi Code CLI；{_INSTALL_KIMI.zh}", f"Kimi Code CLI is not found; {_INSTALL_KIMI.en}"
)
OTHER_KIMI = Phrase(
    "{program} 不是 Kimi Code CLI，已停止维护的 kimi-cli 不能用；" + _INSTALL_KIMI.zh,
    "{program} is not Kimi Code CLI, and the archived kimi-cli is refused; " + _INSTALL_KIMI.en,
)
NO_KIMI_LOGIN = Phrase(
    "agents.kimi_home 里没有 Kimi 的登录信息；请运行 `kimi login`",
    "Kimi has no login in agents.kimi_home; run `kimi login`",
)
