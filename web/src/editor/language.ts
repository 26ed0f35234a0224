// Colours and completion. The words come from the engine, so they cannot fall behind the language.

import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { LanguageSupport, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";
import type { Vocabulary } from "../engine/protocol";

const WORD = /[\p{L}_][\p{L}\p{N}_]*/u;
const LEADING_WORD = new RegExp(`^${WORD.source}`, "u");

function colours({ reserved, statements }: Vocabulary): StreamLanguage<unknown> {
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" } },
    token(stream) {
      const startsStatement = /(^|;\s*)$/.test(stream.string.slice(0, stream.pos));
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?)/)) return "string";
      if (stream.match(/^\d\w*/)) return "number";
      if (!stream.match(LEADING_WORD)) {
        stream.next();
        return null;
      }
      const word = stream.current();
      if (reserved.includes(word) || (startsStatement && statements.includes(word)))
        return "keyword";
      return stream.peek() === "(" ? "propertyName" : null;
    },
  });
}

function completion(vocabulary: Vocabulary, names: () => string[]): CompletionSource {
  const keywords = new Set([...vocabulary.reserved, ...vocabulary.statements]);
  const functions = new Set(vocabulary.functions.map(([name]) => name));
  const fixed: Completion[] = [
    ...[...keywords].map((label) => ({ label, type: "keyword" })),
    ...[...functions].map((label) => ({ label, type: "function" })),
  ];
  return (context) => {
    const word = context.matchBefore(WORD);
    // Most names have one or two letters, and Enter after them must start a line.
    if (context.matchBefore(/#.*/) || !(context.explicit || (word && word.text.length > 2)))
      return null;
    const options = [...names().map((label) => ({ label, type: "variable" })), ...fixed];
    if (!context.explicit && options.some(({ label }) => label === word?.text)) return null;
    const begun = options.filter(({ label }) => label.startsWith(word?.text ?? ""));
    return { from: word?.from ?? context.pos, options: begun };
  };
}

export function language(vocabulary: Vocabulary, names: () => string[]): LanguageSupport {
  const tokens = colours(vocabulary);
  return new LanguageSupport(tokens, [
    syntaxHighlighting(classHighlighter),
    tokens.data.of({ autocomplete: completion(vocabulary, names) }),
  ]);
}
