// Says so if this browser cannot run the pages. It is written for any browser, so it is not a module.
(function () {
  var supports = window.CSS && CSS.supports;
  var needs = [["selector(:has(a))"], ["height", "1dvh"], ["zoom", "1"]];
  var able = supports && needs.every(function (need) { return CSS.supports.apply(CSS, need); });
  if (!able) document.getElementById("too-old").hidden = false;
})();
