import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Call, Command, Options, Question, Remedy, Result } from "../engine/protocol";
import { useCall } from "../engine/useCall";
import { Trouble } from "./Trouble";
import { Working } from "./Working";

/** Questions are put unasked as the visitor types, so a hopeless one must end by itself. */
const SECONDS = 15;

type Extra = Partial<Options> & { time: number };

const REMEDIES: Record<Remedy, [title: string, apply: (extra: Extra) => Partial<Options>]> = {
  time: ["Allow ten times as long", ({ time }) => ({ time: 10 * time })],
  conjecture: ["Use the conjecture", () => ({ conjecture: true })],
  search: ["Export a search", () => ({ method: "search" })],
  digits: ["Give ten decimals", () => ({ digits: 10 })],
};

interface Props<C extends Command> {
  call: Call<C>;
  children: (result: Result<C>) => ComponentChildren;
}

/** A call's result, or its progress, or its problem with buttons for what may help. */
export function Asked<C extends Command>({ call, children }: Props<C>): JSX.Element {
  const key = JSON.stringify(call);
  const [chosen, choose] = useState<{ key: string; extra: Extra }>();
  const extra = chosen?.key === key ? chosen.extra : { time: SECONDS };
  const { question } = call as { question?: Question };
  const job = useCall<C>(
    question
      ? { ...call, question: { ...question, options: { ...question.options, ...extra } } }
      : call,
  );

  if (job.isStopped) {
    return (
      <p class="stopped">
        Stopped. <button onClick={job.resume}>Start again</button>
      </p>
    );
  }
  if (!job.reply) return <Working progress={job.progress} onStop={job.stop} />;
  if ("result" in job.reply) return <>{children(job.reply.result)}</>;
  const { problem } = job.reply;
  return (
    <Trouble problem={problem}>
      {question &&
        problem.remedies?.map((remedy) => (
          <button
            key={remedy}
            onClick={() => choose({ key, extra: { ...extra, ...REMEDIES[remedy][1](extra) } })}
          >
            {REMEDIES[remedy][0]}
          </button>
        ))}
    </Trouble>
  );
}
