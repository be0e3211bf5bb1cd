"""The table of channel pairings: each platform's owner, cursor and send window."""

from config.channels import PlatformName
from kind.mind.contact.pairing import ChannelPairing
from store.db.rows import PlainTable


class ChannelPairings(PlainTable[ChannelPairing]):
    name = "link"
    record = ChannelPairing

    def of(self, platform: PlatformName) -> ChannelPairing:
        return self.find(platform) or ChannelPairing(id=platform)
