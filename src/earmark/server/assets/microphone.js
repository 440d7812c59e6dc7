// Opening the microphone, or saying why it cannot be opened.
import { SAMPLE_RATE } from "./takes.js";

// The models hear up to 8 kHz, and what lies over 16 kHz would fold back below that.
const CUTOFF_HERTZ = 9000;
const FILTER_STAGES = 3;
const START_MILLISECONDS = 10_000;
const LAST_PIECE_MILLISECONDS = 1000;
const REASONS = {
  NotAllowedError: "The browser did not allow the microphone. Allow it for this page, and try again.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone could not be opened. Another program may be using it.",
};

/** Calls `onPiece` with 16-bit samples, and `onLost` if the device goes. Gives a function that stops. */
export async function openMicrophone(onPiece, onLost) {
  if (!navigator.mediaDevices) throw new Error("A browser allows the microphone only on localhost or over HTTPS.");
  // These filters are made for calls. They would remove the voices that come from a loudspeaker.
  const audio = { echoCancellation: false, noiseSuppression: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(REASONS[error.name] ?? `The microphone could not be opened: ${error.message}`);
  });
  // Not at SAMPLE_RATE: some browsers connect a microphone only at the device's own rate.
  const context = new AudioContext();
  const close = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close().catch(() => {}); // It may be closed already.
  };
  await context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).catch(() => {
    close();
    throw new Error("The server does not answer, so recording cannot start.");
  });
  await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, START_MILLISECONDS))]);
  if (context.state !== "running") {
    close();
    throw new Error("The browser could not start its sound. Check that a loudspeaker or headphones are connected.");
  }
  /** @type {AudioNodeOptions} */
  const mono = { channelCount: 1, channelCountMode: "explicit" };
  const capture = new AudioWorkletNode(context, "capture", { ...mono, numberOfOutputs: 0, processorOptions: { rate: SAMPLE_RATE } });
  /** @type {AudioNode} */
  let source = context.createMediaStreamSource(stream);
  for (let stage = 0; stage < FILTER_STAGES && context.sampleRate > SAMPLE_RATE; stage++) {
    // For this kind of filter Q is in decibels, and -3 is flat.
    source = source.connect(new BiquadFilterNode(context, { ...mono, frequency: CUTOFF_HERTZ, Q: -3 }));
  }
  source.connect(capture);
  /** @type {PromiseWithResolvers<void>} */
  const drained = Promise.withResolvers();
  capture.port.onmessage = ({ data }) => (data ? onPiece(data) : drained.resolve());
  stream.getAudioTracks()[0].addEventListener("ended", onLost);
  return async () => {
    capture.port.postMessage(null);
    setTimeout(drained.resolve, LAST_PIECE_MILLISECONDS);
    await drained.promise;
    capture.port.onmessage = null;
    close();
  };
}
