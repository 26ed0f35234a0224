import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { StateEffect, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Outline, Problem } from "../engine/protocol";
import { resultOf, useCall } from "../engine/useCall";
import { language } from "./language";

interface Props {
  /** Only the first value counts. From then on the editor holds the text. */
  rules: string;
  /** Absent while the rules are being checked. */
  problems?: Problem[];
  outline?: Outline;
  onChange: (rules: string) => void;
}

function underlining(text: Text, { kind, message, place }: Problem): Diagnostic[] {
  if (!place) return [];
  const line = text.line(Math.min(place.line, text.lines));
  const offset = (letters: number): number =>
    line.from + [...line.text].slice(0, letters).join("").length;
  const [from, to] = [offset(place.column - 1), offset(place.column - 1 + place.length)];
  return [{ from, to, message, severity: kind === "warning" ? "warning" : "error" }];
}

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: props.rules,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        autocompletion({ icons: false }),
        placeholder("state n\nmove n - t for t in [1, 3, 4]"),
        keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Rules" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) latest.current.onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  const vocabulary = resultOf(useCall({ command: "vocabulary" }));
  useEffect(() => {
    const names = (): string[] => latest.current.outline?.names.map(({ name }) => name) ?? [];
    if (vocabulary)
      view.current?.dispatch({ effects: StateEffect.appendConfig.of(language(vocabulary, names)) });
  }, [vocabulary]);

  useEffect(() => {
    const editor = view.current;
    const marks =
      editor && props.problems?.flatMap((problem) => underlining(editor.state.doc, problem));
    if (marks) editor.dispatch(setDiagnostics(editor.state, marks));
  }, [JSON.stringify(props.problems)]);

  return <div class="editor" ref={parent} />;
}
