"""`kin service`: has systemd or launchd keep the daemon running."""

import os
import sys
from argparse import Namespace

from config.language import Language, Phrase
from config.models import DEEPSEEK_KEY, DEEPSEEK_URL, saved_key, secret
from kind.channels import credentials
from kind.cli import daemon_process, launch, service_manager
from kind.cli.first_run import settings_of, write_default_config
from kind.cli.language import home_language
from kind.cli.parser import Parser
from kind.cli.service_manager import ServiceManager
from kind.cli.terminal import confirm, say
from kind.errors import KinError
from kind.home import Home

_PROXIES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY")

_WROTE = Phrase("已写入 {unit}。", "Wrote {unit}.")
_TOOK_OVER = Phrase(
    "已停下原先在 {manager} 之外运行的 Kin。",
    "Stopped the daemon that was running outside {manager}.",
)
_NO_UNIT = Phrase("还没有安装服务。", "No service is installed.")
_STOPPED = Phrase("Kin 已停止", "Kin has stopped")
_NOT_STOPPED = Phrase(
    "{manager} 没有回应，所以没有停下任何东西", "{manager} did not answer, so it stopped nothing"
)
_REMOVED = Phrase(
    "已移除 {unit}。{stopped}。{home} 里的一切都还在，包括保存的密钥。",
    "Removed {unit}. {stopped}. All in {home} stays, saved keys too.",
)
_SAVE_KEY = Phrase("把 {name} 存进 {file}，给服务用吗？", "Save {name} in {file}, for the service?")
_KEY_SAVED = Phrase(
    "已把 {name} 存进 {file}，只有你能读。", "Saved {name} in {file}, which only you can read."
)
_KEY_READ = Phrase("服务会从 {file} 读取 {name}。", "The service reads {name} from {file}.")
_NO_MODEL_KEY = Phrase(
    "服务没有 {name}。要给它配置模型，请运行 `kin model`。",
    "The service has no {name}. To give it a model, run `kin model`.",
)
_NO_KEY = Phrase(
    "服务没有 {name}，所以用不了需要这个密钥的功能。"
    "要交给它，请设置这个环境变量，再运行 `kin service install --keep-keys`。",
    "The service has no {name}, so it cannot use what that key is for. To give it one, set "
    "the variable and run `kin service install --keep-keys`.",
)


def configure(parser: Parser) -> None:
    parser.add_argument(
        "action",
        choices=("install", "uninstall", "print"),
        help=Phrase(
            "安装并启动用户级服务、停止并移除它，或者只显示它的内容",
            "set up and start the user's service, stop and remove it, or only show its text",
        ),
    )
    parser.add_argument(
        "--keep-keys",
        action="store_true",
        help=Phrase(
            "不再询问，把这个终端里的模型密钥存进主目录的 credentials/（权限 0600）",
            "without asking, save this shell's model keys in the home's credentials/ (mode 0600)",
        ),
    )
    parser.epilog = Phrase(
        "`install` 会接管由 `kin chat` 启动的 Kin。移动了 Kin 的位置，"
        "或在 kin.toml 里换了密钥的名字之后，请再运行一次。`uninstall` 不会动主目录。",
        "`install` takes over from a daemon that `kin chat` started. Run it again after moving "
        "Kin, or naming another key in kin.toml. `uninstall` leaves the home as it is.",
    )


def run(options: Namespace) -> None:
    home, language = Home(options.home), home_language(options.home)
    manager = service_manager.current()
    if options.action == "print":
        say(manager.text(home, _key_names(home)).rstrip())
    elif options.action == "install":
        _install(manager, home, options.keep_keys, language)
    else:
        _uninstall(manager, home, language)


def _install(manager: ServiceManager, home: Home, keep_keys: bool, language: Language) -> None:
    if cause := manager.why_no_manager():
        raise KinError(
            f"no {manager.MANAGER} answers for this user, so nothing was changed ({cause}). Where "
            "there is one, log in as this user directly, without su or sudo, and on a Mac at its "
            "screen. Elsewhere `kin chat` leaves Kin running until the next restart, and any "
            "supervisor can run `kin-daemon --home DIR`. In a container, Docker already does",
            zh=f"这个用户没有可用的 {manager.MANAGER}，所以什么都没改（{cause.say('zh')}）。"
            "如果机器上有它，请直接以这个用户登录，不要用 su 或 sudo；Mac 要先登录桌面。"
            "如果没有，`kin chat` 会让 Kin 一直运行到下次重启；"
            "也可以让别的守护工具运行 `kin-daemon --home 目录`。在容器里，Docker 已经在做这件事",
        )
    _refuse_another_home(manager, home)
    names = _key_names(home)
    file, text = manager.path(), manager.text(home, names)
    if not home.settings.exists():
        say(*write_default_config(home))
    for name in names:
        say(_offer_to_save_key(name, home, keep_keys, language))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    file.chmod(0o644)  # whatever the umask, since launchd refuses a file that others may write
    say(_WROTE.say(language, unit=file))
    manager.register()
    if daemon_process.is_running(home):
        launch.stop(home)
        say(_TOOK_OVER.say(language, manager=manager.MANAGER))
    manager.start(home)
    proxies = sorted(name for name in os.environ if name.upper() in _PROXIES)
    say(*manager.advice(home, proxies, language))


def _uninstall(manager: ServiceManager, home: Home, language: Language) -> None:
    _refuse_another_home(manager, home)
    if not (file := manager.path()).exists():
        say(_NO_UNIT.say(language))
        return
    if manager.why_no_manager():
        file.unlink()
        stopped = _NOT_STOPPED.say(language, manager=manager.MANAGER)
    else:
        manager.remove()
        stopped = _STOPPED.say(language)
    say(_REMOVED.say(language, unit=file, stopped=stopped, home=home.path))


def _refuse_another_home(manager: ServiceManager, home: Home) -> None:
    if (file := manager.path()).exists() and not manager.serves(home):
        raise KinError(
            f"{file} was not installed for {home.path}, and is left as it is. Run "
            "`kin service uninstall` with the --home that it names, or remove it yourself",
            zh=f"{file} 不是为 {home.path} 安装的，所以没有动它。"
            "请用它里面写的 --home 运行 `kin service uninstall`，或者自己删掉它",
        )


def _key_names(home: Home) -> list[str]:
    settings = settings_of(home)
    names = {
        settings.model.key_name(role)
        for role, choice in settings.model.choices.items()
        # The daemon itself reads a key that `kin model` saved.
        if not (choice.chosen and saved_key(choice.base_url or DEEPSEEK_URL, home.credentials))
    }
    if settings.embedding:
        names.add(settings.embedding.api_key_env)
    names.add(settings.transcription.api_key_env)
    if settings.speech:
        names.add(settings.speech.api_key_env)
    names.add(settings.reach.search_key_name)
    return sorted(filter(None, names))


def _offer_to_save_key(name: str, home: Home, agreed: bool, language: Language) -> str:
    """Offers to save a key for the service, which cannot see the shell's variables."""
    file, saved, given = home.credentials / name, credentials.find(name, home, {}), None
    if key := secret(name, os.environ):
        given = key.get_secret_value()
    question = _SAVE_KEY.say(language, name=name, file=file)
    if given and given != saved and (agreed or (sys.stdin.isatty() and confirm(question))):
        credentials.save(name, given, home)
        return _KEY_SAVED.say(language, name=name, file=file)
    if saved:
        return _KEY_READ.say(language, name=name, file=file)
    return (_NO_MODEL_KEY if name == DEEPSEEK_KEY else _NO_KEY).say(language, name=name)
