// Live text, from the server's /v1/realtime.
import { key } from "./server.js";
import { SAMPLE_RATE } from "./takes.js";

// About two minutes of sound. A server that is so far behind gets the recording as a file instead.
const MOST_WAITING_BYTES = 8e6;

const base64 = (bytes) => btoa(String.fromCharCode(...bytes));

export class LiveSession {
  #socket;
  #waiting = [];
  #result = Promise.withResolvers();
  #isOver = false;
  #onLost;
  warnings = [];

  /** `settings` has `terms`, `vocabulary` and `style`. `onLost` is called with the reason, at most once. */
  constructor(settings, onUpdate, onLost) {
    this.#onLost = onLost;
    const url = new URL("v1/realtime?intent=transcription", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    // A browser cannot set a header here, so the key goes as a subprotocol.
    const encoded = btoa(key()).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    this.#socket = new WebSocket(url, encoded ? ["realtime", `earmark-key.${encoded}`] : ["realtime"]);
    this.#socket.onopen = () => {
      for (const text of this.#waiting.splice(0)) this.#socket.send(text);
    };
    this.#socket.onclose = ({ reason }) => this.#end(null, reason || "the connection to the server was lost");
    this.#socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.type === "session.updated") this.warnings = event.session.warnings ?? [];
      if (event.type === "earmark.update") onUpdate(event);
      if (event.type === "earmark.transcript") this.#end(event.transcript);
      // After any error, the live text may lack some of the sound or some of the list.
      if (event.type === "error") this.#end(null, event.error.message);
    };
    const input = { format: { type: "audio/pcm", rate: SAMPLE_RATE }, turn_detection: { type: "server_vad" } };
    this.#send({ type: "session.update", session: { type: "transcription", audio: { input }, earmark: { updates: true, ...settings } } });
  }

  /** New settings, for the sound from here on. */
  configure(settings) {
    this.#send({ type: "session.update", session: { type: "transcription", earmark: { updates: true, ...settings } } });
  }

  append(pcm) {
    if (this.#socket.bufferedAmount > MOST_WAITING_BYTES) this.#end(null, "the server cannot keep up");
    this.#send({ type: "input_audio_buffer.append", audio: base64(new Uint8Array(pcm.buffer)) });
  }

  /** The transcript of all the sound, or `null` if the session was lost. */
  finish() {
    this.#send({ type: "earmark.finish" });
    return this.#result.promise;
  }

  abandon() {
    this.#end(null);
  }

  #send(event) {
    if (this.#isOver) return;
    if (this.#socket.readyState === WebSocket.CONNECTING) this.#waiting.push(JSON.stringify(event));
    else this.#socket.send(JSON.stringify(event));
  }

  #end(transcript, reason) {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#socket.close();
    this.#result.resolve(transcript);
    if (reason) this.#onLost(reason);
  }
}
