// Brings the page up to date in place, so that typing, focus and open folds survive.
// An element whose id changes is replaced. One marked data-keep is left alone, since a script fills it.

const kindOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}`;

function morphAttributes(old, fresh) {
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  if (old.nodeName === "DETAILS") names.delete("open");
  for (const name of names) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!("keep" in old.dataset && "keep" in fresh.dataset)) {
    morphAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

function morphChildren(parent, freshParent) {
  const unmatched = [...parent.childNodes];
  for (const fresh of [...freshParent.childNodes]) {
    // Text never looks ahead, or it would skip over the elements that are worth keeping.
    const candidates = fresh.nodeType === Node.ELEMENT_NODE ? unmatched : unmatched.slice(0, 1);
    const found = candidates.findIndex((old) => kindOf(old) === kindOf(fresh) && sameRole(old, fresh));
    if (found < 0) {
      parent.insertBefore(fresh, unmatched[0] ?? null);
    } else {
      unmatched.splice(0, found).forEach((skipped) => skipped.remove());
      morphNode(unmatched.shift(), fresh);
    }
  }
  unmatched.forEach((left) => left.remove());
}

// A ticked box must never turn into the box for another player or card.
function sameRole(old, fresh) {
  if (old.nodeName === "INPUT") return ["name", "value"].every((key) => old.getAttribute(key) === fresh.getAttribute(key));
  return old.nodeName !== "DIV" || old.classList[0] === fresh.classList[0];
}

export function morph(element, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  morphChildren(element, fresh.content);
}
