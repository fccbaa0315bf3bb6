import type { RealPages } from "../test/support/real-pages.ts";

/** The work to do on one real page, and how to tell that it was done. */
export interface PageWork {
  /** Words that any tool's view of the first screen must hold. */
  shows: RegExp;
  /** Makes the page ready for the click. */
  prepare?: string;
  click: string;
  /** An expression whose value each click changes. */
  clicked: string;
  fill: string;
  /** An expression for what the page's own model holds; the field's value by default. */
  filled?: string;
}

/** Somewhere to wait between trials, on the pages' own origin. */
export const blankPage = ({ origin }: RealPages) => `${origin}/python/_static/pygments.css`;

const checked = (selector: string) => `document.querySelector("${selector}").checked`;

export const pageWork: Record<keyof RealPages["urls"], PageWork> = {
  docs: {
    shows: /Built-in Types/,
    click: ".toggler__label",
    clicked: checked("#menuToggler"),
    fill: ".nav-content input[name=q]",
  },
  form: {
    shows: /Email address/,
    click: "#exampleCheck1",
    clicked: checked("#exampleCheck1"),
    fill: "#exampleInputEmail1",
  },
  advanced: {
    shows: /Advanced Form/,
    click: "label[for=checkboxPrimary2]",
    clicked: checked("#checkboxPrimary2"),
    fill: ".bootstrap-duallistbox-container .box1 .filter",
  },
  editors: {
    shows: /Text Editors/,
    click: ".note-toolbar .note-fontname .dropdown-toggle",
    clicked: `document.querySelector(".dropdown-fontname").classList.contains("show")`,
    fill: ".note-editable",
    filled: `$("#summernote").summernote("code")`,
  },
  table: {
    shows: /DataTables/,
    click: "#example2 thead th:first-child",
    clicked: `document.querySelector("#example2 tbody td").textContent`,
    fill: "#example1_filter input",
    filled: `$("#example1").DataTable().search()`,
  },
  todo: {
    shows: /What needs to be done/,
    prepare: `localStorage.setItem("react-todos", '[{"id":"1","title":"Buy milk","completed":false}]')`,
    click: "#todo-list .toggle",
    clicked: `localStorage.getItem("react-todos")`,
    fill: "#new-todo",
  },
  quill: {
    shows: /New post/,
    click: ".ql-picker-label",
    clicked: `document.querySelector(".ql-picker").className`,
    fill: ".ql-editor",
    filled: "quill.getText()",
  },
  shoelace: {
    shows: /Your name/,
    click: "sl-checkbox",
    clicked: checked("sl-checkbox"),
    fill: "sl-input[name=owner] input",
    filled: `document.querySelector("sl-input").value`,
  },
};
