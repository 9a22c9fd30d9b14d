import { byId } from "./dom.js";

/**
 * Unpacks what core/html/value_pool.h describes.
 * @returns {Promise<unknown>}
 */
export async function readData() {
  const text = atob(byId("data").textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; ++index) bytes[index] = text.charCodeAt(index);
  const pool = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();

  for (const entry of pool) {
    if (Array.isArray(entry)) {
      for (let index = 0; index < entry.length; ++index) if (entry[index] < 0) entry[index] = pool[~entry[index]];
    } else if (typeof entry === "object") {
      for (const key in entry) if (entry[key] < 0) entry[key] = pool[~entry[key]];
    }
  }
  return pool.at(-1)[0];
}
