"""What is kept about each platform: its owner, cursor and window."""

from config.channels import PlatformName
from kind.mind.contact.pairing import Link
from store.db.rows import Register


class Links(Register[Link]):
    name = "link"
    record = Link

    def of(self, platform: PlatformName) -> Link:
        return self.find(platform) or Link(id=platform)
