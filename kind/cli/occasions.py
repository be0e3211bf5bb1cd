"""Words for the internal events whose text is stored as a code."""

from config.language import Phrase

OCCASIONS = {
    "chat_command": Phrase("你发了一条命令", "You sent a command"),
    "concern_due": Phrase("一件心事到了时候", "Something on its mind fell due"),
    "drive_crossed": Phrase("一股劲头攒够了", "An urge grew strong enough"),
    "experience": Phrase("经历了一件事", "Something happened"),
    "finding_to_tell": Phrase("有个发现想告诉你", "It had a finding to tell you"),
    "free_to_explore": Phrase("有空去探索了", "It became free to explore"),
    "free_to_write": Phrase("可以找你说话了", "It became free to write"),
    "memory_file_edited": Phrase("记忆文件被改动了", "A memory file was edited"),
    "message_sent": Phrase("发出了一条消息", "It sent a message"),
    "plan_step_due": Phrase("计划里的一步到了时候", "A step of a plan fell due"),
    "quiet_look": Phrase("安静时自己想了想", "It thought things over in a quiet spell"),
}
