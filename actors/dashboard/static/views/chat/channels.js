// What the owner calls each channel.

import { word } from "../../shell/words.js";

const CHANNELS = {
  feishu: ["飞书", "Feishu"],
  host: ["接入的应用", "Connected app"],
  local: ["本机", "This computer"],
  telegram: ["Telegram", "Telegram"],
  webhook: ["Webhook", "Webhook"],
  wechat: ["微信", "WeChat"],
};

export const channelName = (channel) => word(CHANNELS, channel);
