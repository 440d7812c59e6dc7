// The form's one error message, which goes to where the user is looking.
import { byId } from "./elements.js";

/** Show `text` under the element with the id `near`. With `scrolls`, bring it into view. */
export function report(text, near = "job-note", scrolls = true) {
  const problem = byId("problem");
  if (problem.previousElementSibling !== byId(near)) byId(near).after(problem);
  problem.textContent = text;
  if (text && scrolls) problem.scrollIntoView({ block: "nearest" });
}
