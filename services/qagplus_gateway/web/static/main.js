// Draws the current view whenever the state changes.

import { applyServerInfo, drawCompose } from "./compose.js";
import "./download.js";
import { drawNavigation } from "./navigation.js";
import { attempt } from "./notice.js";
import { drawPractice } from "./practice.js";
import { drawReview } from "./review.js";
import { onUpdate, state } from "./store.js";

const VIEWS = { compose: drawCompose, review: drawReview, practice: drawPractice };

function draw() {
  drawNavigation();
  VIEWS[state.view]();
}

onUpdate(draw);
draw();
attempt(applyServerInfo);
