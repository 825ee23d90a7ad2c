// Keeps each picture marked data-preview fresh, asking for the next only when the last has come.

const PAUSE_MS = 200;
const [NAMED, UNNAMED, INK] = ["#3cc85a", "#ffaa00", "#141414"];

// Names are written here and not by the box, because the browser has a font for every script.
async function labelled(jpeg, labels) {
  if (!labels.length) return jpeg;
  const bitmap = await createImageBitmap(jpeg);
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  const pen = canvas.getContext("2d");
  const size = Math.max(canvas.width, canvas.height) / 18;
  pen.drawImage(bitmap, 0, 0);
  bitmap.close();
  Object.assign(pen, { font: `bold ${size}px sans-serif`, textAlign: "center", textBaseline: "middle" });
  const within = (place, reach, length) => Math.min(Math.max(place * length, reach), length - reach);
  for (const [name, across, down] of labels) {
    const width = Math.min(pen.measureText(name ?? "?").width, canvas.width / 3);
    const [x, y] = [within(across, width / 2, canvas.width), within(down, size / 2, canvas.height)];
    pen.fillStyle = name ? NAMED : UNNAMED;
    pen.fillRect(x - width / 2 - 4, y - size / 2 - 4, width + 8, size + 8);
    pen.fillStyle = INK;
    pen.fillText(name ?? "?", x, y, width);
  }
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg"));
}

async function refresh(picture) {
  const response = await fetch(picture.dataset.preview).catch(() => null);
  if (response?.status !== 200) return;
  const jpeg = await labelled(await response.blob(), JSON.parse(response.headers.get("Labels")));
  const last = picture.src;
  picture.src = URL.createObjectURL(jpeg);
  URL.revokeObjectURL(last);
}

async function watch() {
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-preview]")].map(refresh));
  setTimeout(watch, PAUSE_MS);
}

watch();
