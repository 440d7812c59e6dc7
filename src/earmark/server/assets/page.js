// The page starts here. Each of these modules attaches itself to its own part of it.
import "./choosing.js";
import "./commands.js";
import "./downloads.js";
import "./dropping.js";
import "./recorder.js";
import { resume } from "./job.js";
import { restore } from "./library.js";

await restore();
await resume();
document.querySelector("main").removeAttribute("aria-busy");
