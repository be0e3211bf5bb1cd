"""What is kept about each platform: its owner, cursor and window."""

from config.channels import PlatformName
from kind.mind.contact.pairing import ChannelPairing
from store.db.rows import PlainTable


class ChannelPairings(PlainTable[ChannelPairing]):
    name = "link"
    record = ChannelPairing

    def of(self, platform: PlatformName) -> ChannelPairing:
        return self.find(platform) or ChannelPairing(id=platform)
