export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
/** The data attributes of the current page, which templates/board.html describes. */
export const page = () => $("main").dataset;

/** Listens on all elements that match, including those of later pages. */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

/** Calls the listener whenever a page has been shown. */
export const onPage = (listener) => document.addEventListener("page", listener);

let noticeTimer;

/** Shows a message for a few seconds. Repeating it keeps it there, without announcing it again. */
export function notify(message) {
  if ($("#notice").textContent !== message) $("#notice").textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => ($("#notice").textContent = ""), 3000 + 40 * message.length);
}

/** Tells a screen reader something that sighted users can see. */
export const announce = (message) => ($("#announcer").textContent = message);
