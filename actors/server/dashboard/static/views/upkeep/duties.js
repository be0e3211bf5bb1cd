// What each actor does, in the owner's words. A model's role goes by the name of its actor.

import { word } from "../../shell/words.js";

const DUTIES = {
  indexer: ["收录消息", "Filing messages"],
  embedder: ["看图、听语音、按意思索引", "Seeing, hearing, indexing by meaning"],
  consolidator: ["整理记忆", "Sorting memories"],
  sender: ["发送消息", "Sending"],
  lock_reviewer: ["检查任务", "Checking on tasks"],
  auditor: ["自我复盘", "Looking at itself"],
  explorer: ["探索和创作", "Exploring and making"],
  responder: ["写消息", "Writing"],
  evaluator: ["体会和思量", "Taking things in"],
  ticker: ["看时间", "Keeping time"],
};
const ACTORS = {
  appraise: "evaluator",
  reply: "responder",
  consolidate: "consolidator",
  review: "lock_reviewer",
  explore: "explorer",
  audit: "auditor",
  vision: "embedder",
};

export const duty = (name) => word(DUTIES, ACTORS[name] ?? name);
