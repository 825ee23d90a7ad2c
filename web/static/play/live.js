// The panel and the display.
import { setClocks } from "./clocks.js";
import { showSignals } from "./signals.js";
import { follow } from "./stream.js";
import "./awake.js";
import "./finder.js";
import "./fit.js";
import "./night.js";
import "./photo.js";
import "./preview.js";
import "./seat_colours.js";

if (location.hash) history.replaceState(null, "", location.pathname);
follow((update, isFirst) => {
  setClocks(update);
  showSignals(update, isFirst);
});
