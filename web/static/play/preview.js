// Keeps each picture marked data-preview fresh, asking for the next only when the last has come.

const PAUSE_MS = 200;

async function refresh(picture) {
  const response = await fetch(picture.dataset.preview).catch(() => null);
  if (response?.status !== 200) return;
  const last = picture.src;
  picture.src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(last);
}

async function watch() {
  if (!document.hidden) await Promise.allSettled([...document.querySelectorAll("[data-preview]")].map(refresh));
  setTimeout(watch, PAUSE_MS);
}

watch();
