import { ask } from "../engine/client";
import type { Reply } from "../engine/protocol";

const MOST_BYTES = 16 << 20;

/** A file's text, decoded as the command line does it. */
export async function read(file: File): Promise<Reply<string>> {
  if (file.size > MOST_BYTES) {
    return {
      problem: { kind: "bad input", message: `${file.name} is too large to be a game's rules` },
    };
  }
  return ask({
    command: "read",
    name: file.name,
    bytes: [...new Uint8Array(await file.arrayBuffer())],
  });
}

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** False where the browser has no clipboard for this page, as without HTTPS. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
