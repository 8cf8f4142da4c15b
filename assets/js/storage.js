// The tab's session storage, and the browser's lasting one. An embedding page may forbid either, and either may be full.

export const PREFIX = "discrim ";

function attempt(use, otherwise, area = "sessionStorage") {
  try {
    return use(window[area]);
  } catch {
    return otherwise;
  }
}

export const read = (key) => attempt((storage) => storage.getItem(PREFIX + key), null);

export const readLasting = (key) => attempt((storage) => storage.getItem(PREFIX + key), null, "localStorage");

export const remove = (key) => attempt((storage) => storage.removeItem(PREFIX + key));

// Returns whether it is stored.
export function write(key, text, area) {
  const put = (storage) => {
    storage.removeItem(PREFIX + key); // so that a failure can't leave an outdated value
    storage.setItem(PREFIX + key, text);
    return true;
  };
  return attempt(put, false, area);
}

export const writeLasting = (key, text) => write(key, text, "localStorage");

export function keysStartingWith(start) {
  const keys = attempt((storage) => Object.keys(storage), []);
  return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
}
