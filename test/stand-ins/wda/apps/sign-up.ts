import type { Field } from "../view.ts";
import { button, plain, textField, toggle, words } from "./rows.ts";
import { TableApp, type Page } from "./table-app.ts";

/** Signs a user up, sends them to a link, and is told of the outcome by `signup://confirmed`. */
export class SignUp extends TableApp {
  bundleId = "test.atl.signup";
  name = "Sign Up";
  schemes = ["signup"];
  confirmationUrl = "https://example.test/confirm";
  form = SignUp.#emptyForm();
  account: { email: string; password: string; confirmed: boolean } | undefined;

  static #emptyForm() {
    const field = (more: Partial<Field> = {}): Field => ({ text: "", ...more });
    return {
      email: field(),
      password: field(),
      phone: field({ format: (text) => text.replace(/\D/g, "").replace(/(\d{3})(?=\d)/g, "$1-") }),
      code: field({ format: (text) => text.slice(0, 4) }),
      terms: false,
    };
  }

  home(): Page {
    const form = (this.form = SignUp.#emptyForm());
    this.account = undefined;
    Object.assign(form.password, { returnKey: "go", onReturn: () => this.#submit() });
    return {
      title: "New account",
      rows: () => [
        textField("Email", form.email, { id: "email" }),
        textField("Password", form.password, { type: "SecureTextField" }),
        textField("Phone", form.phone),
        plain({ type: "Other" }, 380),
        textField("Invite code", form.code),
        toggle("I accept the terms", form.terms, (on) => (form.terms = on)),
        button("Create account", () => this.#submit(), { enabled: form.terms }),
      ],
    };
  }

  openUrl(url: string) {
    if (this.account && url === "signup://confirmed") this.account.confirmed = true;
  }

  #submit() {
    const { email, password } = this.form;
    if (!email.text.includes("@")) {
      this.phone.showAlert({
        bundleId: this.bundleId,
        title: "Check your email",
        message: "It needs an @.",
        buttons: ["OK"],
      });
      return;
    }
    const account = (this.account = { email: email.text, password: password.text, confirmed: false });
    this.push({
      title: "Welcome",
      rows: () => [
        words(`${account.email} is ${account.confirmed ? "confirmed" : "not confirmed yet"}`),
        button("Open the link", () => this.phone.openUrl(this.confirmationUrl)),
      ],
    });
  }
}
