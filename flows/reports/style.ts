import { markup } from "./markup.ts";

export const style = markup`
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b1f27; --soft: #5c6573; --rule: #dfe3e9;
  --failed: #c62828; --flaky: #9a6200; --passed: #1b7f43; --skipped: #5c6573; --mono: ui-monospace, Menlo, Consolas, monospace }
@media (prefers-color-scheme: dark) { :root { --page: #12151a; --card: #1b2027; --ink: #e6e9ee; --soft: #9aa4b2; --rule: #2e3540;
  --failed: #ff7b72; --flaky: #e3b341; --passed: #56d364; --skipped: #9aa4b2 } }
.failed { --tone: var(--failed) } .flaky { --tone: var(--flaky) } .passed { --tone: var(--passed) } .skipped, .unrun { --tone: var(--skipped) }
* { box-sizing: border-box }
body { max-width: 1120px; margin: 0 auto; padding: 32px 16px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 26px }
h3, h4 { margin: 20px 0 6px; font-size: 12px; letter-spacing: .05em; text-transform: uppercase; color: var(--soft) }
h3 { margin: 0 0 10px; color: var(--ink) }
header p { margin: 2px 0 14px; color: var(--soft) }
.bar { display: flex; gap: 2px; height: 8px; margin-bottom: 24px; border-radius: 4px; overflow: hidden }
.bar span { background: var(--tone) }
details { margin-bottom: 8px; border: 1px solid var(--rule); border-radius: 8px; background: var(--card) }
summary { display: flex; flex-wrap: wrap; gap: 2px 12px; align-items: baseline; padding: 10px 16px; cursor: pointer }
summary::before { content: "▸"; color: var(--soft) } [open] > summary::before { content: "▾" }
.status { width: 56px; font-size: 12px; font-weight: 700; text-transform: uppercase; color: var(--tone) }
.place, time { color: var(--soft); font-size: 13px }
time { margin-left: auto; white-space: nowrap; font-variant-numeric: tabular-nums }
section { display: flex; gap: 24px; align-items: flex-start; padding: 16px; border-top: 1px solid var(--rule) }
section > div { flex: 1; min-width: 0 }
section > div > :first-child { margin-top: 0 }
img { width: 280px; max-width: 100%; border: 1px solid var(--rule); border-radius: 12px }
.error { padding: 10px 14px; border-left: 3px solid var(--failed); border-radius: 4px; background: var(--page); white-space: pre-wrap }
.error p { margin: 2px 0 } .error b { color: var(--failed); font-family: var(--mono) } .hint { color: var(--soft) }
ol { margin: 0; padding: 0; list-style: none }
li { display: flex; gap: 10px; align-items: baseline; padding: 3px 0 }
li::before { flex: none; width: 14px; color: var(--tone); content: "–" }
li.passed::before { content: "✓" } li.failed::before { content: "✗" }
li code { flex: 1 } li time { min-width: 52px; text-align: right }
li.failed code { color: var(--failed); font-weight: 700 } li.unrun, li.skipped { color: var(--soft) }
code, pre { font: 13px/1.5 var(--mono) }
pre { max-height: 340px; margin: 0; padding: 10px 14px; overflow: auto; border-radius: 4px; background: var(--page); white-space: pre-wrap }
@media (max-width: 760px) { section { flex-direction: column; align-items: stretch } li .place { display: none } }
`;
