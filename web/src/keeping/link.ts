// A link ends in `#`, the format's version, a dot, and the work: JSON, then zlib, then base64url.
// zlib's checksum shows a damaged one. What follows `#` is never sent to a host.

import { restored, type Work } from "./work";

const VERSION = "1";

function through(contents: BlobPart, stream: CompressionStream | DecompressionStream): Response {
  return new Response(new Blob([contents]).stream().pipeThrough(stream));
}

export async function linkTo(work: Work): Promise<string> {
  const packed = await through(
    JSON.stringify(work),
    new CompressionStream("deflate"),
  ).arrayBuffer();
  const letters = btoa(
    Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""),
  );
  const safe = letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${VERSION}.${safe}`, location.href).href;
}

/** The work in a link's fragment, or why there is none. */
export async function linked(fragment: string): Promise<Work | string> {
  const [version = "", safe = ""] = fragment.split(".");
  if (/^\d+$/.test(version) && Number(version) > Number(VERSION)) {
    return "This link was made by a newer whowins, so this page cannot open it.";
  }
  try {
    const letters = atob(safe.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(letters, (letter) => letter.charCodeAt(0));
    return restored(await through(packed, new DecompressionStream("deflate")).json());
  } catch {
    return "This link is damaged: part of it may have been lost when it was copied.";
  }
}
