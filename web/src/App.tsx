import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Toolbar } from "./Toolbar";
import { Card } from "./editor/Card";
import { Editor } from "./editor/Editor";
import { resultOf, useCall } from "./engine/useCall";
import { Inputs } from "./inputs/Inputs";
import type { Game } from "./inputs/questions";
import { keep, type Draft } from "./keeping/drafts";
import { opening as readAddress, type Opening } from "./keeping/opening";
import type { Change } from "./keeping/work";
import { Answer } from "./views/Answer";
import { Code } from "./views/Code";
import { Law } from "./views/Law";
import { Play } from "./views/Play";
import { Race } from "./views/Race";
import { Table } from "./views/Table";
import { Tabs } from "./widgets/Tabs";
import { Trouble } from "./widgets/Trouble";

const VIEWS = { pattern: "Table and law", code: "Code", play: "Play", race: "Pattern races" };

export function App({ opening }: { opening: Opening }): JSX.Element {
  const [draft, setDraft] = useState(opening.draft);
  const [notice, setNotice] = useState<{ text?: string; link?: string }>({ text: opening.notice });
  const { work } = draft;
  const change: Change = (fields) =>
    setDraft(({ id, work }) => ({ id, work: { ...work, ...fields } }));
  const open = (draft: Draft, text?: string): void => {
    setDraft(draft);
    setNotice({ text });
  };

  const kept = useRef<string>(undefined);
  const [isKept, setKept] = useState(true);
  useLayoutEffect(() => {
    setKept(keep(draft, kept.current !== draft.id));
    kept.current = draft.id;
  }, [draft]);

  useEffect(() => {
    onhashchange = () => void readAddress().then(({ draft, notice }) => open(draft, notice));
  }, []);

  const check = useCall({ command: "check", rules: work.rules });
  const checked = resultOf(check);
  const fault = check.reply && "problem" in check.reply ? check.reply.problem : undefined;
  const problems = fault ? [fault] : checked?.warnings;
  const game: Game | undefined = checked && { work, outline: checked.outline };

  // The fields stay while the rules are being typed, so that the page does not jump.
  const last = useRef({ id: draft.id, outline: checked?.outline });
  if (checked || last.current.id !== draft.id)
    last.current = { id: draft.id, outline: checked?.outline };
  const { outline } = last.current;

  function view(): JSX.Element {
    if (work.view === "race") return <Race work={work} change={change} />;
    if (!game)
      return <p class="faint">{fault ? "The rules have an error." : "Reading the rules…"}</p>;
    if (work.view === "code") return <Code game={game} change={change} />;
    if (work.view === "play") return <Play game={game} />;
    return (
      <div class="pattern">
        <Law game={game} change={change} />
        <Table game={game} change={change} />
      </div>
    );
  }

  return (
    <>
      <header>
        <h1>whowins</h1>
        <p>
          Write a game's rules in a few lines, and get who wins, how, the formula, its proof, and
          code to submit.
        </p>
      </header>
      {notice.text && (
        <div class="notice" role="alert">
          <span>{notice.text}</span>
          {notice.link && (
            <input
              aria-label="Link"
              readOnly
              value={notice.link}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          <button onClick={() => setNotice({})}>Close</button>
        </div>
      )}
      {!isKept && (
        <p class="notice">This browser keeps no draft, so save your rules before you leave.</p>
      )}
      <main>
        <div class="column">
          <section class="card" aria-label="Rules">
            <Toolbar
              draft={draft}
              onOpen={open}
              onNotice={(text, link) => setNotice({ text, link })}
            />
            <Editor
              key={draft.id}
              rules={work.rules}
              problems={problems}
              outline={outline}
              onChange={(rules) => change({ rules })}
            />
            {problems?.map((problem, at) => (
              <Trouble key={at} problem={problem} />
            ))}
            <Card />
          </section>
          {outline && (
            <section class="card" aria-label="Position">
              <h2>Who wins from here?</h2>
              <Inputs game={{ work, outline }} isCurrent={Boolean(game)} change={change} />
              {game && <Answer game={game} />}
            </section>
          )}
        </div>
        <div class="card">
          <Tabs
            label="Views"
            titles={VIEWS}
            chosen={work.view}
            onChoose={(view) => change({ view })}
          />
          <div role="tabpanel">{view()}</div>
        </div>
      </main>
      <footer>It all runs in your browser. Nothing is sent anywhere.</footer>
    </>
  );
}
