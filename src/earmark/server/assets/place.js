// Where the caret, the scroll and the sound were in each transcript. It is kept apart from the
// transcript, since only reading in one tab must not conflict with edits in another.
import { cursor, focus, select, selection } from "./cursor.js";
import { draft } from "./draft.js";
import { byId } from "./elements.js";
import { onErase } from "./erasing.js";
import { lasting } from "./settings.js";

const MOST_KEPT = 50;
const [player, sheet] = [byId("player"), byId("sheet")];
let id = null;
// The place to return to. `seconds` waits here until the sound is loaded.
let wanted = {};

const kept = () => JSON.parse(lasting.get("places") ?? "[]");

function keep() {
  if (!id) return;
  const seconds = wanted.seconds ?? player.currentTime;
  const place = { id, caret: selection().from, scroll: sheet.scrollTop, seconds, speed: player.playbackRate };
  const others = kept().filter((each) => each.id !== id);
  lasting.set("places", JSON.stringify([place, ...others].slice(0, MOST_KEPT)));
}

function seek() {
  if (!player.readyState || wanted.seconds === undefined) return;
  player.currentTime = wanted.seconds;
  wanted = {};
}

draft.on("open", () => {
  id = draft.transcript?.id;
  const place = kept().find((each) => each.id === id);
  wanted = { caret: 0, scroll: 0, seconds: 0, speed: player.playbackRate, ...place };
  // Once the words are drawn, and the last transcript's sound is gone.
  queueMicrotask(() => {
    if (place && document.activeElement === document.body) focus();
    select({ from: wanted.caret });
    sheet.scrollTop = wanted.scroll;
    player.defaultPlaybackRate = player.playbackRate = wanted.speed;
    seek();
  });
});
player.addEventListener("loadedmetadata", seek);
// A person who is quicker than the sound has chosen another place.
const forgetSeconds = () => (wanted = { ...wanted, seconds: undefined });
player.addEventListener("play", forgetSeconds);
cursor.addEventListener("placed", forgetSeconds);
draft.on("closing", keep);
addEventListener("pagehide", keep);
document.addEventListener("visibilitychange", () => document.hidden && keep());
onErase(() => {
  id = null;
  lasting.set("places", null);
});
