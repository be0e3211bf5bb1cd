"""What is kept about each platform: its owner, cursor and window."""

from config.channels import PlatformName
from kind.mind.links import Link
from store.rows import Register


class Links(Register[Link]):
    name = "link"
    record = Link

    def of(self, platform: PlatformName) -> Link:
        return self.find(platform) or Link(id=platform)
