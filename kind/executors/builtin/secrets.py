"""Detects secrets by file name and by content, erring toward calling it a secret."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePath

_NAMES = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".codex", ".kimi*", ".config"),
    *("keychains", "keyrings", "cookies", "cookies.sqlite*", "login data*", "logins.json"),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.gpg", "*.asc"),
    *("*.kdbx", "*.ovpn", "*.env", "*.tfstate*", "*.tfvars", "*.token", "auth.json", "shadow"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "wallet.dat", "kin.db*"),
    *("*密码*", "*密碼*", "*密钥*", "*私钥*", "*助记词*"),
)
_WORDS = re.compile(
    r"(?<![a-z])(secrets?|passw(or)?ds?|credentials?|tokens?|(api|private)[ _-]?keys?"
    r"|(recovery|backup)[ _-]?codes?)(?![a-z])"
)
_CONTENT = re.compile(
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-"
    r"|\b(sk-[\w-]{20}|[sr]k_live_\w{16}|gh[pousr]_\w{30}|github_pat_\w{20}|glpat-[\w-]{20}"
    r"|xox[abprs]-[\w-]{10}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30}|hf_[A-Za-z]{30}|LTAI\w{12}"
    r"|eyJ[\w-]{10,500}\.eyJ|\d{8,10}:AA[\w-]{30})"
    r"|://[^\s/:@]{0,64}:[^\s/@]{1,128}@"
    r"|(?i:\bbearer [\w.~+/-]{20}"
    r"|(password|passwd|passphrase|secret|token|(api|access|secret|private)[ _-]?key)"
    r"[\"']? {0,20}(:|=|：|\t) {0,20}[\"']?[!-~]{6})"
    r"|(密码|密碼|口令|密钥|私钥)[ \t]{0,5}[:：=是为\t] {0,5}[!-~]{4}|助记词[:：]",
    re.ASCII,
)


def is_secret_name(path: PurePath, also: Iterable[str] = ()) -> bool:
    """Whether any part of the path looks secret. `also` may match the path's end too."""
    folded, own = PurePath(str(path).casefold()), [each.casefold() for each in also]
    return any(
        _WORDS.search(each.name)
        or any(fnmatchcase(each.name, pattern) for pattern in _NAMES)
        or any(fnmatchcase(str(each), f"*/{pattern.strip('/')}") for pattern in own)
        for each in (folded, *folded.parents)
    )


def holds_secret(text: str) -> bool:
    return _CONTENT.search(text) is not None
