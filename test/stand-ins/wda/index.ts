import { Controls } from "./apps/controls.ts";
import { Settings } from "./apps/settings.ts";
import { SignUp } from "./apps/sign-up.ts";
import { awkward, Phone } from "./phone.ts";

export type { Alert, App } from "./app.ts";
export { captureApp } from "./apps/capture.ts";
export { awkward, instant, Phone, springboard } from "./phone.ts";
export { startWda, type TestWda } from "./server.ts";
export { rect, type Touch, type View } from "./view.ts";

/** A phone on its home screen, with Settings and two apps of our own. */
export function createPhone(timing = awkward) {
  const phone = new Phone();
  phone.timing = timing;
  return Object.assign(phone, {
    settings: phone.install(new Settings(phone)),
    signUp: phone.install(new SignUp(phone)),
    controls: phone.install(new Controls(phone)),
  });
}

export type TestPhone = ReturnType<typeof createPhone>;
