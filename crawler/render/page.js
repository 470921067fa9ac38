// Runs before a page's own scripts. It tells when the page is at rest, and what it then holds.
(() => {
  const LONGEST_TIMER = 2000;
  const MOST_REPEATS = 3;
  const QUIET = 60;
  const { setTimeout, setInterval, clearTimeout, fetch, Promise, requestAnimationFrame } = window;

  window.open = () => null;
  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;

  // A short timer may be about to draw. One that keeps coming back is a clock or a poll.
  const timers = new Set();
  const repeats = new Map();
  const watched = (start) => (callback, delay, ...values) => {
    if (typeof callback !== "function" || delay > LONGEST_TIMER) {
      return start(callback, delay, ...values);
    }
    const kind = `${delay} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
    const id = start(() => {
      if (timers.delete(id)) repeats.set(kind, (repeats.get(kind) ?? 0) + Math.max(1, delay / 400));
      callback.apply(window, values);
    }, delay);
    if ((repeats.get(kind) ?? 0) < MOST_REPEATS) timers.add(id);
    return id;
  };
  window.setTimeout = watched(setTimeout);
  window.setInterval = watched(setInterval);
  window.clearTimeout = window.clearInterval = (id) => {
    timers.delete(id);
    clearTimeout(id);
  };

  let changes = 0;
  new MutationObserver(() => changes++).observe(document, {
    childList: true,
    characterData: true,
    subtree: true,
  });

  async function watch(marker) {
    const before = changes;
    const wasWaiting = timers.size > 0 || document.readyState !== "complete";
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done, QUIET)));
    // This queues behind the page's own requests, so the crawler has seen those when it returns.
    await fetch(marker).catch(() => {});
    return { loading: document.readyState !== "complete", timing: wasWaiting || timers.size > 0,
             changing: changes !== before };
  }

  // A copy in a document without a window runs no code and loads nothing.
  const inert = document.implementation.createHTMLDocument();
  function copyOf(root) {
    const copy = inert.createDocumentFragment();
    for (const child of root.childNodes) {
      if (child.nodeType !== Node.DOCUMENT_TYPE_NODE) copy.append(inert.importNode(child, true));
    }
    const twins = copy.querySelectorAll("*");
    root.querySelectorAll("*").forEach((element, index) => {
      if (element.shadowRoot) twins[index].prepend(copyOf(element.shadowRoot));
      // The copy leaves as UTF-8, but a query is encoded in the page's own charset.
      if (typeof element.href === "string" && /\?.*[^ -~]/.test(element.getAttribute("href"))) {
        twins[index].setAttribute("href", element.href);
      }
    });
    return copy;
  }

  function read(limit) {
    const html = copyOf(document).firstElementChild?.outerHTML ?? "";
    return { url: location.href, html: html.slice(0, limit + 1) };
  }

  Object.defineProperty(window, "__sitecomb", { value: Object.freeze({ watch, read }) });
})();
