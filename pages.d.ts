// What the type checker cannot see from the pages' scripts.

type Among<Id extends string, Kind> = Record<Id, Kind>;

/** The elements of the pages whose scripts need more than an HTMLElement. */
type ElementsById = Among<"player", HTMLAudioElement> &
  Among<"accept" | "reject" | "revert" | "previous" | "next" | "undo" | "redo", HTMLButtonElement> &
  Among<"start" | "record" | "stop" | "download-list" | "add-to-list", HTMLButtonElement> &
  Among<"download-menu", HTMLDetailsElement> &
  Among<"speaker-dialog" | "keys-dialog", HTMLDialogElement> &
  Among<"key" | "recording" | "documents" | "again" | "speaker-name", HTMLInputElement> &
  Among<"query" | "replacement" | "timestamps", HTMLInputElement> &
  Among<"level", HTMLMeterElement> &
  Among<"term-count" | "live-clock" | "status", HTMLOutputElement> &
  Among<"progress" | "reviewed", HTMLProgressElement> &
  Among<"speakers" | "style" | "move-what" | "move-to", HTMLSelectElement> &
  Among<"terms" | "text", HTMLTextAreaElement>;

type ElementWithId<Id> = Id extends keyof ElementsById ? ElementsById[Id] : HTMLElement;

// On these pages, whatever is clicked, typed in or focused is an element.
interface UIEvent {
  readonly target: HTMLElement;
}
interface Document {
  readonly activeElement: HTMLElement;
}

// The scope of an audio worklet, which TypeScript's own libraries leave out.
declare const sampleRate: number;
declare function registerProcessor(name: string, processor: new (options: any) => AudioWorkletProcessor): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
