import { basename } from "node:path";
import type { Flow } from "../format/flow.ts";
import {
  countOf,
  statuses,
  type Attempt,
  type FlowFailure,
  type FlowResult,
  type SuiteResult,
} from "../results.ts";
import { markup, type Markup } from "./markup.ts";
import { style } from "./style.ts";
import { duration, failureLines, tally } from "./words.ts";

const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

function stepList(flow: Flow, attempt: Attempt): Markup {
  const rows = flow.steps.map(({ label, at }, index) => {
    const result = attempt.steps[index];
    return markup`<li class="${result?.outcome ?? "unrun"}"><code>${label}</code>
      <span class="place">${basename(at.file)}:${at.line}</span><time>${result ? duration(result.ms) : "not run"}</time></li>`;
  });
  return markup`<h4>Steps</h4><ol>${rows}</ol>`;
}

function errorBox(failure: FlowFailure): Markup {
  const [where] = failureLines(failure);
  return markup`<div class="error">${[
    markup`<p><code>${where}</code></p><p><b>${failure.code}</b> ${failure.message}</p>`,
    failure.hint && markup`<p class="hint">${failure.hint}</p>`,
  ]}</div>`;
}

function textPanel(title: string, text: string | undefined): Markup | false {
  return text !== undefined && markup`<h4>${title}</h4><pre tabindex="0">${text || "Empty"}</pre>`;
}

function attemptSection({ flow, attempts }: FlowResult, attempt: Attempt, index: number): Markup {
  const { failure, lost, warning } = attempt;
  const outcome = lost ? "its machine went away" : failure ? "failed" : "passed";
  return markup`<section><div>${[
    attempts.length > 1 && markup`<h3>Attempt ${index + 1}: ${outcome}</h3>`,
    failure && errorBox(failure),
    failure?.showsSecret &&
      markup`<p class="hint">The screen showed a secret, so there is no screenshot.</p>`,
    stepList(flow, attempt),
    textPanel("Outline", failure?.outline),
    textPanel("Console", failure?.console),
    textPanel("Clean-up failed", warning),
  ]}</div>${
    failure?.screenshot &&
    markup`<img alt="The screen when the step failed" src="data:image/jpeg;base64,${failure.screenshot}">`
  }</section>`;
}

function flowCard(result: FlowResult): Markup {
  const { flow, status, attempts, ms } = result;
  return markup`
<details class="${status}"${status === "failed" && " open"}>
  <summary><span class="status">${status}</span><b>${flow.name}</b><span class="place">${flow.file}</span>
    <time>${attempts.length > 1 && `${attempts.length} attempts, `}${duration(ms)}</time></summary>
  ${attempts.map((attempt, index) => attemptSection(result, attempt, index))}
</details>`;
}

/** One file that needs no other, runs no script, and puts failures first. */
export function htmlReport(suite: SuiteResult): string {
  const shown = statuses.filter((status) => countOf(suite, status) > 0);
  const started = suite.startedAt.toISOString().slice(0, 16).replace("T", " ");
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="${policy}">
<title>${tally(suite)} · ATL flows</title>
<style>${style}</style>
<header>
  <h1>${tally(suite)}</h1>
  <p>ATL flows · ${started} UTC · ${duration(suite.ms)}</p>
  <div class="bar">${shown.map((status) => markup`<span class="${status}" style="flex: ${countOf(suite, status)}"></span>`)}</div>
</header>
<main>${shown.map((status) => suite.flows.filter((flow) => flow.status === status).map(flowCard))}
</main>
</html>
`.source;
}
