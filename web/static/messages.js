// The sentences that scripts show, which the server translates and puts in the page's <template id="messages">.
// A page adds its own in the `messages` block. A blank is written {name}.

const messages = document.getElementById("messages").content;

export function message(name, values = {}) {
  const text = messages.querySelector(`[data-name="${name}"]`).textContent;
  return text.replace(/\{(\w+)\}/g, (blank, key) => values[key] ?? blank);
}
