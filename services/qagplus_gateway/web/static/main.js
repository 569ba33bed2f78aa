// Draws the current view whenever the state changes.

import { applyServerLimits, drawCompose } from "./compose.js";
import "./download.js";
import { drawNavigation } from "./navigation.js";
import { attempt } from "./notice.js";
import { drawPassage } from "./passage.js";
import { drawPractice } from "./practice.js";
import { drawReview } from "./review.js";
import { onUpdate, state } from "./store.js";

const VIEWS = { compose: drawCompose, review: drawReview, practice: drawPractice };

function draw() {
  drawNavigation();
  if (state.quiz) drawPassage(state.quiz.passage);
  VIEWS[state.view]();
}

onUpdate(draw);
draw();
attempt(applyServerLimits);
