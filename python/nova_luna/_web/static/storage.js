// Local storage. A browser that blocks cookies blocks it too, and then values last until a reload.

const fallback = new Map();

export function load(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return fallback.get(key) ?? null;
  }
}

export function save(key, text) {
  try {
    localStorage.setItem(key, text);
  } catch {
    fallback.set(key, text);
  }
}
