"""Makes requests from each method's own schema, with the ids that earlier answers gave."""

import re
from collections import defaultdict

from tests.chaos.mutation import spoil_value

_SAID = ["明天下午三点面试，好紧张", "remind me at 9 to call mum", "叫我阿林", "面包", "last week"]
_TIMES = ["2026-03-02T09:00:00+08:00", "2026-03-04T15:00:00+08:00", "2031-01-01T00:00:00Z"]
_ID = re.compile(r"[a-z]{3,4}_[0-9a-f]{12,16}")
# The first letters of the ids that a field or a family of methods takes, where its name differs.
_PREFIXES = {"evi": "src", "sou": "src", "als": "src"}


class Requests:
    def __init__(self, random, folder):
        self._random, self._ids = random, defaultdict(list)
        (folder / "poem.txt").write_text("a poem")
        self._paths = [str(folder / name) for name in ("", "poem.txt", "absent", "a\0b", "x" * 300)]

    def learn(self, line):
        for each in dict.fromkeys(_ID.findall(line)):
            if each not in self._ids[each[:3]]:
                self._ids[each[:3]].append(each)

    def make(self, method, schema):
        params = self._value(schema, schema.get("$defs"), method, method)
        if self._random.random() < 0.5:
            params = spoil_value(params, self._random)
        for key in params if isinstance(params, dict) else ():
            if key in ("path", "workspace") and isinstance(params[key], str):
                params[key] = self._random.choice(self._paths)  # never outside the test's folder
            elif key in ("wait_s", "timeout_s"):
                params[key] = self._random.choice([0, 0, 0.001, -1, 1e308])
        if method == "settle":
            params = (params if isinstance(params, dict) else {}) | {"timeout_s": 0}
        return params

    def _value(self, schema, defs, name, method):
        random = self._random
        if "$ref" in schema:
            return self._value(defs[schema["$ref"].rpartition("/")[2]], defs, name, method)
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return self._value(random.choice(options), defs, name, method)
        if "enum" in schema or "const" in schema:
            return random.choice(schema.get("enum") or [schema["const"]])
        match schema.get("type"):
            case "object" if isinstance(each := schema.get("additionalProperties"), dict):
                key = self._value(schema.get("propertyNames", {"enum": ["a"]}), defs, name, method)
                return {key: self._value(each, defs, name, method)}
            case "object":
                return {
                    key: self._value(part, defs, key, method)
                    for key, part in schema.get("properties", {}).items()
                    if key in schema.get("required", ()) or random.random() < 0.3
                }
            case "array":
                size = schema.get("minItems", 0) + random.randrange(2)
                return [
                    self._value(schema.get("items", {}), defs, name, method) for _ in range(size)
                ]
            case "integer" | "number":
                low = schema.get("minimum", 1)
                return random.choice([low, low + 1, low + 2, schema.get("maximum", 2**63)])
            case "boolean":
                return random.random() < 0.5
            case "string":
                return self._text(schema.get("format"), name, method)
        return None

    def _text(self, form, name, method):
        random = self._random
        if form:
            return random.choice(_TIMES)[: 10 if form == "date" else None]
        if not re.search(r"(^|_)ids?$|^(also|subject|around|into|revises|replaces)$", name):
            return random.choice(_SAID)
        start = (method if name == "id" else name)[:3]
        known = self._ids[_PREFIXES.get(start, start)]
        if name == "subject" or (not known and random.random() < 0.2):
            known = [each for ids in self._ids.values() for each in ids]
        if known and random.random() < 0.9:
            return random.choice(known)
        return f"id{random.randrange(10**9 if name == 'command_id' else 12)}"
