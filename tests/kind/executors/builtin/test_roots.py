import os
import sys

import pytest

from kind.errors import Invalid
from kind.executors.builtin.roots import MAX_FILE_BYTES, Roots
from kind.executors.builtin.secrets import holds_secret


@pytest.fixture
def root(home):
    root = home.parent.resolve() / "docs"
    root.mkdir()
    (root / "notes.txt").write_text("inside")
    (root.parent / "docs-other").mkdir()
    (root.parent / "docs-other" / "diary.txt").write_text("outside")
    return root


def roots(root):
    return Roots([root], [root / "kin"], ["*.draft", "tax/2025"])


def read(root, name):
    return roots(root).read(roots(root).place(str(root / name)))


def names(root):
    return sorted(name for name, _ in roots(root).entries(root))


def test_a_symlink_out_of_the_roots_is_neither_read_nor_listed(root):
    (root / "file.txt").symlink_to("../docs-other/diary.txt")
    (root / "folder").symlink_to("../docs-other")
    (root / "alias.txt").symlink_to("notes.txt")
    for name in ("file.txt", "folder/diary.txt", "../docs-other/diary.txt"):
        with pytest.raises(Invalid, match="outside"):
            read(root, name)
    assert read(root, "alias.txt") == b"inside"
    assert names(root) == ["alias.txt", "notes.txt"]


def test_a_folder_swapped_for_a_link_after_the_check_leads_nowhere(root):
    place = roots(root).place(str(root / "later" / "diary.txt"))
    (root / "later").symlink_to("../docs-other")
    with pytest.raises(Invalid, match="cannot be opened"):
        roots(root).read(place)


@pytest.mark.parametrize(
    "name",
    [
        ".env",
        ".git/config",
        "id_rsa",
        "site.PEM",
        "My Passwords.xlsx",
        "银行密码.txt",
        "secrets/a.txt",
        "kin/memory.md",
        "a.draft",
        "tax/2025/a.txt",
    ],
)
def test_secrets_and_kins_home_are_refused_under_any_name(root, name):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text("x")
    (root / "plain.txt").symlink_to(name)
    for asked in (name, "plain.txt"):
        with pytest.raises(Invalid, match="never read"):
            read(root, asked)


def test_what_is_no_ordinary_file_is_refused_with_its_cause(root):
    os.mkfifo(root / "pipe")
    (root / "loop").symlink_to("loop")
    (root / "hard").hardlink_to(root.parent / "docs-other" / "diary.txt")
    with (root / "big").open("wb") as big:
        big.truncate(MAX_FILE_BYTES + 1)
    causes = {
        "pipe": "regular",
        "loop": "opened",
        "hard": "second name",
        "big": "20 MiB",
        "gone": "No such",
    }
    for name, cause in causes.items():
        with pytest.raises(Invalid, match=cause):
            read(root, name)


@pytest.mark.parametrize(
    "text",
    [
        "-----BEGIN OPENSSH PRIVATE KEY-----",
        "用这个sk-" + "a1" * 16,
        "DB_PASSWORD=hunter22",
        '"api_key": "abcdef123"',
        "postgres://kin:hunter2@db/x",
        "WiFi密码：12345678",
    ],
)
def test_a_secret_is_known_by_its_content(text):
    assert holds_secret(text)


@pytest.mark.parametrize(
    "text", ["The secret is steam.", "我忘了密码，明天去银行", "task-" + "a" * 30]
)
def test_talk_of_secrets_is_none(text):
    assert not holds_secret(text)


def test_a_macs_library_is_hidden_unless_a_root_lies_in_it(root, monkeypatch):
    (cloud := root / "Library/Mobile Documents").mkdir(parents=True)
    (cloud / "notes.txt").write_text("shared")
    assert names(root) == ["Library", "notes.txt"]
    monkeypatch.setenv("HOME", str(root))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert names(root) == ["notes.txt"]
    assert read(cloud, "notes.txt") == b"shared"
