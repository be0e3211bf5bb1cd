// Records a voice note into the draft, where the owner can hear it before sending it.

import { html, useEffect, useRef, useState } from "../../shell/ui.js";
import { t } from "../../shell/words.js";
import { attach, revise } from "./draft.js";

const LONGEST_S = 300;
const BITS_A_SECOND = 32_000;
const MICROPHONE = "M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM6 11a6 6 0 0 0 12 0M12 17v4";

export function Recorder() {
  const [seconds, setSeconds] = useState(null);
  const mine = useRef({}).current;
  const stop = () => mine.recorder?.stop();
  useEffect(
    () => () => {
      mine.left = true;
      stop();
    },
    [],
  );

  async function start() {
    if (mine.asking) return;
    if (!window.MediaRecorder) return revise({ fault: noRecorder() });
    mine.asking = true;
    const stream = await microphone();
    mine.asking = false;
    const release = () => stream?.getTracks().forEach((track) => track.stop());
    if (!stream || mine.left) return release();
    const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_A_SECOND });
    const began = Date.now();
    const timer = setInterval(() => {
      const passed = Math.round((Date.now() - began) / 1000);
      if (passed < LONGEST_S) setSeconds(passed);
      else stop();
    }, 1000);
    recorder.ondataavailable = ({ data }) => {
      const [type] = data.type.split(";");
      if (data.size) attach([new File([data], `voice.${type.split("/")[1]}`, { type })]);
    };
    recorder.onstop = () => {
      clearInterval(timer);
      release();
      mine.recorder = null;
      setSeconds(null);
    };
    recorder.start();
    mine.recorder = recorder;
    setSeconds(0);
  }

  if (seconds !== null)
    return html`<button
      type="button"
      class="button danger"
      aria-label=${t("停止录音", "Stop recording")}
      onClick=${stop}
    >
      ■ ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}
    </button>`;
  const label = t("录一段语音", "Record a voice note");
  return html`<button type="button" class="icon" aria-label=${label} title=${label} onClick=${start}>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${MICROPHONE} /></svg>
  </button>`;
}

const noRecorder = () =>
  t(
    "这个浏览器不能录音。可以改为添加一个录音文件。",
    "This browser cannot record. You can add a recording as a file.",
  );

async function microphone() {
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: true });
  } catch {
    const fault = isSecureContext
      ? t(
          "用不了麦克风。请确认它已接好，并允许这个页面使用它。",
          "The microphone cannot be used. Check that there is one, and that this page may use it.",
        )
      : t(
          "浏览器只允许在 localhost 或 HTTPS 的页面上录音。可以改为添加一个录音文件。",
          "A browser records only on localhost or over HTTPS. You can add a recording as a file.",
        );
    revise({ fault });
    return null;
  }
}
