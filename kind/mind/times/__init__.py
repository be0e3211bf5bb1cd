"""Reads spoken times, in Chinese and English, for reminders, concerns, pauses and recall.

There are two steps. `scan` cuts plain text (lower case, narrow, simplified) into terms, by the
tables of forms in `days`, `clocks`, `lengths` and `repeats`. Then the terms are put together:

- `schedule` is strict. It uses every term that it is given, or raises `Unclear`.
- `reading` takes what it can from a passing remark or a query, where a miss costs little.

A form that could mean two things, such as 3/5, is in no table.
"""
