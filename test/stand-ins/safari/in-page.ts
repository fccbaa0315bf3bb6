// These run in the page, from their source text, so each stands alone.
declare const window: any, document: any, getComputedStyle: any;
declare const Document: any, Element: any, PointerEvent: any;
declare const scrollX: number, scrollY: number;

type Measure = () => number;
type Point = { x: number; y: number };
type Finger = { from: Point; to: Point };

/** What the phone decides about a page. */
export interface Setting {
  hidden: boolean;
  /** Screen points to a CSS pixel, before any pinch. */
  fit: number;
  /** The points between the top of the page and a keyboard. */
  keyboardRoom: number;
}

/** Gives the page the visibility, and the visual viewport under a keyboard or a pinch, that iOS would. */
export function viewport(setting: Setting) {
  const key = Symbol.for("stand-in.viewport");
  if (!window[key]) {
    // Taken now, as a page may replace them.
    const { Event, getComputedStyle, queueMicrotask, setTimeout, visualViewport } = window;
    const { dispatchEvent, getAttribute, getBoundingClientRect, matches, scrollIntoView } = Element.prototype;
    const [innerWidth, innerHeight, scrollX, scrollY] = [
      "innerWidth",
      "innerHeight",
      "scrollX",
      "scrollY",
    ].map((name) => Object.getOwnPropertyDescriptor(window, name)!.get!.bind(window)) as [
      Measure,
      Measure,
      Measure,
      Measure,
    ];
    const tell = (target: unknown, type: string) =>
      dispatchEvent.call(target, new Event(type, { bubbles: true }));
    const resized = () => queueMicrotask(() => tell(visualViewport, "resize"));
    const clamp = (value: number, most: number) => Math.max(0, Math.min(value, most));
    const own = {
      setting: { ...setting, hidden: false },
      zoom: 1,
      pan: { x: 0, y: 0 },
      /** Only a touch brings the keyboard up. */
      touched: false,
      /** The keyboard comes a moment after the focus. */
      rising: false,
      keyboardMs: 20,
      scrollY,
      boxOf: (element: unknown) => getBoundingClientRect.call(element),
      labelOf: (element: unknown) => getAttribute.call(element, "aria-label"),
      set(next: Setting) {
        const before = own.setting;
        own.setting = next;
        own.touched &&= !next.hidden;
        if (before.hidden !== next.hidden) tell(document, "visibilitychange");
        if (before.fit !== next.fit) resized();
        return own;
      },
      field() {
        let at = document.activeElement;
        for (let inner = at; inner; inner = at.shadowRoot?.activeElement ?? at.contentDocument?.activeElement)
          at = inner;
        return own.touched && at && matches.call(at, ":read-write") ? at : undefined;
      },
      view() {
        const scale = own.setting.fit * own.zoom;
        const width = innerWidth() / own.zoom;
        const height = Math.min(
          innerHeight() / own.zoom,
          own.field() && !own.rising ? own.setting.keyboardRoom / scale : Infinity,
        );
        own.pan = { x: clamp(own.pan.x, innerWidth() - width), y: clamp(own.pan.y, innerHeight() - height) };
        return { ...own.pan, width, height, scale };
      },
      reveal(element: any) {
        const [box, view] = [own.boxOf(element), own.view()];
        if (box.left < view.x || box.right > view.x + view.width)
          own.pan.x = box.x + (box.width - view.width) / 2;
        if (box.top < view.y || box.bottom > view.y + view.height)
          own.pan.y = box.y + (box.height - view.height) / 2;
      },
      pinch(by: number, around: Point) {
        const { x, y } = own.view();
        const zoom = Math.max(1, Math.min(5, own.zoom * by));
        const kept = own.zoom / zoom;
        own.pan = { x: around.x - (around.x - x) * kept, y: around.y - (around.y - y) * kept };
        own.zoom = zoom;
        resized();
      },
    };
    Object.defineProperty(window, key, { value: own });
    const define = (target: object, getters: Record<string, () => unknown>) => {
      for (const name in getters)
        Object.defineProperty(target, name, { get: getters[name], configurable: true });
    };
    define(Document.prototype, {
      hidden: () => own.setting.hidden,
      visibilityState: () => (own.setting.hidden ? "hidden" : "visible"),
    });
    define(visualViewport, {
      scale: () => own.view().scale,
      width: () => own.view().width,
      height: () => own.view().height,
      offsetLeft: () => own.view().x,
      offsetTop: () => own.view().y,
      pageLeft: () => scrollX() + own.view().x,
      pageTop: () => scrollY() + own.view().y,
    });
    Element.prototype.scrollIntoView = function (options: unknown) {
      scrollIntoView.call(this, options);
      if (getComputedStyle(this).position !== "fixed") own.reveal(this);
    };
    const pressed = (event: any) => {
      if (!event.isTrusted) return;
      own.rising = !own.field();
      own.touched = true;
    };
    const risen = () => {
      own.rising = false;
      if (!own.field()) return;
      own.reveal(own.field());
      resized();
    };
    window.addEventListener("pointerdown", pressed, true);
    // The view moves to the field only once the finger has lifted.
    window.addEventListener(
      "mouseup",
      () => (own.rising && own.field() ? setTimeout(risen, own.keyboardMs) : risen()),
      true,
    );
    for (const type of ["focusin", "focusout"]) window.addEventListener(type, resized, true);
  }
  return window[key].set(setting);
}

/** What the accessibility system would know: a modal hides all that is outside it. */
export function survey(own: any) {
  const types = {
    "a[href]": "Link",
    button: "Button",
    input: "TextField",
    "[role=img]": "Image",
    h1: "StaticText",
  };
  const roots = [document];
  for (let at = document.activeElement; at?.shadowRoot; at = at.shadowRoot.activeElement)
    roots.push(at.shadowRoot);
  const isShown = (at: any) => at.getClientRects().length > 0 && !at.closest('[aria-hidden="true"], [inert]');
  const modal = roots
    .flatMap((root) => [...root.querySelectorAll('dialog:modal, [aria-modal="true"]')])
    .findLast(isShown);
  const elements = Object.entries(types).flatMap(([selector, type]) =>
    [...(modal ?? document).querySelectorAll(selector)]
      .slice(-10)
      .filter(isShown)
      .map((at) => ({
        type,
        label: (own.labelOf(at) ?? at.textContent.slice(0, 80)) as string,
        box: own.boxOf(at).toJSON() as Point & { width: number; height: number },
      })),
  );
  return {
    elements,
    view: own.view() as Point & { scale: number },
    editing: Boolean(own.field()),
    picking: Boolean(own.touched && document.activeElement?.localName === "select"),
    scrollY: own.scrollY() as number,
  };
}

/**
 * X has no touch. So the next click, which the page is kept from seeing, sets off touch events for these
 * fingers. Unless the page takes them for itself, one finger scrolls and two zoom.
 */
export function expectFingers(own: any, fingers: Finger[]) {
  const [{ from, to }, second] = fingers as [Finger, Finger?];
  let target = document.elementFromPoint(from.x, from.y) ?? document.documentElement;
  for (let inner = target; inner; inner = inner === target ? undefined : inner) {
    target = inner;
    inner = target.shadowRoot?.elementFromPoint(from.x, from.y);
  }
  const ancestors: any[] = [];
  for (let at = target; at; at = at.parentElement ?? at.getRootNode().host) ancestors.push(at);
  let taken = ancestors.some((at) => getComputedStyle(at).touchAction === "none");

  const send = (pointerType: string, touchType: string, part: number) => {
    const options = { bubbles: true, cancelable: true, composed: true };
    const touches = fingers.map((finger, identifier) => {
      const clientX = finger.from.x + (finger.to.x - finger.from.x) * part;
      const clientY = finger.from.y + (finger.to.y - finger.from.y) * part;
      const pointer = { pointerId: identifier + 2, pointerType: "touch", isPrimary: identifier === 0 };
      target.dispatchEvent(new PointerEvent(pointerType, { ...options, ...pointer, clientX, clientY }));
      return { identifier, target, clientX, clientY, pageX: clientX + scrollX, pageY: clientY + scrollY };
    });
    const down = touchType === "touchend" ? [] : touches;
    const lists = { touches: down, targetTouches: down, changedTouches: touches };
    if (!target.dispatchEvent(Object.assign(new Event(touchType, options), lists))) taken = true;
  };
  const move = () => {
    send("pointerdown", "touchstart", 0);
    for (const part of [0.25, 0.5, 0.75, 1]) send("pointermove", "touchmove", part);
    send(taken ? "pointerup" : "pointercancel", "touchend", 1);
    if (taken) return;
    if (second) {
      const by = (second.to.x - to.x) / (second.from.x - from.x);
      return own.pinch(by, { x: (from.x + second.from.x) / 2, y: from.y });
    }
    const by = { left: from.x - to.x, top: from.y - to.y, behavior: "instant" };
    for (const scroller of [
      ...ancestors.filter((at) => /auto|scroll/.test(getComputedStyle(at).overflow)),
      window,
    ]) {
      const before = `${scroller.scrollLeft} ${scroller.scrollTop}`;
      scroller.scrollBy(by);
      if (before !== `${scroller.scrollLeft} ${scroller.scrollTop}`) break;
    }
  };

  const listening = new AbortController();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const swallow = (event: any) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      if (type !== "pointerdown") event.preventDefault();
      if (type !== "mouseup") return;
      move();
      setTimeout(() => listening.abort());
    };
    window.addEventListener(type, swallow, { capture: true, signal: listening.signal });
  }
}

/** A finger that stays down gives no click when it lifts. */
export function expectLongPress() {
  const swallow = (event: any) => (event.stopImmediatePropagation(), event.preventDefault());
  window.addEventListener("click", swallow, { capture: true, once: true });
}
