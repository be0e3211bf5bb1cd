"""Wraps help to the terminal. argparse counts characters, but a Chinese one takes two columns."""

import argparse
import re

from kind.cli.terminal import width as columns

# A line may break before each piece: a word or a Chinese character, with its punctuation.
_PIECE = re.compile(r" ?[（“「]*(?:[!-~]+|\S)(?:[，。、；：？！）”」]+|(?<=[!-~”])[!-~]*)?")


class HelpLayout(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        lines: list[str] = []
        for piece in _PIECE.findall(" ".join(text.split())):
            if lines and columns(lines[-1] + piece) <= width:
                lines[-1] += piece
            else:
                lines.append(piece.lstrip())
        return lines

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))
